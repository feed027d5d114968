"""The linear scan: measure every training point and keep the k nearest."""

import numpy as np

from knn_core.arrays import Floats, Ints, batches
from knn_core.distance import distance
from knn_core.search.top_k import nearest


def scan(points: Floats, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """(distances, rows) of each query's k nearest points, both (len(queries), k), nearest first."""
    distances = np.empty((len(queries), k))
    rows = np.empty((len(queries), k), dtype=np.intp)
    columns = np.ascontiguousarray(points.T)
    for batch in batches(len(queries), len(points)):
        to_every_point = distance(queries[batch].T[:, :, None], columns, p)
        distances[batch], rows[batch] = nearest(to_every_point, np.arange(len(points)), k)
    return distances, rows
