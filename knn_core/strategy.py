"""Which search `algorithm="auto"` uses. All give the same answer, so this is only about time."""

from knn_core.arrays import Floats
from knn_core.flocks import are_crowded
from knn_core.sieve import can_sieve


def tree_is_faster(points: Floats, query_count: int, k: int, p: float, built: bool) -> bool:
    """Whether the tree beats a scan, by costs fitted to `benchmarks/search.py`.

    The unit is the time that the scan spends on one point. Each added feature about doubles the
    tree's cost, because the ball reaches into more cells: the curse of dimensionality.
    """
    n, features = points.shape
    by_scan = 0.2 * n + 40 * k if can_sieve(points, query_count, k, p) else n
    by_tree = (110 + 9 * k) * 2.0 ** min(features - 2, 60)
    by_tree /= 3 if are_crowded(points, query_count, k) else 1
    to_start = 80_000 + (0 if built else 50 * n)
    return bool(to_start + query_count * by_tree < query_count * by_scan)
