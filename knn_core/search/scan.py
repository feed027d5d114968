"""The linear scan: measure every training point and keep the k nearest."""

import numpy as np

from knn_core.arrays import Floats, Ints, batches
from knn_core.search.ranking import Ranking


def scan(points: Floats, queries: Floats, k: int, p: float) -> Ints:
    """(len(queries), k): the rows of each query's k nearest points, nearest first."""
    (n, features), columns = points.shape, np.ascontiguousarray(points.T)
    ranking, rows = Ranking(p, features), np.empty((len(queries), k), dtype=np.intp)
    for batch in batches(len(queries), n):
        rows[batch] = ranking.nearest(queries[batch].T[:, :, None], columns, np.arange(n), k)
    return rows
