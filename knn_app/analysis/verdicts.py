"""What the errors say about k, and no more than that. The test error plays no part."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_app.analysis import luck
from knn_app.analysis.tuning import Errors, Tuning, best_k_of, is_near_the_lowest, offered
from knn_app.analysis.votes import always_tied
from knn_app.scene.datasets import Points
from knn_app.settings import Rules
from knn_core import ErrorCurve

FEW_POINTS = 30
_LEAST_LOSS = 3  # points that a small k must lose to the best k, to be said to overfit


@dataclass(frozen=True)
class Lowest:
    """The lowest cross-validation error that a search found."""

    error: float
    k: int
    count: int  # of the values of k that reach it
    guess: float  # the error of always answering the largest class
    is_luck: bool
    points: int
    odd: bool  # only odd values of k were tried

    @property
    def needs_more_points(self) -> bool:
        """It beats guessing, but on so few points shuffled labels do that too."""
        return self.is_luck and self.error < self.guess and self.points < FEW_POINTS


class Comparison(NamedTuple):
    """Of a few values of k: those with the lowest error of each kind, and those errors."""

    by_train: list[int]
    train: float
    by_cv: list[int]
    cv: float
    close: list[int]  # the others, where they are not measurably worse
    tied: list[int]  # where every vote is tied


class Zigzag(NamedTuple):
    curve: str  # "train", or "cv" where distance weights keep the training error flat
    dips: list[int]  # each k whose error is lower than on both sides of it
    classes: int
    step: float  # how far one point moves an error


def lowest_of(curve: ErrorCurve, points: Points, tried: tuple[Rules, ...], odd: bool) -> Lowest:
    """`curve` is the one that reaches lowest, of those of the rules `tried`."""
    errors = curve.cv_error[offered(len(curve.k), odd) - 1]
    return Lowest(
        error=float(errors.min()),
        k=best_k_of(curve, odd),
        count=int(np.sum(errors == errors.min())),
        guess=luck.error_of_guessing(curve),
        is_luck=luck.is_luck(curve, points, tried, odd),
        points=len(points),
        odd=odd,
    )


def judge(tuning: Tuning, lowest: Lowest, here: Errors) -> str:
    """The name of the verdict on one k."""
    if every_vote_is_tied(tuning, here.k):
        return "tied"
    if lowest.is_luck:
        return "too_few" if lowest.needs_more_points else "no_signal"
    if here.k == lowest.points and tuning.rules.weights == "uniform":
        return "everyone"
    if here.cv is None:
        return "beyond"
    if every_fold_is_tied(tuning, here.k):
        return "folds_tied"
    if here.cv == lowest.error:
        return "lowest" if here.cv else "separated"
    good = is_near_the_lowest(here.cv, tuning.curve, lowest.k)
    return "good" if good else _fault(tuning, here.k, lowest.k)


def _fault(tuning: Tuning, k: int, best: int) -> str:
    """Overfitting and underfitting are told apart by the training error, so both need it."""
    wrong, best_wrong = luck.misses(tuning.curve, k), luck.misses(tuning.curve, best)
    seen, best_seen = (round(tuning.train_error[each - 1] * len(wrong)) for each in (k, best))
    unseen = int(wrong.sum())
    loses = unseen >= best_wrong.sum() + _LEAST_LOSS
    if k < best and loses and luck.is_measurably_more(unseen, seen):
        return "overfit"
    if not luck.is_measurably_worse(wrong, best_wrong):
        return "close"
    return "underfit" if k > best and seen > best_seen else "worse"


def every_vote_is_tied(tuning: Tuning, k: int) -> bool:
    return tuning.rules.weights == "uniform" and always_tied(np.bincount(tuning.curve.labels), k)


def every_fold_is_tied(tuning: Tuning, k: int) -> bool:
    """Whether every vote that cross-validation takes at k is tied."""
    curve, sizes = tuning.curve, np.bincount(tuning.curve.labels)
    return tuning.rules.weights == "uniform" and all(
        always_tied(sizes - np.bincount(curve.labels[curve.fold_of == fold], None, len(sizes)), k)
        for fold in range(len(curve.fold_errors))
    )


def compare(tuning: Tuning, panels: list[Errors]) -> Comparison:
    trains = {each.k: each.train for each in panels if each.train is not None}
    cvs = {each.k: each.cv for each in panels if each.cv is not None}
    train, cv = min(trains.values()), min(cvs.values())
    by_cv = [k for k in sorted(cvs) if cvs[k] == cv]
    best_wrong = luck.misses(tuning.curve, by_cv[0])
    return Comparison(
        by_train=[k for k in sorted(trains) if trains[k] == train],
        train=train,
        by_cv=by_cv,
        cv=cv,
        close=[
            k
            for k in sorted(cvs.keys() - by_cv)
            if not luck.is_measurably_worse(luck.misses(tuning.curve, k), best_wrong)
        ],
        tied=[k for k in sorted({each.k for each in panels}) if every_vote_is_tied(tuning, k)],
    )


def zigzag(tuning: Tuning) -> Zigzag:
    weighted = tuning.rules.weights == "distance"
    errors = tuning.curve.cv_error if weighted else tuning.train_error
    ks = offered(len(errors), tuning.odd)
    errors = errors[ks - 1]
    dips = ks[1:-1][errors[1:-1] < np.minimum(errors[:-2], errors[2:])]
    classes, n = len(tuning.curve.classes), len(tuning.split.train)
    return Zigzag("cv" if weighted else "train", dips.tolist(), classes, 1 / n)
