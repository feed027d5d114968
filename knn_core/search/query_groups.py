"""Searching for very many queries: those that lie close together share one walk of the tree.

The tree lists the points that can be among the k nearest of any place in a group. Each query of the
group then measures only that short list.
"""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints
from knn_core.distance import distance
from knn_core.search.padding import padded_groups, strike_out
from knn_core.search.top_k import nearest
from knn_core.search.tree_search import Leaves


def are_crowded(points: Floats, query_count: int, k: int) -> bool:
    """Whether queries near each other have enough neighbours in common for that to pay."""
    n, features = points.shape
    return features == 2 and query_count >= 3 * n and query_count * (k + 4) >= max(50_000, 30 * n)


def search_in_groups(leaves: Leaves, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
    size, columns = _group_size(leaves.points, queries, k), np.ascontiguousarray(leaves.points.T)
    groups = _grouped(queries, size)
    places = queries.T.take(groups, axis=1)  # (2, size, groups)
    centres = places.min(axis=1) / 2 + places.max(axis=1) / 2
    reach = distance(places, centres[:, None], p).max(axis=0)

    # A straggling group would have a long list, so its queries go on their own.
    alone = np.ones(len(queries), dtype=bool)
    tight = np.flatnonzero(reach / 10 <= np.median(reach))
    for found, lengths, listed in leaves.shortlists(centres.T[tight], reach[tight], k, p):
        batch = tight[found]
        for some, positions, padding in padded_groups(lengths, BATCH, size):
            shared, asked = listed[positions], groups[:, batch[some]].ravel()
            points = [column[shared] for column in columns]
            measured = distance(places[:, :, batch[some], None], points, p)
            strike_out(padding, measured, shared, len(leaves.points))  # (size, groups, width)
            offered = np.tile(shared, (size, 1))
            distances[asked], rows[asked] = nearest(measured.reshape(offered.shape), offered, k)
            alone[asked] = False
    if alone.any():
        distances[alone], rows[alone] = leaves.search(queries[alone], k, p)
    return distances, rows


def _group_size(points: Floats, queries: Floats, k: int) -> int:
    return min(20, round(math.sqrt(len(queries) * (k + 4) / len(points))))


def _grouped(queries: Floats, size: int) -> Ints:
    """(size, groups) query numbers: cut the queries into upright strips, and each strip across."""
    strip = size * math.ceil(math.sqrt(len(queries) / size))
    strips, by_x = math.ceil(len(queries) / strip), np.argsort(queries[:, 0])
    # The last strip is filled up with repeats, which only work out the same answer again.
    filled = by_x.take(np.arange(strips * strip), mode="clip").reshape(strips, strip)
    return np.take_along_axis(filled, np.argsort(queries[filled, 1]), axis=1).reshape(-1, size).T
