"""Rough distances from some queries to every point, in short numbers that NumPy works on quickly.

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

    def table(self, batch: slice) -> Table:
        """Numbers that rank a query's points as the distances do, except within its slack."""

    def slack(self, asked: slice | Ints) -> Any:
        """How far apart two entries in a query's line may be, and yet in the wrong order."""

    def distances(self, asked: Ints, entries: Table) -> Floats:
        """What some entries of the table stand for."""


def _are_whole(*arrays: Floats) -> bool:
    """The first row usually settles it."""
    return all((np.rint(part) == part).all() for each in arrays for part in (each[:1], each))


class ByProduct:
    """For p = 2: |q − x|² = |q|² − 2 q·x + |x|².

    The first term is the same for all of a query's points, and one matrix product gives the other
    two for all pairs.
    """

    usable = True

    @np.errstate(all="ignore")
    def __init__(self, points: Floats, queries: Floats, kind: type[np.floating[Any]]) -> None:
        whole, features = _are_whole(points, queries), points.shape[1]
        centre = points.mean(axis=0)  # a shared offset would only add to the rounding
        centre = np.rint(centre) if whole else centre
        self._terms, self._queries = (
            np.ones((len(x), features + 1), kind) for x in (points, queries)
        )
        sizes = []
        for given, short in ((points, self._terms), (queries, self._queries)):
            np.subtract(given, centre, out=short[:, :-1], casting="same_kind")
            sizes.append(np.einsum("ij,ij->i", short[:, :-1], short[:, :-1]))
        self._terms[:, -1], self._own = sizes[0] / -2, sizes[1].astype(np.float64)
        self._queries *= -2

        limits, size = np.finfo(kind), self._own + float(sizes[0].max())
        self.exact = whole and bool(size.max() < min(0.25 / limits.eps, 2**29))
        # Each term adds a rounding error to each side of a comparison, here and in measuring.
        rounding = float(limits.eps) + 2 * math.ulp(1)
        slack = 4 * (features + 4) * (rounding * size + float(limits.tiny))
        self._slack = np.where(size < float(limits.max) / 8, slack, np.inf).astype(kind)

    @np.errstate(all="ignore")
    def table(self, batch: slice) -> Table:
        return np.asarray(self._queries[batch] @ self._terms.T)

    def slack(self, asked: slice | Ints) -> Any:
        return 0 if self.exact else self._slack[asked]

    @np.errstate(all="ignore")
    def distances(self, asked: Ints, entries: Table) -> Floats:
        return np.asarray(np.sqrt(np.maximum(entries + self._own[asked, None], 0)))


class OnAGrid:
    """For p = 1 and p = ∞: every feature is rounded to a step, so that a gap fits in 16 bits."""

    @np.errstate(all="ignore")
    def __init__(self, points: Floats, queries: Floats, p: float) -> None:
        low = np.minimum(points.min(axis=0), queries.min(axis=0))
        ranges = np.maximum(points.max(axis=0), queries.max(axis=0)) - low
        self._join: np.ufunc = np.add if p == 1 else np.maximum
        widest = self._join.reduceat(ranges, range(0, len(ranges), _GROUP)).max()
        step = float(max(ranges.max() / 32_000, widest / 65_000))
        self.exact = step <= 1 and _are_whole(points, queries)
        self.usable = self.exact or 1e-290 < step < math.inf
        step = 1 if self.exact else step
        # Gaps as small as those of the digits' pixels fit in 8 bits, which halves the work again.
        tiny = self.exact and ranges.max() <= (255 // _SMALL_GROUP if p == 1 else 127)
        short, self._sums = np.dtype(np.int8 if tiny else np.int16), np.uint8 if tiny else np.uint16
        self._group = _SMALL_GROUP if tiny and p == 1 else _GROUP
        self._totals = np.int32 if p == 1 and len(ranges) > self._group else self._sums
        self._points, self._queries = (
            np.ascontiguousarray(np.rint((x - low) / step).astype(short).T)
            for x in (points, queries)
        )
        # Rounding both ends moves a gap by a step at most, and never by more than its whole range.
        error = self._join.reduce(np.minimum(ranges / step, 1))
        self._slack = 0 if self.exact else np.ceil(2 * error + 1)

    def table(self, batch: slice) -> Table:
        queries, (features, n) = self._queries[:, batch], self._points.shape
        table = np.zeros((queries.shape[1], n), self._totals)
        for lines in batches(len(table), n * queries.itemsize, 2 * BATCH):
            for start in range(0, features, self._group):
                group = slice(start, start + self._group)
                self._join(table[lines], self._gaps(queries[group, lines], group), out=table[lines])
        return table

    def _gaps(self, queries: Table, group: slice) -> Table:
        """Joined over one group of features."""
        total = np.zeros((queries.shape[1], self._points.shape[1]), self._sums)
        gaps = np.empty(total.shape, queries.dtype)
        for asked, known in zip(queries[:, :, None], self._points[group], strict=True):
            np.abs(np.subtract(known, asked, out=gaps), out=gaps)
            self._join(total, gaps.view(self._sums), out=total)
        return total

    def slack(self, asked: slice | Ints) -> Any:
        return self._slack

    def distances(self, asked: Ints, entries: Table) -> Floats:
        return entries.astype(np.float64)  # it is only asked when exact, so a step is 1
