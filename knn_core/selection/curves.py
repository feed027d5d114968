"""Choosing k (Li Hang, section 3.2.3).

A small k follows every point, noise included: low approximation error, high estimation error. A
large k smooths over real structure: the reverse. Training error cannot tell them apart, as each
point votes for itself. Cross-validation can: it classifies each point by the other folds alone.

The k nearest neighbours are the first k of the `max_k` nearest, so one search serves every k.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import Floats, Ints, batches
from knn_core.classifier import KNNClassifier
from knn_core.selection.folds import stratified_folds
from knn_core.selection.running_vote import elect_at_every_k
from knn_core.vote import weigh

Progress = Callable[[float], object]  # told now and then what fraction of the work is done


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Error rates for k = 1, 2, …. Classes are numbered in the order of `classes`."""

    train_error: Floats  # (ks,)
    fold_errors: Floats  # (folds, ks)
    fold_of: Ints  # (n,) each row's fold, from 0
    cv_winners: Ints  # (n, ks) the class that each row gets from the other folds
    labels: Ints  # (n,) each row's true class
    classes: NDArray[Any]
    max_k: int  # as asked for; `k` may stop sooner

    @property
    def k(self) -> Ints:
        return np.arange(1, len(self.train_error) + 1)

    @property
    def cv_error(self) -> Floats:
        """The mean of the folds' error rates, rounded so that equal means compare equal."""
        return np.asarray(self.fold_errors.mean(axis=0).round(14))

    @property
    def cv_std_error(self) -> Floats:
        return np.asarray(self.fold_errors.std(axis=0, ddof=1) / np.sqrt(len(self.fold_errors)))

    @property
    def best_k(self) -> int:
        """The k with the lowest cross-validation error; of several, the smallest."""
        return int(self.cv_error.argmin()) + 1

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
    labels, n = model.labels_, len(points)
    fold_of = _fold_numbers(folds, labels, seed)
    fold_sizes = np.bincount(fold_of)
    ks = min(max_k, n - int(fold_sizes.max()))

    train_winners = np.empty((n, ks), dtype=np.min_scalar_type(-len(model.classes_)))
    cv_winners = np.empty_like(train_winners)
    search = _search_fold_by_fold if standardize else _search_once
    done = 0
    for rows, among_all, among_others in search(model, points, fold_of, ks):
        train_winners[rows] = _winners(model, *among_all)
        cv_winners[rows] = _winners(model, *among_others)
        done += len(rows)
        progress(done / n)

    by_fold = np.argsort(fold_of, kind="stable")
    wrong = (cv_winners != labels[:, None])[by_fold]
    misses = np.add.reduceat(wrong, np.cumsum(fold_sizes) - fold_sizes, axis=0, dtype=np.int32)
    train_error = (train_winners != labels[:, None]).mean(axis=0)
    fold_errors = misses / fold_sizes[:, None]
    return ErrorCurve(train_error, fold_errors, fold_of, cv_winners, labels, model.classes_, max_k)


def error_by_k(
    model: KNNClassifier, queries: ArrayLike, y: ArrayLike, progress: Progress = lambda done: None
) -> Floats:
    """The error rate on labelled queries for every k from 1 to the model's own."""
    ks, points = model.voters(), model.features_.as_queries(queries)
    checks.check_count("The number of queries", len(points))
    truth, wrong = checks.as_labels(y, len(points), model.classes_), np.zeros(ks)
    for batch in batches(len(points), ks):
        predicted = model.classes_[_winners(model, *model.kneighbors(points[batch]))]
        wrong += (predicted != truth[batch, None]).sum(axis=0)
        progress(min(1, batch.stop / len(points)))
    return wrong / len(points)


def confusion(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """(classes, classes) counts: a row for each true class, a column for each prediction."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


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


_Neighbors = tuple[Floats, Ints]  # distances and rows, nearest first
_Found = tuple[Ints, _Neighbors, _Neighbors]  # rows, their neighbours, and those in other folds


def _winners(model: KNNClassifier, distances: Floats, rows: Ints) -> Ints:
    weights = weigh(distances, model.weights)
    return elect_at_every_k(model.labels_[rows], weights, len(model.classes_), model.ties)


def _search_once(model: KNNClassifier, points: Floats, fold_of: Ints, ks: int) -> Iterator[_Found]:
    """Find some spare neighbours for each point, and strike out those of its own fold."""
    n, largest_fold = len(points), int(np.bincount(fold_of).max())
    spare = min(largest_fold, 12 + round(1.5 * ks * largest_fold / (n - largest_fold)))
    waiting = np.arange(n)
    while len(waiting):
        model.set_params(k=ks + spare)
        short = []
        for batch in batches(len(waiting), model.k):
            asked = waiting[batch]
            distances, rows = model.kneighbors(points[asked])
            other_fold = fold_of[rows] != fold_of[asked, None]
            voters_so_far = np.cumsum(other_fold, axis=1)
            enough = voters_so_far[:, -1] >= ks
            votes = other_fold & (voters_so_far <= ks) & enough[:, None]
            among_others = distances[votes].reshape(-1, ks), rows[votes].reshape(-1, ks)
            yield asked[enough], (distances[enough, :ks], rows[enough, :ks]), among_others
            short.append(asked[~enough])
        # The few points that were surrounded by their own fold look further.
        waiting, spare = np.concatenate(short), min(largest_fold, 4 * spare)


def _search_fold_by_fold(
    model: KNNClassifier, points: Floats, fold_of: Ints, ks: int
) -> Iterator[_Found]:
    """A scale must be learnt without the held-out fold, so each fold has distances of its own."""
    model.set_params(k=ks)
    for fold in range(fold_of.max() + 1):
        held, others = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        without = KNNClassifier(**model.get_params()).fit(points[others], model.labels_[others])
        for batch in batches(len(held), ks):
            distances, rows = without.kneighbors(points[held[batch]])
            yield held[batch], model.kneighbors(points[held[batch]]), (distances, others[rows])


def _fold_numbers(folds: int | str | ArrayLike, labels: Ints, seed: int) -> Ints:
    n = len(labels)
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 points, got 1. Add more points.")
    if isinstance(folds, str):
        checks.check_choice("folds, as text,", folds, ["loo"])
        return np.arange(n)
    if isinstance(folds, Integral | float):
        return stratified_folds(labels, checks.check_count("folds", folds, least=2), seed)
    given = checks.as_numbers("folds", folds)
    if given.shape != (n,):
        raise ValueError(
            f"folds has shape {given.shape}, but there are {n} rows. Give each a fold."
        )
    if given.min() == given.max():
        raise ValueError(f"Every row is in fold {given[0]:g}. Use at least two fold numbers.")
    return np.unique(given, return_inverse=True)[1]
