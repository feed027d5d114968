"""The linear scan: measure every training point and keep the k nearest."""

import numpy as np

from knn_core.arrays import Floats, Ints, batches
from knn_core.distance import distance


def scan(points: Floats, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """(distances, rows) of each query's k nearest points, both (len(queries), k), nearest first."""
    distances = np.empty((len(queries), k))
    rows = np.empty((len(queries), k), dtype=np.intp)
    columns = np.ascontiguousarray(points.T)
    for batch in batches(len(queries), len(points)):
        to_every_point = distance(queries[batch].T[:, :, None], columns, p)
        distances[batch], rows[batch] = nearest(to_every_point, np.arange(len(points)), k)
    return distances, rows


def nearest(distances: Floats, rows: Ints, k: int) -> tuple[Floats, Ints]:
    """The k smallest of each line of (m, w) distances, with their rows, nearest first.

    Among equal distances the lower row comes first. That rule lives here and nowhere else.
    """
    rows = np.broadcast_to(rows, distances.shape)
    lines = np.arange(len(distances))[:, None]

    # Sorting numbers is several times faster than finding their order. A distance's bits sort as
    # the distance does, so its last few bits are made to carry its position.
    spare = (1 << distances.shape[1].bit_length()) - 1
    packed = distances.view(np.int64) & ~spare
    packed |= np.arange(distances.shape[1])
    if distances.shape[1] > 4 * k + 200:
        packed.partition(k, axis=1)
        packed = packed[:, : k + 1]  # one more than k, to see whether the last place is contested
    packed.sort(axis=1)
    packed = np.ascontiguousarray(packed[:, : k + 1])
    order = packed[:, :k] & spare

    # Distances that differ only in those bits, or not at all, may be out of order: redo such lines.
    close = (packed[:, 1:] ^ packed[:, :-1]) <= spare
    if close.any():
        contested = np.flatnonzero(close.any(axis=1))
        order[contested] = _by_distance_then_row(distances[contested], rows[contested], k)
    return distances[lines, order], rows[lines, order]


def _by_distance_then_row(distances: Floats, rows: Ints, k: int) -> Ints:
    """Positions of each line's k nearest."""
    lines, kth = np.arange(len(distances))[:, None], np.partition(distances, k - 1)[:, k - 1 : k]
    # All that are nearer than the k-th get in, and the lowest rows at that distance fill up.
    priority = np.where(distances < kth, -1, np.where(distances == kth, rows, np.iinfo(int).max))
    chosen = np.argpartition(priority, k - 1, axis=1)[:, :k]
    return chosen[lines, np.lexsort((rows[lines, chosen], distances[lines, chosen]))]
