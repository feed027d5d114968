"""Rough distances from places on the grid to the points, and how far off they can be.

A proof leaves a margin anyway, so it can do with 32-bit numbers, which are several times as fast.
They have few digits, so the plane is first moved and scaled: the grid gets its middle at 0, and no
pixel's k-th neighbour is farther from it than 2.
"""

import math

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Floats, Ints
from knn_core.search import powers

type Rough = NDArray[np.float32]

_FAR = 100.0  # a point beyond this is nobody's neighbour, and it does not matter just where it is
_HIGHEST_POWER = 5  # beyond it, the powers of small gaps are lost in 32 bits
_ERROR = 1e-5  # more than rounding can add up to, in any distance that matters


class Sketch:
    @np.errstate(all="ignore")
    def __init__(self, xs: Floats, ys: Floats, points: Floats, k: int, p: float) -> None:
        low, high = np.array([(axis.min(), axis.max()) for axis in (xs, ys)]).T
        middle, self._p = (low + high) / 2, p
        from_middle = np.maximum(*(np.abs(points[:, axis] - middle[axis]) for axis in (0, 1)))
        unit = float((high - low).max() / 2 + np.partition(from_middle, k - 1)[k - 1])
        # Near the ends of a float's range, even the true distances do not keep their order.
        if not (1e-290 < unit < 1e290 and np.abs(middle).max() < 1e290):
            middle, unit = np.zeros(2), math.inf  # all shrinks to one place, which proves nothing
        self.points = ((points.T - middle[:, None]) / unit).clip(-_FAR, _FAR).T
        self._axes = (xs - middle[0]) / unit, (ys - middle[1]) / unit
        # The last column is for padding, which lies farther away than any point.
        self._columns = np.full((2, len(points) + 1), 2 * _FAR, np.float32)
        self._columns[:, :-1] = self.points.T

    def centres(self, size: int) -> tuple[Rough, Rough, float]:
        """The centres of cells along x and y, and their drift.

        That is the most by which a centre's rough distance differs from a pixel's true one.
        """
        centres, reaches = [], np.empty((2, 1), np.float32)
        for axis, reach in zip(self._axes, reaches, strict=True):
            firsts = np.arange(0, len(axis), size)
            low, high = np.minimum.reduceat(axis, firsts), np.maximum.reduceat(axis, firsts)
            centres.append(((low + high) / 2).astype(np.float32))
            reach[0] = (high - low).max() / 2
        radius = float(self._lengths(list(reaches))[0])
        return centres[0], centres[1], radius + (1 + radius) * _ERROR

    def distances(self, xs: Rough, ys: Rough, rows: Ints) -> Rough:
        """From the places (xs, ys) to the points in `rows`. All three broadcast."""
        return self._lengths([self._columns[0][rows] - xs, self._columns[1][rows] - ys])

    @np.errstate(all="ignore")
    def _lengths(self, gaps: list[Rough]) -> Rough:
        if (p := self._p) == math.inf:
            return np.asarray(np.maximum(np.abs(gaps[0]), np.abs(gaps[1])))
        if p > _HIGHEST_POWER:
            return powers.in_units_of_largest_gap([np.abs(gap) for gap in gaps], p)
        total = powers.add_up(powers.power(gap, p) for gap in gaps)
        if p in (1, 2):
            return total if p == 1 else np.sqrt(total, out=total)
        np.log(total, out=total)  # a logarithm and back takes half as long as a root
        total /= p
        return np.exp(total, out=total)
