"""Putting points in order of distance, without working the distances out.

The root is the dearest step of an Lp distance, and it changes no order: the point with the smaller
sum |a₁ − b₁|ᵖ + |a₂ − b₂|ᵖ + … is the nearer. So the searches compare these sums.
"""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.distance import distance
from knn_core.search import powers, top_k
from knn_core.search.powers import SLACK, Columns

_HIGHEST_POWER = 8  # higher ones would often overflow
_FEW_FEATURES = 8  # beside more, the root is a small part of the work
_TINY = 1e-300  # what underflow may have taken from a sum


class Ranking:
    """Compares the sums where that pays, and the distances themselves elsewhere."""

    def __init__(self, p: float, features: int) -> None:
        self.p = p
        self._skips_root = p <= _HIGHEST_POWER and features <= _FEW_FEATURES
        self._exponent = p if self._skips_root else 1

    @np.errstate(all="ignore")
    def sums(self, a: Columns, b: Columns) -> Floats:
        if not self._skips_root:
            return distance(a, b, self.p)
        return powers.add_up(powers.power(x - y, self.p) for x, y in zip(a, b, strict=True))

    def nearest(self, queries: Columns, points: Columns, rows: Ints, k: int) -> Ints:
        """The k nearest of the points, whose `rows` lie along the last axis, for each query."""
        sums = self.sums(queries, points)

        def exact(lines: top_k.Lines) -> Floats:
            a, b = ([np.broadcast_to(x, sums.shape)[lines] for x in xs] for xs in (queries, points))
            return distance(a, b, self.p)

        return top_k.nearest_rows(sums, rows, k, exact if self._skips_root else None)

    @np.errstate(over="ignore")
    def radii(self, sums: Floats, k: int, reach: Floats) -> Floats:
        """A little more than each line's dₖ + 2·reach. May reorder the lines."""
        kth = (top_k.kth_smallest(sums, k) + _TINY) ** (1 / self._exponent)
        return np.asarray((kth + 2 * reach) * (1 + SLACK))

    @np.errstate(over="ignore")
    def sums_at(self, radii: Floats) -> Floats:
        return np.asarray(radii**self._exponent)
