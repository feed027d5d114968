"""A question is a small scene, and the topic that is asked about it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from knn_app.exercises.dice import Dice
from knn_app.scene.datasets import NO_POINTS, Dataset, Spot
from knn_app.scene.scene import Scene
from knn_app.settings import OWN_FILE, Settings
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly, rounded
from knn_app.wording.arithmetic import arithmetic
from knn_core import textbook

type Answer = float | tuple[int, ...]  # a number; or a class or some points, numbered from 0
type Slips = Iterable[tuple[str, Answer]]  # each usual mistake, with the answer that it leads to

GRID: Sequence[Spot] = [(x, y) for x in range(10) for y in range(10)]


@dataclass(frozen=True)
class Question:
    topic: str
    points: Sequence[Spot]
    labels: Sequence[int] = ()  # none where classes play no part
    query: Spot | None = None
    k: int = 1
    p: float = 2
    weights: str = "uniform"
    ties: str = "nearest"
    standardize: bool = False
    classes: tuple[str, ...] = ("A", "B", "C")

    @property
    def target(self) -> Spot:
        """The query, for a topic that has one."""
        return self.query or self.points[0]

    def neighbors(self, k: int | None = None, p: float | None = None) -> list[textbook.Found]:
        return textbook.scan(self.points, self.target, k or self.k, p or self.p)

    @cached_property
    def scene(self) -> Scene:
        """The same points in the lab, on the page that shows the answer."""
        rules: dict[str, Any] = {"p": self.p, "weights": self.weights, "ties": self.ties}
        settings = Settings(data=OWN_FILE, k=self.k, standardize=self.standardize)
        settings = replace(settings, **rules, **_SHOWN_BY.get(self.topic, {}))
        labels = np.array(self.labels or [0] * len(self.points))
        names = self.classes[:1] if settings.regressing else self.classes
        dataset = Dataset(NO_POINTS, names).with_values(np.array(self.points, float), labels)
        if not self.standardize:
            dataset = replace(dataset, stretch=(1.0, 1.0))
        x, y = self.query or dataset.first_queries()[0]
        return Scene(settings, dataset, dataset.points, ((float(x), float(y)),))


_SHOWN_BY: dict[str, dict[str, Any]] = {
    "loo": {"page": "folds", "folds": "loo"},
    "regression": {"page": "regression"},
    "build": {"page": "build"},
    "search": {"page": "search"},
}


class Step(NamedTuple):
    """Of a worked solution: a sentence, and any lines of arithmetic under it."""

    text: str
    lines: Sequence[str] = ()


class Topic(NamedTuple):
    kind: str  # of its answer: number, share, class, point or order
    draw: Callable[[Dice], Question | None]  # None if this try has a tie or is too easy
    answer: Callable[[Question], Answer]
    slips: Callable[[Question], Slips]
    steps: Callable[[Question, Catalogue], list[Step]]


def name_of(row: int) -> str:
    return f"P{row + 1}"


def names_of(rows: Iterable[int], say: Catalogue) -> str:
    return say("words.comma").join(map(name_of, rows))


def written(value: float) -> str:
    return exactly(value).replace("-", "−")


def about(value: float) -> str:
    """With = if three decimals hold it, and else with ≈."""
    short = round(value, 3)
    return f"= {written(short)}" if abs(short - value) < 1e-12 else f"≈ {rounded(value)}"


def distance_to(row: int, question: Question) -> str:
    """Its arithmetic, on one line."""
    return " ".join(arithmetic(question.scene, row)).removesuffix(".000")


def is_clear_cut(found: list[textbook.Found], k: int) -> bool:
    """Whether two decimals show that the k-th of these is nearer than the next."""
    return found[k][0] - found[k - 1][0] > 0.0201
