"""Each point's neighbours among all the points, and among those of the other folds alone."""

from collections.abc import Callable, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import BATCH, Bools, Floats, Ints, batches
from knn_core.neighbors import NeighborModel
from knn_core.regressor import KNNRegressor
from knn_core.search.flat_tree import FlatTree
from knn_core.selection.folds import stratified_folds

type Progress = Callable[[float], object]  # told now and then what fraction of the work is done
type Neighbors = tuple[Floats, Ints]  # distances and rows, nearest first
type Found = tuple[Ints, Neighbors, Neighbors]  # rows, their neighbours, and those in other folds

_NEARBY = 512  # points in a leaf of the tree that puts the queries in order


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
        by_fold = losses[np.argsort(self.fold_of, kind="stable")]
        if len(self._sizes) == len(losses):  # each row is a fold
            return by_fold.astype(np.float64)
        return np.array(
            [fold.mean(axis=0) for fold in np.split(by_fold, self._sizes.cumsum()[:-1])]
        )


def query_batches(model: NeighborModel, count: int) -> Iterator[slice]:
    """Large batches share more of their search, but progress is only told between two of them.

    So they are large where searching is quick, which is in a plane, or where one holds everything.
    """
    large = model.n_features_in_ <= 2 or count * model.voters() <= 3 * BATCH
    return batches(count, model.voters(), 3 * BATCH if large else BATCH)


def _search_once(model: NeighborModel, points: Floats, fold_of: Ints, ks: int) -> Iterator[Found]:
    """Find some spare neighbours for each point, and strike out those of its own fold."""
    n, largest_fold = len(points), int(np.bincount(fold_of).max())
    spare = min(largest_fold, 12 + round(1.5 * ks * largest_fold / (n - largest_fold)))
    # In a plane, queries that lie together share part of their search.
    waiting = FlatTree(points, _NEARBY).order if points.shape[1] == 2 else np.arange(n)
    fold_of = fold_of.astype(np.min_scalar_type(fold_of.max()))
    while len(waiting):
        model.k = ks + spare
        short = []
        for batch in query_batches(model, len(waiting)):
            asked = waiting[batch]
            distances, rows = model.kneighbors_for_voting(points[asked])
            other_fold = fold_of[rows] != fold_of[asked, None]
            voters = np.count_nonzero(other_fold, axis=1)
            enough = voters >= ks
            short.append(asked[~enough])
            if enough.any():
                firsts = (voters.cumsum() - voters)[enough]
                near = far = distances[: len(firsts), :ks]
                if model.weights == "distance":
                    near, far = distances[enough, :ks], _runs(distances[other_fold], firsts, ks)
                among_others = far, _runs(rows[other_fold], firsts, ks)
                yield asked[enough], (near, rows[enough, :ks]), among_others
        # The few points that were surrounded by their own fold look further.
        waiting, spare = np.concatenate(short), min(largest_fold, 4 * spare)


def _runs(values: NDArray[Any], firsts: Ints, length: int) -> NDArray[Any]:
    """A line of so many values from each first position on."""
    return np.asarray(np.lib.stride_tricks.sliding_window_view(values, length)[firsts])


def _search_fold_by_fold(
    model: NeighborModel, points: Floats, fold_of: Ints, ks: int
) -> Iterator[Found]:
    """A scale must be learnt without the held-out fold, so each fold has distances of its own."""
    model.k = ks
    for fold in range(fold_of.max() + 1):
        held, others = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        without = KNNRegressor(ks, model.p, model.weights, standardize=True)
        without.fit(points[others], others)
        for batch in query_batches(model, len(held)):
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
