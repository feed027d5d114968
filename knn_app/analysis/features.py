"""How the two features on screen compare with all of a table's, and which two would do better."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from knn_app.analysis.tuning import split_points
from knn_app.memo import memo
from knn_app.problems import Problem
from knn_app.scene.datasets import Points, Source
from knn_app.scene.features import all_features, with_features
from knn_app.scene.opening import dataset_from
from knn_app.scheduling import give_way
from knn_app.settings import Rules, Settings
from knn_core import error_curve
from knn_core.arrays import Floats
from knn_core.data.randomness import uniforms
from knn_core.scaling import Scaling

_MOST_ROWS = 2000
_LARGEST_K = 256
_PROMISING, _TRIAL_ROWS, _TRIAL_K = 7, 400, 9  # for the search for a pair


class Comparison(NamedTuple):
    """Cross-validation errors at one k. One is None if those features cannot be used."""

    k: int
    features: int  # in all
    rows: int | None  # how many were sampled, if not all
    pair: float
    every: float | None
    ticked: float | None  # if those are neither the pair nor all
    better: tuple[int, int] | None  # two columns that have a lower error than the pair
    better_error: float | None


def compare_features(source: Source, settings: Settings, suggest: bool) -> Comparison | None:
    """None if there is nothing to compare."""
    every = memo(all_features, source)
    rows = affordable_rows(len(every), settings.p)

    def points(columns: tuple[int, ...]) -> Points | None:
        return memo(_training_points, source, columns, settings.holdout)

    def error(columns: tuple[int, ...]) -> float | None:
        found = points(columns)
        if not found:
            return None
        curve = memo(cv_errors, found, rows, covering(k), settings.rules)
        return float(curve[k - 1]) if k <= len(curve) else None

    on_screen = tuple(column or 0 for column in source.choice[:2])
    if len(every) <= 2 or not (shown := points(on_screen)):
        return None
    voters = min(len(shown), rows)
    k = min(settings.k, _LARGEST_K, voters - math.ceil(voters / 10))  # as far as the folds allow
    pair = error(on_screen) or 0.0
    some = source.features if source.features != every else ()
    whole = points(every)
    found = memo(good_pair, whole) if suggest and whole else None
    better = found and (every[found[0]], every[found[1]])
    better_error = error(better) if better else None
    if better_error is None or better_error >= pair:
        better = better_error = None
    return Comparison(
        k,
        len(every),
        rows if rows < len(shown) else None,
        pair,
        error(every),
        error(some) if some else None,
        better,
        better_error,
    )


def affordable_rows(features: int, p: float) -> int:
    """So that cross-validation takes a moment. A matrix product speeds up only p = 2."""
    budget = 2.2e8 if p == 2 else 4e7 if p in (1, math.inf) else 8e6
    return min(_MOST_ROWS, math.isqrt(int(budget / features)))


def covering(k: int) -> int:
    """The end of a curve that reaches k, and serves the next few values too."""
    return max(32, 1 << (k - 1).bit_length())


def sampled(points: Points, rows: int) -> Points:
    if len(points) <= rows:
        return points
    return points[np.sort(uniforms(len(points), 1, 6)[:, 0].argsort()[:rows])]


def cv_errors(points: Points, rows: int, max_k: int, rules: Rules) -> Floats:
    """On at most so many of the rows, by ten folds."""
    few = sampled(points, rows)
    return error_curve(few.features, few.y, max_k, progress=give_way, **rules._asdict()).cv_error


def good_pair(points: Points) -> tuple[int, int]:
    """Of the features whose classes lie furthest apart, the two that do best together."""
    few = sampled(points, _TRIAL_ROWS)
    values = Scaling.learn(few.features).apply(few.features)
    between = sum(
        values[few.y == label].sum(axis=0) ** 2 / np.sum(few.y == label)
        for label in np.unique(few.y)
    )
    promising = np.sort(np.argsort(-np.round(between, 9), kind="stable")[:_PROMISING]).tolist()
    return min(
        combinations(promising, 2),
        key=lambda pair: (
            error_curve(values[:, pair], few.y, _TRIAL_K, progress=give_way).cv_error[-3:].mean()
        ),
    )


def _training_points(source: Source, columns: tuple[int, ...], holdout: bool) -> Points | None:
    """Held-out points take no part in choosing features."""
    try:
        points = dataset_from(with_features(source, set(columns))).points
    except Problem:
        return None
    train = split_points(points, None, holdout).train
    return train if len(np.unique(train.y)) >= 2 else None
