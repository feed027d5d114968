"""Dividing labelled points at random, so that each part has every class in proportion."""

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Bools, Ints
from knn_core.data.randomness import uniforms


def stratified_folds(y: ArrayLike, folds: int = 10, seed: int = 0) -> Ints:
    """A fold number for each row: shuffle each class, then deal all rows out like cards."""
    order, _ = _shuffled_by_class(y, seed)
    fold_of = np.empty(len(order), dtype=np.intp)
    fold_of[order] = np.arange(len(order)) % checks.check_count("folds", folds, least=2)
    return fold_of


def hold_out(y: ArrayLike, share: float = 0.25, seed: int = 0) -> Bools:
    """True for about `share` of the rows of each class. Every class keeps a row to train on."""
    order, sizes = _shuffled_by_class(y, seed)
    taken = np.minimum(
        np.floor(checks.check_between("share", share, 0, 1) * sizes + 0.5), sizes - 1
    )
    place_in_class = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held = np.empty(len(order), dtype=bool)
    held[order] = place_in_class < np.repeat(taken, sizes)
    return held


def bootstrap(n: int, seed: int = 0) -> Ints:
    """n rows drawn with replacement: a stand-in for a new sample when there is only one."""
    chance = uniforms(checks.check_count("n", n), 1, checks.check_count("seed", seed, least=0), 3)
    return np.sort((chance[:, 0] * n).astype(np.intp))


def _shuffled_by_class(y: ArrayLike, seed: int) -> tuple[Ints, Ints]:
    """The rows class after class, shuffled within each, and the sizes of those classes."""
    labels = checks.as_labels(y, np.size(y))
    _, firsts, classes, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    chance = uniforms(len(labels), 1, checks.check_count("seed", seed, least=0), 2)[:, 0]
    # Classes go in order of appearance, so that renaming them changes nothing.
    return np.lexsort((chance, firsts[classes])), sizes[np.argsort(firsts)]
