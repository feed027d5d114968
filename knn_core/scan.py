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

    # One more than k is kept, to see whether the last place is contested.
    if distances.shape[1] > 4 * k + 32:
        shortlist = np.argpartition(distances, k, axis=1)[:, : k + 1]
        order = shortlist[lines, np.argsort(distances[lines, shortlist], axis=1)]
    else:
        order = np.argsort(distances, axis=1)[:, : k + 1]
    ranked = distances[lines, order]

    # Those sorts are quick, but leave equal distances in any order: redo the lines that have some.
    equal = ranked[:, 1:] == ranked[:, :-1]
    if equal.any():
        contested = np.flatnonzero(equal.any(axis=1))
        order[contested, :k] = _by_distance_then_row(
            distances[contested], rows[contested], ranked[contested, k - 1 : k], k
        )
    return ranked[:, :k], rows[lines, order[:, :k]]


def _by_distance_then_row(distances: Floats, rows: Ints, kth: Floats, k: int) -> Ints:
    """Positions of each line's k nearest, given the k-th smallest distance."""
    lines = np.arange(len(distances))[:, None]
    # All that are nearer than the k-th get in, and the lowest rows at that distance fill up.
    priority = np.where(distances < kth, -1, np.where(distances == kth, rows, np.iinfo(int).max))
    chosen = np.argpartition(priority, k - 1, axis=1)[:, :k]
    return chosen[lines, np.lexsort((rows[lines, chosen], distances[lines, chosen]))]
