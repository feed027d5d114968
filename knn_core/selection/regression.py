"""Choosing k for regression, where the error is the mean of (answer − truth)²."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats, Ints
from knn_core.regressor import KNNRegressor
from knn_core.selection.curves import Curve
from knn_core.selection.held_out import CrossValidation, Progress
from knn_core.vote import weigh


def regression_curve(
    X: ArrayLike,
    y: ArrayLike,
    max_k: int,
    p: float = 2,
    weights: str = "uniform",
    standardize: bool = False,
    folds: int | str | ArrayLike = 10,
    seed: int = 0,
    progress: Progress = lambda done: None,
) -> Curve:
    """Training and cross-validation mean squared error for every k up to `max_k`.

    `folds` is a count of shuffled folds, "loo" to leave one out, or a fold number for each row.
    """
    points, max_k = checks.as_training_points(X), checks.check_count("max_k", max_k)
    model = KNNRegressor(max_k, p, weights, standardize=standardize).fit(points, y)
    one_class = np.zeros(len(points), dtype=np.intp)
    validation = CrossValidation(model, points, folds, one_class, seed)

    train_loss, cv_loss = np.zeros(validation.ks), np.empty((len(points), validation.ks))
    for rows, among_all, among_others in validation.search(progress):
        truth = model.targets_[rows]
        train_loss += (_misses(model.targets_, truth, *among_all, weights) ** 2).sum(axis=0)
        cv_loss[rows] = _misses(model.targets_, truth, *among_others, weights) ** 2
    return Curve(train_loss / len(points), validation.fold_means(cv_loss), validation.fold_of)


class ErrorParts(NamedTuple):
    """For k = 1, 2, …: three parts that add up to the expected squared error on a new point."""

    squared_bias: Floats
    variance: Floats
    noise: float


def error_parts(model: KNNRegressor, queries: Floats, truth: Floats, noise: float) -> ErrorParts:
    """The mean over some queries, if each training number is the truth plus its own noise.

    The model is fitted to the true values alone, and `noise` is a standard deviation. With the
    inputs held fixed, an answer is a weighted mean of noisy numbers, so both parts are exact
    (Hastie, Tibshirani and Friedman, equation 7.10).
    """
    distances, rows = model.kneighbors(queries)
    bias = _misses(model.targets_, truth, distances, rows, model.weights)
    weights = _relative(distances, model.weights)
    variance = noise**2 * (weights**2).cumsum(axis=1) / weights.cumsum(axis=1) ** 2
    return ErrorParts((bias**2).mean(axis=0), variance.mean(axis=0), noise**2)


def _misses(targets: Floats, truth: Floats, distances: Floats, rows: Ints, rule: str) -> Floats:
    """(m, k): column j is how far the mean of the nearest j + 1 is above the truth."""
    weights = _relative(distances, rule)
    gaps = targets[rows] - truth[:, None]  # subtracting first lets a large offset cancel
    return np.asarray((weights * gaps).cumsum(axis=1) / weights.cumsum(axis=1))


def _relative(distances: Floats, rule: str) -> Floats:
    """Weights as fractions of the nearest neighbour's, so that no product overflows."""
    weights = weigh(distances, rule)
    return np.asarray(weights / weights[:, :1])
