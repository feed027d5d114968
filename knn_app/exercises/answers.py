"""Reading what a student typed, and judging it."""

import math
import re
import unicodedata
from typing import NamedTuple

from knn_app.exercises.question import Answer, Question, name_of
from knn_app.exercises.topics import TOPICS, answer_to

LONGEST = 60  # characters

_DECIMAL = r"(\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(
    rf"(?:[a-z]+[=≈]|[=≈])?(?:(√|sqrt|∛)\(?)?(-?){_DECIMAL}(?:/{_DECIMAL})?\)?(%?)\.?"
)
_PLACE = re.compile(r"\(\s*(-?\d+)\s*,\s*(-?\d+)\s*\)")
_BETWEEN = re.compile(r"[\s,;、。.>→\-]+|p|and|then|points?")


class Typed(NamedTuple):
    value: Answer
    decimals: int = 9  # that a number was written with


class Verdict(NamedTuple):
    right: bool
    hint: str = ""  # a key of the catalogue's `hint` section


def read(text: str, question: Question) -> Typed | None:
    """None if the text is not an answer of the kind that is asked for."""
    text = unicodedata.normalize("NFKC", text[:LONGEST]).casefold().strip().replace("−", "-")
    kind = TOPICS[question.topic].kind
    if kind in ("number", "share"):
        return _number(text, kind == "share")
    if kind == "class":
        name, names = (
            re.sub(r"class|类别|类|[\s.。]", "", text),
            [*map(str.casefold, question.classes)],
        )
        return Typed((names.index(name),)) if name in names else None
    rows = _rows(text, question)
    return Typed(rows) if rows and (kind == "order" or len(rows) == 1) else None


def _number(text: str, is_share: bool) -> Typed | None:
    found = _NUMBER.fullmatch(re.sub("[,。]", ".", "".join(text.split())))
    if not found or not float(found[4] or 1):
        return None
    root, sign, above, below, percent = found.groups()
    value = (float(above) / float(below or 1)) ** (1 / 3 if root == "∛" else 0.5 if root else 1)
    decimals = 9 if root or below else len(above.partition(".")[2])
    if percent or (is_share and value > 9):  # no count of points is as large
        value, decimals = value / 100, decimals + 2
    return Typed(-value if sign else value, decimals)


def _rows(text: str, question: Question) -> tuple[int, ...]:
    """Points go by name, by number or by coordinates. A question has at most nine."""
    places = {(f"{x:g}", f"{y:g}"): str(row + 1) for row, (x, y) in enumerate(question.points)}
    text = re.sub(r"(p\d)\s*\(.*?\)", r"\1", text)
    numbers = _BETWEEN.sub("", _PLACE.sub(lambda m: places.get((m[1], m[2]), "?"), text))
    known = set(numbers) <= set(places.values())
    return tuple(int(each) - 1 for each in numbers) if known else ()


def matches(typed: Typed, answer: Answer) -> bool:
    """A number may be rounded or cut off, after two decimals or more."""
    if isinstance(answer, tuple) or isinstance(typed.value, tuple):
        return typed.value == answer
    cut_off = typed.decimals == 2 and math.floor(100 * answer + 1e-9) == round(100 * typed.value)
    return cut_off or abs(typed.value - answer) <= 0.005 + 1e-9


def judge(typed: Typed, question: Question) -> Verdict:
    answer = answer_to(question)
    if matches(typed, answer):
        return Verdict(True)
    slips = TOPICS[question.topic].slips(question)
    if slip := next((name for name, result in slips if matches(typed, result)), None):
        return Verdict(False, slip)
    if isinstance(answer, float) and typed.decimals == 1 and typed.value == round(answer, 1):
        return Verdict(False, "decimals")
    return Verdict(False, question.topic)


def with_point(text: str, row: int, question: Question) -> str:
    """The answer after a click on a point. In a list, a second click takes the point out again."""
    kind = TOPICS[question.topic].kind
    if kind == "class":
        return question.classes[question.labels[row]]
    if kind not in ("point", "order"):
        return text
    listed = read(text, question) if kind == "order" else None
    rows = list(listed.value) if listed and isinstance(listed.value, tuple) else []
    rows = [each for each in rows if each != row] if row in rows else [*rows, row]
    return ", ".join(map(name_of, rows))
