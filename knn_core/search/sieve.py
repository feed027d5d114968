"""A faster scan for many features: rule most points out by an estimate, and measure the rest."""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.distance import distance
from knn_core.search.estimates import ByProduct, Estimate, OnAGrid, Table
from knn_core.search.padding import padded_groups, strike_out
from knn_core.search.scan import scan
from knn_core.search.top_k import nearest, smallest


def can_sieve(points: Floats, query_count: int, k: int, p: float) -> bool:
    """Whether it applies, and rules out enough to pay."""
    n, features = points.shape
    return p in (1, 2, math.inf) and features > 2 and query_count >= 4 and n >= 4 * k + 50


def sieve(points: Floats, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """What `scan` gives."""
    estimate: Estimate = (
        ByProduct(points, queries, np.float32) if p == 2 else OnAGrid(points, queries, p)
    )
    if isinstance(estimate, OnAGrid) and not estimate.usable:
        return scan(points, queries, k, p)
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
    can_refine = p == 2
    for batch in batches(len(queries), len(points), 16 * BATCH):
        table, found = _shortlists(estimate, batch, k)
        if can_refine and len(found) > len(table) * (3 * k + 30):  # 32 bits are too coarse here
            estimate, can_refine = ByProduct(points, queries, np.float64), False
            table, found = _shortlists(estimate, batch, k)
        owners, listed = np.divmod(found, len(points))
        asked = np.arange(len(queries))[batch]
        for group, positions, padding in padded_groups(np.bincount(owners), BATCH):
            offered = listed.take(positions)
            if estimate.exact:
                measured = estimate.distances(asked[group], table.take(found.take(positions)))
            else:
                measured = _measure(points, queries[asked[group]], offered, p)
            strike_out(padding, measured, offered, len(points))
            distances[asked[group]], rows[asked[group]] = nearest(measured, offered, k)
    return distances, rows


@np.errstate(all="ignore")
def _shortlists(estimate: Estimate, batch: slice, k: int) -> tuple[Table, Ints]:
    """The table, and the flat positions in it of the points that may be among the nearest."""
    table, slack = estimate.table(batch)
    # The k-th smallest of some groups' minima is at least the k-th smallest of all.
    n = table.shape[1]
    groups = n // max(1, n // (6 * k + 100))
    minima = table[:, : n - n % groups].reshape(len(table), -1, groups).min(axis=1)
    limit = (smallest(minima, k)[:, -1] + slack).astype(table.dtype)
    return table, np.flatnonzero(~(table > limit[:, None]))  # what overflowed is not ruled out


@np.errstate(all="ignore")
def _measure(points: Floats, queries: Floats, rows: Ints, p: float) -> Floats:
    """From each query to the points in its line of `rows`."""
    measured = np.empty(rows.shape)
    for lines in batches(len(rows), rows.shape[1] * points.shape[1], BATCH):
        gaps = points.take(rows[lines], axis=0)
        gaps -= queries[lines, None]
        measured[lines] = _lengths(gaps.reshape(-1, points.shape[1]), p).reshape(gaps.shape[:2])
    return measured


def _lengths(gaps: Floats, p: float) -> Floats:
    """What `distance` gives to the last bit, without its Python loop over the features."""
    terms = (np.square if p == 2 else np.abs)(gaps.T, order="C")
    if p == math.inf:
        return np.asarray(terms.max(axis=0))
    total: Floats = terms.sum(
        axis=0
    )  # line after line, as that loop does, unless there is one column
    doubtful = np.flatnonzero((total < 1e-290) | (total >= 2.0**53) | (len(total) == 1))
    doubtful = doubtful[gaps[doubtful].any(axis=1)]
    total = np.sqrt(total) if p == 2 else total
    if len(doubtful):
        total[doubtful] = distance(gaps[doubtful].T, np.zeros((gaps.shape[1], 1)), p)
    return total
