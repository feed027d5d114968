"""Searching for very many queries: those that lie close together share one walk of the tree."""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, padded_groups
from knn_core.distance import distance
from knn_core.kdsearch import Leaves
from knn_core.ranking import nearest, strike_out


def are_crowded(points: Floats, query_count: int, k: int) -> bool:
    """Whether queries near each other have enough neighbours in common for that to pay."""
    n, features = points.shape
    return features == 2 and query_count >= 3 * n and query_count * (k + 4) >= max(50_000, 30 * n)


def search_in_flocks(leaves: Leaves, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
    size, columns = _flock_size(leaves.points, queries, k), np.ascontiguousarray(leaves.points.T)
    flocks = _flocks(queries, size)
    places = queries.T.take(flocks, axis=1)  # (2, size, flocks)
    centres = places.min(axis=1) / 2 + places.max(axis=1) / 2
    reach = distance(places, centres[:, None], p).max(axis=0)

    # A straggling flock would have a long list, so its queries go on their own.
    alone = np.ones(len(queries), dtype=bool)
    tight = np.flatnonzero(reach / 10 <= np.median(reach))
    for found, lengths, listed in leaves.shortlists(centres.T[tight], reach[tight], k, p):
        batch = tight[found]
        for group, positions, padding in padded_groups(lengths, BATCH, size):
            shared, asked = listed[positions], flocks[:, batch[group]].ravel()
            measured = distance(places[:, :, batch[group], None], columns.take(shared, axis=1), p)
            strike_out(padding, measured, shared, len(leaves.points))  # (size, flocks, width)
            offered = np.tile(shared, (size, 1))
            distances[asked], rows[asked] = nearest(measured.reshape(offered.shape), offered, k)
            alone[asked] = False
    if alone.any():
        distances[alone], rows[alone] = leaves.search(queries[alone], k, p)
    return distances, rows


def _flock_size(points: Floats, queries: Floats, k: int) -> int:
    return min(20, round(math.sqrt(len(queries) * (k + 4) / len(points))))


def _flocks(queries: Floats, size: int) -> Ints:
    """(size, flocks) query numbers: cut the queries into upright strips, and each strip across."""
    strip = size * math.ceil(math.sqrt(len(queries) / size))
    strips, by_x = math.ceil(len(queries) / strip), np.argsort(queries[:, 0])
    # The last strip is filled up with repeats, which only work out the same answer again.
    filled = by_x.take(np.arange(strips * strip), mode="clip").reshape(strips, strip)
    return np.take_along_axis(filled, np.argsort(queries[filled, 1]), axis=1).reshape(-1, size).T
