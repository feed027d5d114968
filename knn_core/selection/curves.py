"""Choosing k (Li Hang, section 3.2.3).

A small k follows every point, noise included: low approximation error, high estimation error. A
large k smooths over real structure: the reverse. Training error cannot tell them apart, as each
point votes for itself. Cross-validation can: it classifies each point by the other folds alone.

The k nearest neighbours are the first k of the `max_k` nearest, so one search serves every k.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import Floats, Ints
from knn_core.classifier import KNNClassifier
from knn_core.selection.confusion import confusion
from knn_core.selection.held_out import CrossValidation, Progress, query_batches
from knn_core.selection.running_vote import elect_at_every_k


@dataclass(frozen=True, eq=False)
class Curve:
    """Errors for k = 1, 2, …."""

    train_error: Floats  # (ks,)
    fold_errors: Floats  # (folds, ks)
    fold_of: Ints  # (n,) each row's fold, from 0

    @property
    def k(self) -> Ints:
        return np.arange(1, len(self.train_error) + 1)

    @property
    def cv_error(self) -> Floats:
        """The mean of the folds' errors."""
        return np.asarray(self.fold_errors.mean(axis=0))

    @property
    def cv_std_error(self) -> Floats:
        return np.asarray(self.fold_errors.std(axis=0, ddof=1) / np.sqrt(len(self.fold_errors)))

    @property
    def best_k(self) -> int:
        """The k with the lowest cross-validation error; of several, the smallest."""
        return int(self.cv_error.argmin()) + 1


@dataclass(frozen=True, eq=False)
class ErrorCurve(Curve):
    """A classifier's error rates. Classes are numbered in the order of `classes`."""

    cv_winners: Ints  # (n, ks) the class that each row gets from the other folds
    labels: Ints  # (n,) each row's true class
    classes: NDArray[Any]
    max_k: int  # as asked for; `k` may stop sooner

    @property
    def cv_error(self) -> Floats:
        """Rounded, so that equal means compare equal."""
        return super().cv_error.round(14)

    @property
    def good_k(self) -> Ints:
        """Every k whose error is within one standard error of the lowest."""
        best = self.best_k - 1
        limit = self.cv_error[best] + self.cv_std_error[best]
        return np.flatnonzero(self.cv_error <= limit + 1e-13) + 1

    @property
    def one_se_k(self) -> int:
        """The largest such k: the smoothest model that is not measurably worse than the best."""
        return int(self.good_k[-1])

    @property
    def lone_classes(self) -> list[Any]:
        """Classes that lie wholly in one fold, so that cross-validation never gets them right."""
        return [
            name
            for label, name in enumerate(self.classes.tolist())
            if np.ptp(self.fold_of[self.labels == label]) == 0
        ]

    @property
    def notes(self) -> list[str]:
        """What a reader of this curve should be told."""
        notes = [
            f"Class {name} lies wholly in one fold, so cross-validation never gets it right."
            for name in self.lone_classes
        ]
        if (last := len(self.k)) < self.max_k:
            notes.append(
                f"The curve stops at k = {last}: a fold leaves only {last} points to vote."
            )
        return notes

    def confusion(self, k: int) -> Ints:
        """Cross-validated counts at k: a row for each true class, a column for each prediction."""
        checks.check_between("k", checks.check_count("k", k), 1, len(self.k))
        return confusion(self.labels, self.cv_winners[:, k - 1], len(self.classes))


def error_curve(
    X: ArrayLike,
    y: ArrayLike,
    max_k: int,
    p: float = 2,
    weights: str = "uniform",
    ties: str = "nearest",
    standardize: bool = False,
    folds: int | str | ArrayLike = 10,
    seed: int = 0,
    progress: Progress = lambda done: None,
) -> ErrorCurve:
    """Training and cross-validation error for every k up to `max_k`.

    `folds` is a count of stratified folds, "loo" to leave one out, or a fold number for each row.
    """
    points, max_k = checks.as_training_points(X), checks.check_count("max_k", max_k)
    model = KNNClassifier(max_k, p, weights, ties, standardize=standardize).fit(points, y)
    labels, elect = model.labels_, _election(model)
    validation = CrossValidation(model, points, folds, labels, seed)

    shape, kind = (len(points), validation.ks), np.min_scalar_type(-len(model.classes_))
    train_winners, cv_winners = np.empty(shape, kind), np.empty(shape, kind)
    for rows, among_all, among_others in validation.search(progress):
        train_winners[rows], cv_winners[rows] = elect(*among_all), elect(*among_others)

    truth = labels.astype(kind)[:, None]
    train_error = (train_winners != truth).mean(axis=0)
    fold_errors, fold_of = validation.fold_means(cv_winners != truth), validation.fold_of
    return ErrorCurve(train_error, fold_errors, fold_of, cv_winners, labels, model.classes_, max_k)


def error_by_k(
    model: KNNClassifier, queries: ArrayLike, y: ArrayLike, progress: Progress = lambda done: None
) -> Floats:
    """The error rate on labelled queries for every k from 1 to the model's own."""
    ks, points = model.voters(), model.features_.as_queries(queries)
    checks.check_count("The number of queries", len(points))
    truth, wrong = checks.as_labels(y, len(points), model.classes_), np.zeros(ks)
    elect = _election(model)
    for batch in query_batches(model, len(points)):
        predicted = model.classes_[elect(*model.kneighbors_for_voting(points[batch]))]
        wrong += (predicted != truth[batch, None]).sum(axis=0)
        progress(min(1, batch.stop / len(points)))
    return wrong / len(points)


def variance_and_bias(predictions: Ints, posterior: Floats | None) -> tuple[float, float | None]:
    """From what models trained on different samples predict, (samples, places):

    variance   how often one model departs from the class that most of them give
    bias       how often that class is not the most probable one, if the `posterior` is known
    """
    votes = np.array([(predictions == label).sum(axis=0) for label in range(predictions.max() + 1)])
    usual = votes.argmax(axis=0)
    variance = float(np.mean(predictions != usual))
    if posterior is None:
        return variance, None
    regret = posterior.max(axis=1) - posterior[np.arange(len(usual)), usual]
    return variance, float(np.mean(regret > 1e-9))


def _election(model: KNNClassifier) -> Callable[[Floats, Ints], Ints]:
    """From neighbours' distances and rows to the winner at every k. Short labels are quickest."""
    classes = len(model.classes_)
    labels = model.labels_.astype(np.min_scalar_type(-classes))
    return lambda distances, rows: elect_at_every_k(
        labels[rows], distances, classes, model.weights, model.ties
    )
