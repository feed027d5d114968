"""The distances from each query to some points of its own, such as the neighbours it has found."""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.distance import distance

_FEW_FEATURES = 8  # a Python loop over so few costs little


@np.errstate(all="ignore")
def measure(
    points: Floats, queries: Floats, rows: Ints, p: float, asked: Ints | None = None
) -> Floats:
    """From each query, or each that is `asked`, to the points in its line of the (m, w) `rows`.

    A row past the last is padding, and gets inf.
    """
    (n, features), measured = points.shape, np.empty(rows.shape)
    at_once = features > _FEW_FEATURES and p in (1, 2, math.inf)
    # A loop over many features needs longer lines, to repay its many calls.
    numbers_each = rows.shape[1] * (features if at_once else min(features, 16))
    for lines in batches(len(rows), numbers_each, BATCH):
        chosen = points.take(rows[lines], axis=0, mode="clip")
        places = queries[lines if asked is None else asked[lines]]
        if at_once:
            chosen -= places[:, None]
            measured[lines] = _lengths(chosen.reshape(-1, features), p).reshape(chosen.shape[:2])
        else:
            measured[lines] = distance(places.T[..., None], chosen.transpose(2, 0, 1), p)
    measured[rows == n] = np.inf
    return measured


def _lengths(gaps: Floats, p: float) -> Floats:
    """What `distance` gives to the last bit, without its Python loop over the features."""
    terms = (np.square if p == 2 else np.abs)(gaps.T, order="C")
    if p == math.inf:
        return np.asarray(terms.max(axis=0))
    # NumPy adds line after line, as that loop does, unless there is only one column.
    total: Floats = terms.sum(axis=0)
    doubtful = np.flatnonzero((total < 1e-290) | (total >= 2.0**53) | (len(total) == 1))
    doubtful = doubtful[gaps[doubtful].any(axis=1)]
    total = np.sqrt(total) if p == 2 else total
    if len(doubtful):
        total[doubtful] = distance(gaps[doubtful].T, np.zeros((gaps.shape[1], 1)), p)
    return total
