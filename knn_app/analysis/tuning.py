"""Errors against k: on the training points, by cross-validation, and on a test set."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_app.analysis.models import fit
from knn_app.memo import memo
from knn_app.scene.datasets import Points
from knn_app.scene.scene import Scene
from knn_app.scheduling import give_way
from knn_app.settings import Rules, Settings
from knn_core import Curve, ErrorCurve, Population, error_by_k, error_curve, hold_out
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress

TEST_POINTS = 10_000
HELD_SHARE = 0.25
GRID_P = (1.0, 1.5, 2.0, 3.0, 5.0, math.inf)
MOST_REFITS = 2000  # a scale is learnt anew for each fold, so leaving one out costs n fits
_LARGEST_K = 1000
_MOST_VOTES = 4_000_000  # points × values of k in one curve


@dataclass(frozen=True, eq=False)
class Split:
    """The points to learn from, and those to test on: generated afresh, held out, or none."""

    train: Points
    test: Points | None
    population: Population | None

    @property
    def held_out(self) -> Points | None:
        return None if self.population else self.test

    @property
    def top_k(self) -> int:
        return top_k_for(len(self.train))

    @cached_property
    def bayes_error(self) -> float | None:
        return self.population.bayes_error() if self.population else None


class Errors(NamedTuple):
    """The error rates at one k. Each is None where its curve is hidden or has ended."""

    k: int
    train: float | None
    cv: float | None
    cv_spread: float | None
    test: float | None


@dataclass(frozen=True)
class Tuning:
    split: Split
    rules: Rules
    folds: str
    curve: ErrorCurve
    train_error: Floats  # up to `split.top_k`, which cross-validation may not reach
    test_error: Floats | None  # not even worked out until it is revealed
    odd: bool = False  # only odd values of k are offered

    @property
    def ks(self) -> Ints:
        """Every k that is offered. Cross-validation may stop sooner."""
        return offered(self.split.top_k, self.odd)

    @property
    def best_k(self) -> int:
        return best_k_of(self.curve, self.odd)

    @property
    def bayes_error(self) -> float | None:
        return self.split.bayes_error

    def at(self, k: int) -> Errors:
        curves = self.train_error, self.curve.cv_error, self.curve.cv_std_error, self.test_error
        return Errors(k, *(None if c is None or k > len(c) else float(c[k - 1]) for c in curves))

    @property
    def large_k(self) -> int:
        """About half the points, and odd, so that two classes do not tie."""
        half = min(len(self.split.train) // 2 + 1, len(self.curve.k))
        return rounded_down(half, self.odd or half > 2)

    def validated(self, k: int) -> int:
        """This k, or the last that cross-validation reaches."""
        return rounded_down(min(k, len(self.curve.k)), self.odd)

    def three_ks(self, k: int) -> dict[str, int]:
        """The values that are shown side by side."""
        return {"small": 1, "chosen": k, "large": self.large_k}


def top_k_for(n: int) -> int:
    """The largest k that a curve on so many points is worked out for."""
    return min(n, _LARGEST_K, _MOST_VOTES // n)


def offered(top_k: int, odd: bool) -> Ints:
    return np.arange(1, top_k + 1, 2 if odd else 1)


def rounded_down(k: int, odd: bool) -> int:
    """To a k that is offered."""
    return k - 1 if odd and k % 2 == 0 else k


def best_k_of(curve: Curve, odd: bool) -> int:
    """The offered k with the lowest cross-validation error; of several, the smallest."""
    ks = offered(len(curve.k), odd)
    return int(ks[curve.cv_error[ks - 1].argmin()])


def is_near_the_lowest(error: float, curve: ErrorCurve, best_k: int) -> bool:
    """Within one standard error of it."""
    return bool(error <= curve.cv_error[best_k - 1] + curve.cv_std_error[best_k - 1] + 1e-13)


def split_of(scene: Scene) -> Split:
    return memo(split_points, scene.points, scene.population, scene.settings.holdout)


def can_tune(scene: Scene) -> bool:
    return len(np.unique(split_of(scene).train.y)) >= 2


def tune(scene: Scene, task: Callable[[str], Progress]) -> Tuning:
    """For a scene that `can_tune`. `task` reports each named piece of work."""
    settings, split = scene.settings, split_of(scene)
    folds = folds_for(settings, len(split.train))
    curve = memo(curve_of, split, settings.rules, folds, progress=task("curve"))
    train_error, test_error = curve.train_error, None
    if len(curve.k) < split.top_k:
        train_error = memo(_errors_on, split.train, split, settings.rules)
    if settings.reveal and split.test:
        test_error = memo(_errors_on, split.test, split, settings.rules, progress=task("test"))
    return Tuning(split, settings.rules, folds, curve, train_error, test_error, settings.odd)


def folds_for(settings: Settings, n: int) -> str:
    too_slow = settings.standardize and n > MOST_REFITS
    return "10" if settings.folds == "loo" and too_slow else settings.folds


def as_folds(folds: str) -> int | str:
    return int(folds) if folds.isdigit() else folds


def curve_of(split: Split, rules: Rules, folds: str, progress: Progress) -> ErrorCurve:
    return error_curve(
        split.train.features,
        split.train.y,
        split.top_k,
        folds=as_folds(folds),
        progress=progress,
        **rules._asdict(),
    )


def split_points(points: Points, population: Population | None, holdout: bool) -> Split:
    if population:
        return Split(points, Points(*population.sample(TEST_POINTS, draw=1)), population)
    if holdout and len(points) and (held := hold_out(points.y, HELD_SHARE)).any():
        return Split(points[~held], points[held], None)
    return Split(points, None, None)


def _errors_on(points: Points, split: Split, rules: Rules, progress: Progress = give_way) -> Floats:
    return error_by_k(fit(split.train, split.top_k, rules), points.features, points.y, progress)
