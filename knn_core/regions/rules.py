"""The rules of a model's vote, and what a vote can come to."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from knn_core.arrays import Bools, Floats, Ints
from knn_core.classifier import KNNClassifier


@dataclass(frozen=True)
class Rules:
    """What a proof needs to know about the model."""

    k: int
    p: float
    weights: str
    ties: str
    shades: int
    classes: int
    labels: Ints  # each row's class, and −1 for `no_row`

    @classmethod
    def of(cls, model: KNNClassifier, shades: int) -> Self:
        k, classes = model.voters(), len(model.classes_)
        weights = model.weights if k > 1 else "uniform"  # a lone voter wins whatever it weighs
        can_tie = weights == "distance" or (k > 1 and (classes > 2 or k % 2 == 0))
        ties = model.ties if can_tie else "first"
        labels = np.append(model.labels_, -1).astype(np.min_scalar_type(-classes))
        return cls(k, float(model.p), weights, ties, shades, classes, labels)

    @property
    def no_row(self) -> int:
        return len(self.labels) - 1

    def shade(self, share: Floats) -> Ints:
        # The nudge keeps a share such as 0.7 from rounding down to 6.999… tenths.
        return (share * self.shades + 1e-9).astype(np.intp)


class Outcome(NamedTuple):
    """For each of some cells or pixels."""

    winners: Ints
    tied: Bools
    shade: Ints
