"""Picking the k nearest from a table of distances, which has a line for each query.

Among equal distances the lower row comes first. Everything here gives what
`np.lexsort((rows, distances))[:, :k]` would, only faster.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Floats, Ints

# WebAssembly has no vector sort. There, selecting is ten times as fast as NumPy's usual sort, and
# its stable sort several times.
_SORTING_IS_SLOW = sys.platform == "emscripten"
_SHORT = 256  # NumPy sorts a line up to this long in vector registers, several times faster
_FEW_TO_SELECT_FROM = 32  # without vector registers, a longer line is not worth sorting
_FEW_PASSES = 150  # over a column each: taking minima then beats sorting
_FEW_COLUMNS = 8  # so few are quicker to work on when stored column by column


def nearest(distances: Floats, rows: Ints, k: int) -> tuple[Floats, Ints]:
    """The k smallest of each line of (m, w) distances, and their rows, nearest first."""
    order = _tags_of_nearest(distances, rows, np.arange(distances.shape[1]), k)
    return _picked(distances, order), rows[order] if rows.ndim == 1 else _picked(rows, order)


def nearest_rows(distances: Floats, rows: Ints, k: int) -> Ints:
    """The rows alone. Lines may lie along several axes, and share their rows by broadcasting."""
    return _tags_of_nearest(distances, rows, rows, k)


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
    if table.shape[1] > _SHORT and 3 * count <= _SHORT:
        # The first few of a line are among the first few of its pieces.
        pieces = -(-table.shape[1] // _SHORT)
        cut = table.shape[1] - table.shape[1] % pieces
        heads = np.sort(table[:, :cut].reshape(len(table), pieces, cut // pieces))[:, :, :count]
        return smallest(
            np.hstack([heads.reshape(len(table), pieces * count), table[:, cut:]]), count
        )
    if table.shape[1] > max(_SHORT, 2 * count):
        table.partition(count - 1, axis=1)
        table = table[:, :count]
    table.sort(axis=1)
    return table[:, :count]


def kth_and_next(distances: Floats, ks: Ints) -> tuple[Floats, Floats]:
    """The k-th smallest of each line, for a k of its own, and the one after it or else inf."""
    (m, width), most = distances.shape, int(ks.max())
    if width > (_FEW_TO_SELECT_FROM if _SORTING_IS_SLOW else _SHORT):
        # Zeros in front give every line's k-th the same place, so one selection finds them all.
        fillers = np.where(np.arange(most - ks.min() + 1) < most - ks[:, None], 0, np.inf)
        table = np.hstack([distances, fillers])
        _comparable(table).partition(most - 1, axis=1)
        return table[:, most - 1], table[:, most:].min(axis=1)
    ranked = smallest(_comparable(distances.copy()), min(width, most + 1)).view(np.float64)
    lines, following = np.arange(m), np.minimum(ks, width - 1)
    return ranked[lines, ks - 1], np.where(ks < width, ranked[lines, following], np.inf)


def _comparable(distances: Floats) -> NDArray[Any]:
    """A view. Numbers that are never negative sort as their bits do, which may compare faster."""
    return distances.view(np.int64) if _SORTING_IS_SLOW else distances


def kth_distance(distances: Floats, k: int) -> Floats:
    """The k-th smallest of each line. May reorder the table's lines."""
    if not _SORTING_IS_SLOW or k == 1:
        return smallest(distances, k)[:, -1]
    _comparable(distances).partition(k - 1, axis=1)
    return distances[:, k - 1]


def _tags_of_nearest(distances: Floats, rows: Ints, tags: Ints, k: int) -> Ints:
    # Sorting numbers is several times faster than finding their order. A distance's bits sort as
    # the distance does, so its last few bits are made to carry a small number, its tag.
    tag_bits, width = (1 << int(tags.max(initial=0)).bit_length()) - 1, distances.shape[-1]
    packed: Ints = distances.view(np.int64) & ~tag_bits
    packed |= tags
    packed, count = packed.reshape(-1, width), min(k + 1, width)  # the last place may be contested
    if packed.flags.c_contiguous or count * width > _FEW_PASSES:
        packed = np.array(smallest(packed, count), order="F" if count < _FEW_COLUMNS else "C")
    else:
        packed = _smallest_by_column(packed, count)
    found = packed[:, :k] & tag_bits

    # Distances that differ only in those bits, or not at all, may be out of order: redo such lines.
    close = (packed[:, 1:] ^ packed[:, :-1]) <= tag_bits
    if close.any():
        contested = np.flatnonzero(close.any(axis=1))
        lines = np.unravel_index(contested, distances.shape[:-1])
        rows, tags = (np.broadcast_to(each, distances.shape)[lines] for each in (rows, tags))
        found[contested] = _picked(tags, _by_distance_then_row(distances[lines], rows, k))
    return found


def _smallest_by_column(table: Ints, count: int) -> Ints:
    """`smallest` for short lines stored column by column: one minimum after another.

    Subtracting one more than the minimum makes it wrap around, and become the largest.
    """
    columns, found = table.T.view(np.uint64), np.empty((count, len(table)), np.uint64)
    found[0] = columns.min(axis=0)
    step = found[0] + 1
    for rank in range(1, count):
        columns -= step
        step = columns.min(axis=0) + 1
        np.add(found[rank - 1], step, out=found[rank])
    return found.view(np.int64).T


def _by_distance_then_row(distances: Floats, rows: Ints, k: int) -> Ints:
    """Positions of each line's k nearest."""
    lines, kth = np.arange(len(distances))[:, None], np.partition(distances, k - 1)[:, k - 1 : k]
    # All that are nearer than the k-th get in, and the lowest rows at that distance fill up.
    priority = np.where(distances < kth, -1, np.where(distances == kth, rows, np.iinfo(int).max))
    chosen = np.argpartition(priority, k - 1, axis=1)[:, :k]
    return chosen[lines, np.lexsort((rows[lines, chosen], distances[lines, chosen]))]


def _picked(table: NDArray[Any], positions: Ints) -> NDArray[Any]:
    """`np.take_along_axis(table, positions, axis=1)`, in a third of the time."""
    lines, width = table.shape
    if table.flags.c_contiguous:
        flat = positions + np.arange(0, lines * width, width)[:, None]
    else:
        flat, table = positions * lines + np.arange(lines)[:, None], table.T
    return np.asarray(table.ravel()[flat])
