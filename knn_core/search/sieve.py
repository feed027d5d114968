"""A faster scan for many features: rule most points out by an estimate, and measure the rest."""

import math
from typing import Any

import numpy as np

from knn_core.arrays import BATCH, Bools, Floats, Ints, batches
from knn_core.distance import distance
from knn_core.search.estimates import ByProduct, Estimate, OnAGrid, Table
from knn_core.search.padding import padded_groups, strike_out
from knn_core.search.scan import scan
from knn_core.search.top_k import nearest, smallest

_MANY_FEATURES = 16  # an estimate then pays even if it rules nothing out, but saves measuring


def can_sieve(points: Floats, query_count: int, k: int, p: float) -> bool:
    """Whether it applies, and may pay."""
    n, features = points.shape
    may_pay = _rules_most_out(n, k) or features >= _MANY_FEATURES
    return p in (1, 2, math.inf) and features > 2 and query_count >= 4 and may_pay


def _rules_most_out(n: int, k: int) -> bool:
    return n >= 4 * k + 50


def sieve(
    points: Floats, queries: Floats, k: int, p: float, rough: bool = False
) -> tuple[Floats, Ints]:
    """What `scan` gives. If `rough` distances will do, the rows and their order are still exact."""
    n, features = points.shape
    estimate: Estimate = (
        ByProduct(points, queries, np.float32) if p == 2 else OnAGrid(points, queries, p)
    )
    # An estimate in 64 bits settles the order. That pays where it costs less than measuring k.
    rough = rough and p == 2 and not estimate.exact and n * (features + 25) < 150 * k * features
    if rough:
        estimate = ByProduct(points, queries, np.float64)
    if not (estimate.exact or rough or (estimate.usable and _rules_most_out(n, k))):
        return scan(points, queries, k, p)

    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
    can_refine = p == 2 and not (rough or estimate.exact)
    for batch in batches(len(queries), n, 16 * BATCH):
        table, found = _shortlists(estimate, batch, k)
        if can_refine and len(found) > len(table) * (3 * k + 30):  # 32 bits are too coarse here
            estimate, can_refine = ByProduct(points, queries, np.float64), False
            table, found = _shortlists(estimate, batch, k)
        owners, listed = np.divmod(found, n)
        for group, positions, padding in padded_groups(np.bincount(owners), BATCH):
            asked, offered = batch.start + group, listed[positions]
            entries = table.ravel()[found[positions]]
            if estimate.exact:
                entries, rows[asked] = _lowest_entries(entries, offered, padding, k)
                distances[asked] = estimate.distances(asked, entries)
                continue
            if rough:
                measured = estimate.distances(asked, entries)
                unsure = np.nonzero(_too_close(entries, estimate.slack(asked)) & ~padding)
                pairs = asked[unsure[0]], offered[unsure][:, None]
                measured[unsure] = _measure(points, queries, *pairs, p)[:, 0]
            else:
                measured = _measure(points, queries, asked, offered, p)
            strike_out(padding, measured, offered, n)
            distances[asked], rows[asked] = nearest(measured, offered, k)
    return distances, rows


@np.errstate(all="ignore")
def _shortlists(estimate: Estimate, batch: slice, k: int) -> tuple[Table, Ints]:
    """The table, and the flat positions in it of the points that may be among the nearest."""
    table, slack = estimate.table(batch), estimate.slack(batch)
    # The k-th smallest of some groups' minima is at least the k-th smallest of all.
    n = table.shape[1]
    groups = n // max(1, n // (6 * k + 100))
    minima = table[:, : n - n % groups].reshape(len(table), -1, groups).min(axis=1)
    minima = minima.astype(np.promote_types(minima.dtype, np.float32))  # short ones sort slowly
    limit = (smallest(minima, k)[:, -1] + slack).astype(table.dtype)
    return table, np.flatnonzero(~(table > limit[:, None]))  # what overflowed is not ruled out


def _lowest_entries(entries: Table, rows: Ints, padding: Bools, k: int) -> tuple[Ints, Ints]:
    """The k lowest of each line, and their rows. Whole numbers leave room for the row below."""
    packed = entries.astype(np.int64) << 32 | rows
    packed[padding] = np.iinfo(np.int64).max
    packed = smallest(packed, k)
    return packed >> 32, packed & 0xFFFF_FFFF


@np.errstate(all="ignore")
def _too_close(entries: Table, slack: Any) -> Bools:
    """The entries that lie within the slack of another in their line, so their order is unsure."""
    order = np.argsort(entries, axis=1)
    apart = np.diff(np.take_along_axis(entries, order, axis=1)) > slack[:, None]
    lines, ranks = np.nonzero(~apart)
    close = np.zeros(entries.shape, dtype=bool)
    close[lines, order[lines, ranks]] = close[lines, order[lines, ranks + 1]] = True
    return close


@np.errstate(all="ignore")
def _measure(points: Floats, queries: Floats, asked: Ints, rows: Ints, p: float) -> Floats:
    """From each query that is `asked` to the points in its line of `rows`."""
    measured = np.empty(rows.shape)
    for lines in batches(len(rows), rows.shape[1] * points.shape[1], BATCH):
        gaps = points.take(rows[lines], axis=0)
        gaps -= queries[asked[lines], None]
        measured[lines] = _lengths(gaps.reshape(-1, points.shape[1]), p).reshape(gaps.shape[:2])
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
