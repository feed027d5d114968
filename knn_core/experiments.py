"""When does a kd-tree help? Count the distances that real searches compute (section 3.3.2).

A scan always computes n. In the plane the tree needs about log n, but each added dimension lets the
ball reach into more cells, until it computes all n too.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.randomness import uniforms
from knn_core.distance import minkowski, unit_ball
from knn_core.kdtree import KDTree


class Trial(NamedTuple):
    """Means over some queries."""

    distances: float  # how many the tree computed
    nearest: float  # the distance to the nearest point
    farthest: float


def trial(points: Floats, queries: Floats, k: int = 1, p: float = 2) -> Trial:
    tree = KDTree(points, leaf_size=1)
    counts = [tree.trace(query, k, p)[-1].measured for query in queries]
    table = minkowski(queries[:, None], points, p)
    return Trial(float(np.mean(counts)), float(table.min(1).mean()), float(table.max(1).mean()))


def in_a_cube(n: int, features: int, queries: int, k: int = 1, p: float = 2) -> Trial:
    """Points and queries spread evenly through the unit cube."""
    return trial(uniforms(n, features, 0, features), uniforms(queries, features, 1, features), k, p)


def on_a_ring(n: int, k: int = 1, p: float = 2) -> Trial:
    """The plane's worst case: all points are equally far from the query, so none is skipped."""
    return trial(unit_ball(p, n), np.zeros((1, 2)), k, p)
