"""What a student hands in: a name and answers, as one short code. It holds no score.

See "The code" in docs/practice.md. What has been released must always be read.
"""

import base64
import re
import zlib
from typing import NamedTuple

from knn_app.exercises.homework import Assignment, tidy_name
from knn_app.settings import MAX_QUESTIONS, TOPIC_NAMES

START = re.compile(r"KNN\d+-", re.IGNORECASE)

# Mail and course systems may break a long word, or change its case.
_CODE = re.compile(r"KNN1-([A-Z2-7\s]*+)-\s*+((?:[0-9A-F]\s*+){7}[0-9A-F])", re.IGNORECASE)
_MOST_UNPACKED = 2**20


class Homework(NamedTuple):
    student: str
    assignment: Assignment
    answers: tuple[str, ...]  # as typed, one for each question


class Challenge(NamedTuple):
    student: str
    link: str  # to a lesson's step, with the drawing


class Unreadable(ValueError):
    """Says why."""


def write(entry: Homework | Challenge) -> str:
    if isinstance(entry, Challenge):
        fields = ["C", entry.student, entry.link]
    else:
        number, _, topics = entry.assignment
        chosen = sum(1 << TOPIC_NAMES.index(name) for name in topics)
        fields = ["H", entry.student, str(number), str(chosen), *entry.answers]
    text = "\n".join(" ".join(field.split()) for field in fields).encode()
    packed = base64.b32encode(zlib.compress(text, 9, wbits=-15)).decode().rstrip("=")
    return f"KNN1-{packed}-{zlib.crc32(text):08X}"


def read(text: str, start: int = 0) -> Homework | Challenge:
    """The code that begins at this place in the text."""
    if not (found := _CODE.match(text, start)):
        newer = text[start : start + 5].upper() != "KNN1-"
        raise Unreadable("is from a newer kNN Lab" if newer else "is cut short or damaged")
    packed, check = ("".join(part.split()) for part in found.groups())
    try:
        deflated = base64.b32decode(packed + "=" * (-len(packed) % 8), casefold=True)
        content = zlib.decompressobj(wbits=-15).decompress(deflated, _MOST_UNPACKED)
        if zlib.crc32(content) != int(check, 16):
            raise ValueError(check)
        return _entry(*content.decode().split("\n"))
    except ValueError, TypeError, zlib.error:
        raise Unreadable("is damaged") from None


def _entry(kind: str, student: str, *rest: str) -> Homework | Challenge:
    if not (student := tidy_name(student)):
        raise ValueError(student)
    if kind == "C":
        [link] = rest
        return Challenge(student, link)
    number, chosen, *answers = rest
    topics = tuple(name for bit, name in enumerate(TOPIC_NAMES) if int(chosen) >> bit & 1)
    if kind != "H" or not (topics and 0 < len(answers) <= MAX_QUESTIONS):
        raise ValueError(rest)
    return Homework(student, Assignment(int(number), len(answers), topics), tuple(answers))
