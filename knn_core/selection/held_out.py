"""Each point's neighbours among all the points, and among those of the other folds alone."""

from collections.abc import Callable, Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Bools, Floats, Ints, batches
from knn_core.neighbors import NeighborModel
from knn_core.regressor import KNNRegressor
from knn_core.selection.folds import stratified_folds

type Progress = Callable[[float], object]  # told now and then what fraction of the work is done
type Neighbors = tuple[Floats, Ints]  # distances and rows, nearest first
type Found = tuple[Ints, Neighbors, Neighbors]  # rows, their neighbours, and those in other folds


class CrossValidation:
    """The folds of a fitted model's own points, and the search of every fold."""

    def __init__(
        self,
        model: NeighborModel,
        points: Floats,
        folds: int | str | ArrayLike,
        labels: Ints,
        seed: int,
    ) -> None:
        """`folds` is a count, "loo" to leave one out, or a fold number for each row."""
        self._model, self._points = model, points
        self.fold_of = _fold_numbers(folds, labels, seed)
        self._sizes = np.bincount(self.fold_of)
        self.ks = min(model.k, len(points) - int(self._sizes.max()))  # as far as a fold allows

    def search(self, progress: Progress) -> Iterator[Found]:
        """Every row once, a batch at a time, with `ks` neighbours of each kind."""
        search = _search_fold_by_fold if self._model.standardize else _search_once
        done = 0
        for found in search(self._model, self._points, self.fold_of, self.ks):
            yield found
            done += len(found[0])
            progress(done / len(self._points))

    def fold_means(self, losses: Floats | Bools) -> Floats:
        """(folds, ks), from each row's loss at each k."""
        by_fold, starts = (
            np.argsort(self.fold_of, kind="stable"),
            self._sizes.cumsum() - self._sizes,
        )
        totals = np.add.reduceat(losses[by_fold], starts, axis=0, dtype=np.float64)
        return np.asarray(totals / self._sizes[:, None])


def _search_once(model: NeighborModel, points: Floats, fold_of: Ints, ks: int) -> Iterator[Found]:
    """Find some spare neighbours for each point, and strike out those of its own fold."""
    n, largest_fold = len(points), int(np.bincount(fold_of).max())
    spare = min(largest_fold, 12 + round(1.5 * ks * largest_fold / (n - largest_fold)))
    waiting = np.arange(n)
    while len(waiting):
        model.set_params(k=ks + spare)
        short = []
        for batch in batches(len(waiting), model.k):
            asked = waiting[batch]
            distances, rows = model.kneighbors_for_voting(points[asked])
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
    model: NeighborModel, points: Floats, fold_of: Ints, ks: int
) -> Iterator[Found]:
    """A scale must be learnt without the held-out fold, so each fold has distances of its own."""
    model.set_params(k=ks)
    for fold in range(fold_of.max() + 1):
        held, others = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        without = KNNRegressor(ks, model.p, model.weights, standardize=True)
        without.fit(points[others], others)
        for batch in batches(len(held), ks):
            queries = points[held[batch]]
            distances, rows = without.kneighbors_for_voting(queries)
            yield held[batch], model.kneighbors_for_voting(queries), (distances, others[rows])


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
