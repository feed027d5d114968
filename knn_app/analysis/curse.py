"""The curse of dimensionality as lost accuracy: features of pure noise join the real ones."""

from typing import NamedTuple

import numpy as np

from knn_app.analysis.features import sampled
from knn_app.analysis.models import scaling_of
from knn_app.scene.datasets import Points
from knn_app.settings import Rules
from knn_core import error_curve, minkowski
from knn_core.arrays import Floats
from knn_core.data.moments import mean_and_deviation
from knn_core.data.randomness import gaussians, uniforms
from knn_core.selection import Progress

STOPS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
BINS = np.linspace(0, 2.6, 53)  # as multiples of the mean distance
_MOST_ROWS, _QUERIES = 400, 80


class Distances(NamedTuple):
    """From some of the points to all the others."""

    shares: Floats  # in each of the BINS
    nearest_over_farthest: float | None  # the mean for those points; None if all are in one place


def stop_at(extra: int) -> int:
    return max(stop for stop in STOPS if stop <= extra)


def few_of(points: Points) -> Points:
    return sampled(points, _MOST_ROWS)


def with_noise(points: Points, extra: int) -> Points:
    """Each new feature varies as much as a real one does on average. More keep the first ones."""
    n, spread = len(points), np.sqrt(np.mean(mean_and_deviation(points.features)[1] ** 2))
    noise = gaussians(uniforms(n * extra, 2, 7))[:, 0].reshape(extra, n).T
    return Points(points.X, points.y, np.hstack([points.features, spread * noise]))


def errors_with_noise(points: Points, max_k: int, rules: Rules, progress: Progress) -> Floats:
    """(STOPS, ks), by cross-validation on the same ten folds."""
    curves = []
    for extra in STOPS:
        noisy = with_noise(points, extra)
        curves.append(error_curve(noisy.features, noisy.y, max_k, **rules._asdict()).cv_error)
        progress(extra / STOPS[-1])
    return np.array(curves)


def distances(points: Points, extra: int, rules: Rules) -> Distances:
    noisy = with_noise(points, extra)
    values = scaling_of(noisy, rules.standardize).apply(noisy.features)
    rows = np.arange(0, len(values), len(values) // _QUERIES + 1)
    table = minkowski(values[rows, None], values, rules.p)
    table = table[rows[:, None] != np.arange(len(values))].reshape(len(rows), -1)
    if not table.any():
        return Distances(np.zeros(len(BINS) - 1), None)
    shares = np.histogram(table / table.mean(), BINS)[0] / table.size
    return Distances(shares, float(np.mean(table.min(axis=1) / table.max(axis=1))))
