"""Picking the k nearest from a table of distances, which has a line for each query.

Among equal distances the lower row comes first. Everything here gives what
`np.lexsort((rows, distances))[:, :k]` would, only faster.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Floats, Ints

type Lines = tuple[Ints, ...]  # an index for each axis but the last

# WebAssembly has no vector sort. There, selecting is ten times as fast as NumPy's usual sort, and
# its stable sort several times.
_SORTING_IS_SLOW = sys.platform == "emscripten"
_SHORT = 128  # NumPy sorts a line up to this long in vector registers, as fast as it selects
_FEW_TO_SELECT_FROM = 32  # without vector registers, a longer line is not worth sorting
_FEW_COLUMNS = 8  # so few are quicker to work on when stored column by column
_LAST_PLACES = 1000  # by which a stand-in for a distance may be off


def nearest_rows(
    distances: Floats, rows: Ints, k: int, exact: Callable[[Lines], Floats] | None = None
) -> Ints:
    """The rows of each line's k smallest, nearest first. Lines may share rows by broadcasting.

    Anything that grows with the distance can stand in for it. Then `exact` is asked for the true
    distances of those lines in which rounding leaves the order in doubt.
    """
    # Sorting numbers is several times faster than finding their order. A distance's bits sort as
    # the distance does, so its last few bits are made to carry its row.
    row_bits, width = (1 << int(rows.max(initial=0)).bit_length()) - 1, distances.shape[-1]
    packed: Ints = distances.view(np.int64) & ~row_bits
    packed |= rows
    packed = smallest(packed.reshape(-1, width), min(k + 1, width))  # the last place is contested
    packed = np.asfortranarray(packed) if k < _FEW_COLUMNS else packed
    found = packed[:, :k] & row_bits

    # Distances that differ only in those bits, or not at all, may be out of order: redo such lines.
    close = packed[:, 1:] - packed[:, :-1] <= 2 * row_bits + _LAST_PLACES
    if close.any():
        contested = np.flatnonzero(close.any(axis=1))
        lines = np.unravel_index(contested, distances.shape[:-1])
        offered = np.broadcast_to(rows, distances.shape)[lines]
        measured = exact(lines) if exact else distances[lines]
        found[contested] = _by_distance_then_row(measured, offered, k)
    return found


def smallest(table: NDArray[Any], count: int) -> NDArray[Any]:
    """The first `count` of each line, in sorted order. May reorder the table's lines."""
    if count == 1:
        return np.asarray(table.min(axis=1, keepdims=True))
    table = np.ascontiguousarray(table)
    if _SORTING_IS_SLOW:
        if table.shape[1] > 1.5 * count + 10:
            table.partition(count - 1, axis=1)
            table = table[:, :count]
        table.sort(axis=1, kind="stable")
        return table[:, :count]
    if table.shape[1] > max(_SHORT, 1.5 * count):
        table.partition(count - 1, axis=1)
        table = table[:, :count]
    table.sort(axis=1)
    return table[:, :count]


def kth_and_next(distances: NDArray[Any], ks: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
    """The k-th smallest of each line, for a k of its own, and the one after it or else inf."""
    (*shape, width), most, fewest = distances.shape, int(ks.max()), int(ks.min())
    selects = width > (_FEW_TO_SELECT_FROM if _SORTING_IS_SLOW else _SHORT)
    spare = 1 + (most - fewest if selects else 0)
    table = np.empty((*shape, width + spare), distances.dtype)
    table[..., :width], table[..., width:] = distances, np.inf
    if selects:
        # Zeros in front give every line's k-th the same place, so one selection finds them all.
        np.copyto(table[..., width:], 0, where=np.arange(spare) < most - ks[..., None])
        _bits(table).partition(most)
        return _bits(table)[..., :most].max(axis=-1).view(table.dtype), table[..., most]
    _bits(table).sort(kind="stable" if _SORTING_IS_SLOW else None)
    following = np.arange(0, table.size, width + 1).reshape(shape) + ks
    return table.ravel()[following - 1], table.ravel()[following]


def least_of(distances: NDArray[Any]) -> NDArray[Any]:
    """The smallest of each line."""
    return np.asarray(_bits(distances).min(axis=-1).view(distances.dtype))


def kth_smallest(distances: Floats, k: int) -> Floats:
    """Of each line. May reorder the table's lines."""
    if k == 1:
        return least_of(distances)
    _bits(distances).partition(k - 1)
    return distances[:, k - 1]


def _bits(distances: NDArray[Any]) -> Ints:
    """A view. Numbers that are never negative sort as their bits do, which compare faster."""
    return distances.view(f"i{distances.itemsize}")


def _by_distance_then_row(distances: Floats, rows: Ints, k: int) -> Ints:
    lines = np.arange(len(distances))[:, None]
    if distances.shape[1] > 1.5 * k:
        # All that are nearer than the k-th get in, and the lowest rows at that distance fill up.
        kth, never = kth_smallest(distances.copy(), k)[:, None], np.iinfo(int).max
        priority = np.where(distances < kth, -1, np.where(distances == kth, rows, never))
        chosen = np.argpartition(priority, k - 1, axis=1)[:, :k]
        rows, distances = rows[lines, chosen], distances[lines, chosen]
    return np.asarray(rows[lines, np.lexsort((rows, _bits(distances)))[:, :k]])
