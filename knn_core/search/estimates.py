"""Rough distances from some queries to some points, in short numbers that NumPy works on quickly.

Each estimate says how far off it can be. If all the features are small whole numbers, as pixels
are, nothing is lost in shortening them, and the estimate is exact.
"""

import math
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import BATCH, Floats, Ints, batches

type Table = NDArray[Any]  # (queries, points)

_GROUP = 64  # features whose gaps are added up in 16 bits
_SMALL_GROUP = 15  # or in 8


class Estimate(Protocol):
    exact: bool  # then the table holds whole numbers below 2³¹
    usable: bool

    def table(self, lines: slice, columns: slice) -> Table:
        """Numbers that rank a query's points as the distances do, except within its slack."""

    def slack(self, asked: slice | Ints) -> Any:
        """How far apart two entries in a query's line may be, and yet in the wrong order."""

    def distances(self, entries: Table) -> Floats:
        """What some entries of the table stand for."""


def are_whole(*arrays: Floats) -> bool:
    """The first row usually settles it."""
    return all((np.rint(part) == part).all() for each in arrays for part in (each[:1], each))


class ByProduct:
    """For p = 2: |q − x|² = −2 q·x + |q|² + |x|², which one matrix product gives for all pairs."""

    usable = True

    @np.errstate(all="ignore")
    def __init__(self, points: Floats, queries: Floats, kind: type[np.floating[Any]]) -> None:
        whole, features = are_whole(points, queries), points.shape[1]
        centre = points.mean(axis=0)  # a shared offset would only add to the rounding
        centre = np.rint(centre) if whole else centre
        self._points, self._queries = (
            np.empty((len(x), features + 2), kind) for x in (points, queries)
        )
        sizes = []
        for given, short in ((points, self._points), (queries, self._queries)):
            np.subtract(given, centre, out=short[:, :-2], casting="same_kind")
            sizes.append(np.einsum("ij,ij->i", short[:, :-2], short[:, :-2]))
        self._queries[:, :-2] *= -2
        self._points[:, -2], self._queries[:, -2] = sizes[0], 1
        self._points[:, -1], self._queries[:, -1] = 1, sizes[1]

        limits, size = np.finfo(kind), sizes[1].astype(np.float64) + float(sizes[0].max())
        self.exact = whole and bool(size.max() < min(0.25 / limits.eps, 2**29))
        # Each term adds a rounding error to each side of a comparison, here and in measuring.
        rounding = float(limits.eps) + 2 * math.ulp(1)
        slack = 4 * (features + 5) * (rounding * size + float(limits.tiny))
        self._slack = np.where(size < float(limits.max) / 8, slack, np.inf).astype(kind)

    @np.errstate(all="ignore")
    def table(self, lines: slice, columns: slice) -> Table:
        return np.asarray(self._queries[lines] @ self._points[columns].T)

    def slack(self, asked: slice | Ints) -> Any:
        return 0 if self.exact else self._slack[asked]

    @np.errstate(all="ignore")
    def distances(self, entries: Table) -> Floats:
        return np.asarray(np.sqrt(np.maximum(entries, 0), dtype=np.float64))


class OnAGrid:
    """For p = 1 and p = ∞: every feature is rounded to a step, so that a gap fits in 16 bits.

    Gaps of 8 bits halve the work again. Those of the digits' pixels fit as they are, and a `coarse`
    grid for p = ∞ makes any others fit.
    """

    @np.errstate(all="ignore")
    def __init__(self, points: Floats, queries: Floats, p: float, coarse: bool = False) -> None:
        low = np.minimum(points.min(axis=0), queries.min(axis=0))
        ranges = np.maximum(points.max(axis=0), queries.max(axis=0)) - low
        self._join: np.ufunc = np.add if p == 1 else np.maximum
        widest = self._join.reduceat(ranges, range(0, len(ranges), _GROUP)).max()
        step = float(max(ranges.max() / (127 if coarse else 32_000), widest / 65_000))
        self.exact = step <= 1 and are_whole(points, queries)
        self.usable = self.exact or 1e-290 < step < math.inf
        self._step = step = 1 if self.exact else step
        tiny = coarse or (self.exact and ranges.max() <= (255 // _SMALL_GROUP if p == 1 else 127))
        self._short = np.uint8 if tiny else np.uint16
        self._group = (_SMALL_GROUP if tiny else _GROUP) if p == 1 else len(ranges)
        self._totals = np.int32 if len(ranges) > self._group else self._short
        self._points, self._queries = (
            np.ascontiguousarray(np.rint((x - low) / step).astype(self._short).T)
            for x in (points, queries)
        )
        # Rounding both ends moves a gap by a step at most. A range that rounds to 0 loses less.
        error = self._join.reduce(np.where(ranges / step < 0.5, ranges / step, 1))
        self._slack = 0 if self.exact else np.floor(2 * error + 0.5)

    def table(self, lines: slice, columns: slice) -> Table:
        queries, points = self._queries[:, lines], self._points[:, columns]
        table = np.zeros((queries.shape[1], points.shape[1]), self._totals)
        fold_in = self._add_minima if self._join is np.add else self._keep_largest_gaps
        with np.errstate():  # which also restores the size of the buffer
            np.setbufsize(1024)  # NumPy copies lines that fit in it, which long ones do not repay
            for some in batches(len(table), points[0].nbytes, 4 * BATCH):
                fold_in(table[some], queries[:, some, None], points)
        if self._join is np.add:
            # |q − x| = q + x − 2·min(q, x), which takes a step less for each feature. Sums that
            # wrap around on the way come right at the end.
            table *= np.array(-2).astype(self._totals)
            table += queries.sum(axis=0, dtype=self._totals)[:, None]
            table += points.sum(axis=0, dtype=self._totals)
        return table

    def _add_minima(self, table: Table, queries: Table, points: Table) -> None:
        minima = np.empty(table.shape, self._short)
        for group in batches(len(points), 1, self._group):
            total = np.zeros(table.shape, self._short)
            for asked, known in zip(queries[group], points[group], strict=True):
                minima[:] = asked  # `np.minimum` is slow to broadcast
                total += np.minimum(known, minima, out=minima)
            table += total

    def _keep_largest_gaps(self, table: Table, queries: Table, points: Table) -> None:
        gaps = np.empty_like(table)
        signed = gaps.view(f"i{gaps.itemsize}")
        for asked, known in zip(queries, points, strict=True):
            np.subtract(known, asked, out=gaps)
            np.abs(signed, out=signed)
            np.maximum(table, gaps, out=table)

    def slack(self, asked: slice | Ints) -> Any:
        return self._slack

    def distances(self, entries: Table) -> Floats:
        return np.asarray(entries * np.float64(self._step))
