"""A faster scan for many features: rule most points out by an estimate, and measure the rest."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from knn_core.arrays import BATCH, Bools, Floats, Ints, batches
from knn_core.search.estimates import ByProduct, Estimate, OnAGrid, Table, are_whole
from knn_core.search.measuring import measure
from knn_core.search.padding import padded_groups
from knn_core.search.scan import scan
from knn_core.search.top_k import nearest_rows, smallest

_MANY_FEATURES = 16  # an estimate then pays even if it rules nothing out, but saves measuring
_LARGEST_TABLE = 128 * BATCH  # that is held whole


def can_sieve(points: Floats, query_count: int, k: int, p: float) -> bool:
    """Whether it applies, and may pay."""
    n, features = points.shape
    may_pay = _rules_most_out(n, k) or features >= _MANY_FEATURES
    return p in (1, 2, math.inf) and features > 2 and query_count >= 4 and may_pay


def _rules_most_out(n: int, k: int) -> bool:
    return n >= 4 * k + 50


def sieve(points: Floats, queries: Floats, k: int, p: float) -> Ints:
    """What `scan` gives."""
    n, features = points.shape
    estimates = _estimates(points, queries, k, p)
    first = next(estimates)
    measures_all = p == 1 or features < _MANY_FEATURES  # as sparing some would not pay
    if not first.usable or (measures_all and not first.exact and not _rules_most_out(n, k)):
        return scan(points, queries, k, p)

    rows = np.empty((len(queries), k), dtype=np.intp)
    mirrors = _can_mirror(points, queries, p)
    for estimate, start, table, found in _sifted(first, estimates, len(queries), n, k, mirrors):
        owners, listed = np.divmod(found, n)
        for group, positions, padding in padded_groups(np.bincount(owners), BATCH):
            asked, offered = start + group, np.where(padding, n, listed[positions])
            entries = table.ravel()[found[positions]]
            if estimate.exact:
                rows[asked] = _lowest_rows(entries, offered, padding, k)
                continue
            if measures_all:
                distances = measure(points, queries, offered, p, asked)
            else:  # most entries are far enough from the others to stand in for their distances
                distances = np.where(padding, np.inf, estimate.distances(entries))
                unsure = np.nonzero(_too_close(entries, padding, estimate.slack(asked)))
                pairs = offered[unsure][:, None], p, asked[unsure[0]]
                distances[unsure] = measure(points, queries, *pairs)[:, 0]
            rows[asked] = nearest_rows(distances, offered, k)
    return rows


def _sifted(
    estimate: Estimate, finer: Iterator[Estimate], query_count: int, n: int, k: int, mirrors: bool
) -> Iterator[tuple[Estimate, int, Table, Ints]]:
    """For each batch of queries: the estimate, its first query, its table and its shortlists.

    An estimate that rules too little out is replaced, for good, by a finer one.
    """
    for batch in batches(query_count, n, _LARGEST_TABLE if mirrors else 16 * BATCH):
        while True:
            table = _mirrored(estimate, n) if mirrors else estimate.table(batch, slice(None))
            found = _shortlists(table, estimate.slack(batch), k)
            too_long = len(found) > len(table) * (3 * k + 50) and not estimate.exact
            if not (too_long and (better := next(finer, None)) and better.usable):
                break
            estimate = better
        yield estimate, batch.start, table, found


def _estimates(points: Floats, queries: Floats, k: int, p: float) -> Iterator[Estimate]:
    """From the quickest that may be good enough to the finest."""
    n, features = points.shape
    if p == 2:
        # 64 bits settle the order as well. That pays where it costs less than measuring k points.
        settling_pays = features >= _MANY_FEATURES and n * (features + 25) < 150 * k * features
        if not settling_pays or are_whole(points, queries):
            yield ByProduct(points, queries, np.float32)
        yield ByProduct(points, queries, np.float64)
        return
    if p == math.inf and features < _MANY_FEATURES:  # a longer shortlist then costs little
        yield OnAGrid(points, queries, p, coarse=True)
    yield OnAGrid(points, queries, p)


def _can_mirror(points: Floats, queries: Floats, p: float) -> bool:
    """Whether the queries are the points themselves, and an entry costs more than its copy."""
    n, features = points.shape
    dear = features >= _MANY_FEATURES * (16 if p == 2 else 1)
    return dear and n**2 <= _LARGEST_TABLE and np.array_equal(points, queries)


def _mirrored(estimate: Estimate, n: int) -> Table:
    """The table of the points among themselves. It is symmetric, so half of it is copied."""
    table = np.empty((n, n), estimate.table(slice(0), slice(1)).dtype)
    for lines in batches(n, 1, max(64, n // 12)):
        columns = slice(lines.start, None)
        table[lines, columns] = strip = estimate.table(lines, columns)
        table[columns, lines] = strip.T
    return table


@np.errstate(all="ignore")
def _shortlists(table: Table, slack: Any, k: int) -> Ints:
    """The flat positions in the table of the points that may be among the nearest."""
    # The k-th smallest of some groups' minima is at least the k-th smallest of all.
    n = table.shape[1]
    groups = n // max(1, n // (6 * k + 100))
    minima = table[:, : n - n % groups].reshape(len(table), -1, groups).min(axis=1)
    minima = np.asarray(minima, np.promote_types(minima.dtype, np.float32))  # short ones are slow
    minima.partition(k - 1)
    limit = minima[:, k - 1] + slack
    if table.dtype.kind == "f":
        return np.flatnonzero(~(table > limit[:, None]))  # what overflowed is not ruled out
    limit = np.minimum(limit, np.iinfo(table.dtype).max).astype(table.dtype)
    return np.flatnonzero(table <= limit[:, None])


def _lowest_rows(entries: Table, rows: Ints, padding: Bools, k: int) -> Ints:
    """The rows of each line's k lowest. Whole numbers leave room for the row below them."""
    packed = entries.astype(np.int64) << 32 | rows
    packed[padding] = np.iinfo(np.int64).max
    return np.asarray(smallest(packed, k) & 0xFFFF_FFFF)


@np.errstate(all="ignore")
def _too_close(entries: Table, padding: Bools, slack: Any) -> Bools:
    """The entries that lie within the slack of another in their line, so their order is unsure."""
    entries = np.where(padding, np.inf, entries)
    order = np.argsort(entries, axis=1)
    apart = np.diff(np.take_along_axis(entries, order, axis=1)) > np.reshape(slack, (-1, 1))
    lines, ranks = np.nonzero(~apart)
    close = np.zeros(entries.shape, dtype=bool)
    close[lines, order[lines, ranks]] = close[lines, order[lines, ranks + 1]] = True
    return close & ~padding
