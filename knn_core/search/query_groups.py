"""Searching for very many queries: those that lie close together share one walk of the tree.

The tree lists the points that can be among the k nearest of any place in a group. Each query of the
group then measures only that short list.
"""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints
from knn_core.distance import distance
from knn_core.search.padding import padded_groups
from knn_core.search.ranking import Ranking
from knn_core.search.tree_search import Leaves

_LARGEST_GROUP = 20


def sharing(n: int, query_count: int, k: int) -> int:
    """How many of so many queries, among n points in a plane, do best to go together."""
    wanted = query_count * (k + 4)
    if wanted < max(50_000, 100 * n):  # they have too few neighbours in common
        return 1
    return min(_LARGEST_GROUP, math.ceil(math.sqrt(wanted / n)))


def group_size(points: Floats, queries: Floats, k: int) -> int:
    """The queries may cover only a small part of the plane, and only the points there count."""
    if points.shape[1] != 2 or sharing(1, len(queries), k) == 1:  # however few those are
        return 1
    inside = [(x >= q.min()) & (x <= q.max()) for x, q in zip(points.T, queries.T, strict=True)]
    return sharing(max(1, int(np.count_nonzero(inside[0] & inside[1]))), len(queries), k)


def search_in_groups(leaves: Leaves, queries: Floats, k: int, p: float, size: int) -> Ints:
    n, ranking, rows = len(leaves.points), Ranking(p, 2), np.empty((len(queries), k), np.intp)
    columns = np.column_stack([leaves.points.T, [np.inf, np.inf]]).copy()  # the last for padding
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
            shared, asked = np.where(padding, n, listed[positions]), groups[:, batch[some]].ravel()
            points = [column[shared] for column in columns]
            rows[asked] = ranking.nearest(places[:, :, batch[some], None], points, shared, k)
            alone[asked] = False
    if alone.any():
        rows[alone] = leaves.search(queries[alone], k, p)
    return rows


def _grouped(queries: Floats, size: int) -> Ints:
    """(size, groups) query numbers: cut the queries into upright strips, and each strip across."""
    strip = size * math.ceil(math.sqrt(len(queries) / size))
    strips, by_x = math.ceil(len(queries) / strip), np.argsort(queries[:, 0])
    # The last strip is filled up with repeats, which only work out the same answer again.
    filled = by_x.take(np.arange(strips * strip), mode="clip").reshape(strips, strip)
    return np.take_along_axis(filled, np.argsort(queries[filled, 1]), axis=1).reshape(-1, size).T
