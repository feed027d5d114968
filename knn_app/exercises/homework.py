"""A set of questions, in a variant of its own for each student and for each printed sheet."""

import unicodedata
from typing import NamedTuple, Self

from knn_app.exercises.question import Question
from knn_app.exercises.topics import generate
from knn_app.settings import TOPIC_NAMES, Settings

LONGEST_NAME = 60


class Assignment(NamedTuple):
    number: int  # the seed
    length: int
    topics: tuple[str, ...]  # taken in turn

    @classmethod
    def of(cls, settings: Settings) -> Self:
        listed = settings.topics.split(",")
        topics = tuple(name for name in TOPIC_NAMES if name in listed or not settings.topics)
        return cls(settings.set, settings.count, topics)

    def question(self, student: str, index: int) -> Question:
        return generate(self._topic(index), "homework", self.number, identity(student), index)

    def printed(self, variant: int) -> list[Question]:
        return [
            generate(self._topic(i), "paper", self.number, variant, i) for i in range(self.length)
        ]

    def _topic(self, index: int) -> str:
        return self.topics[index % len(self.topics)]


def tidy_name(typed: str) -> str:
    printable = filter(str.isprintable, " ".join(unicodedata.normalize("NFKC", typed).split()))
    return "".join(printable)[:LONGEST_NAME].strip()


def identity(student: str) -> str:
    """Capitals and spaces make no other student."""
    return "".join(tidy_name(student).casefold().split())
