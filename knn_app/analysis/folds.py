"""Cross-validation, one fold at a time."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis.luck import misses
from knn_app.scene.datasets import Points
from knn_core import ErrorCurve
from knn_core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Folds:
    """The outcome of every fold at one k."""

    sizes: Ints
    missed: Ints  # how many points of each fold

    @classmethod
    def at(cls, curve: ErrorCurve, k: int) -> Folds:
        sizes = np.bincount(curve.fold_of)
        return cls(sizes, np.bincount(curve.fold_of[misses(curve, k)], minlength=len(sizes)))


def leave_out(points: Points, curve: ErrorCurve, fold: int) -> tuple[Points, Points]:
    """The points that vote while a fold is held out, and that fold."""
    held = curve.fold_of == fold
    return points[~held], points[held]


def missed_in(curve: ErrorCurve, k: int, fold: int) -> Ints:
    """Which of a fold's own points the others get wrong."""
    return np.flatnonzero(misses(curve, k)[curve.fold_of == fold])
