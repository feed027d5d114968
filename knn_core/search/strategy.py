"""Choosing a search. All give the same answer, so this is only about time."""

import math

from knn_core.arrays import Floats, Ints
from knn_core.search.flat_tree import FlatTree
from knn_core.search.query_groups import group_size, search_in_groups, sharing
from knn_core.search.scan import scan
from knn_core.search.sieve import can_sieve, sieve
from knn_core.search.tree_search import Leaves

ALGORITHMS = ("auto", "scan", "kdtree")


class Searcher:
    """Finds neighbours among some points, and builds their tree only once that pays."""

    def __init__(self, points: Floats) -> None:
        self._points = points
        self._leaves: Leaves | None = None

    def nearest(self, queries: Floats, k: int, p: float, algorithm: str, query_count: int) -> Ints:
        """Their rows. `query_count` includes the batches to come, which would share a tree."""
        points, built = self._points, self._leaves is not None
        if algorithm == "kdtree" or (
            algorithm == "auto" and _tree_is_faster(points, query_count, k, p, built)
        ):
            self._leaves = self._leaves or Leaves(FlatTree(points))
            return search_tree(self._leaves, queries, k, p)
        if can_sieve(points, len(queries), k, p):
            return sieve(points, queries, k, p)
        return scan(points, queries, k, p)


def search_tree(leaves: Leaves, queries: Floats, k: int, p: float) -> Ints:
    if (size := group_size(leaves.points, queries, k)) > 1:
        return search_in_groups(leaves, queries, k, p, size)
    return leaves.search(queries, k, p)


def _tree_is_faster(points: Floats, query_count: int, k: int, p: float, built: bool) -> bool:
    """Whether the tree beats a scan, by costs fitted to `benchmarks/search.py`.

    The unit is the time that the scan spends on one point. Each added feature about doubles the
    tree's cost, because the ball reaches into more cells: the curse of dimensionality.
    """
    n, features = points.shape
    by_scan = 0.12 * n + 5 * k if can_sieve(points, query_count, k, p) else n
    by_tree = (110 + 9 * k) * (1.8 if p == math.inf else 2.0) ** min(features - 2, 60)
    by_tree /= 1.5 if features == 2 and sharing(n, query_count, k) > 1 else 1
    to_start = 80_000 + (0 if built else 50 * n)
    return bool(to_start + query_count * by_tree < query_count * by_scan)
