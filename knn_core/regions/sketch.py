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
        self._middle, self._p = (low + high) / 2, p
        from_middle = np.maximum(*(np.abs(points[:, axis] - self._middle[axis]) for axis in (0, 1)))
        self._unit = float((high - low).max() / 2 + np.partition(from_middle, k - 1)[k - 1])
        # Near the ends of a float's range, even the true distances do not keep their order.
        self._usable = 1e-290 < self._unit < 1e290 and np.abs(self._middle).max() < 1e290
        if not self._usable:
            self._middle, self._unit = np.zeros(2), math.inf
        # The last column is for padding, which lies farther away than any point.
        self._columns = np.full((2, len(points) + 1), 2 * _FAR, np.float32)
        for axis, column in enumerate(self._columns):
            column[:-1] = self._scaled(points[:, axis], axis)

    def drift(self, radius: float) -> float:
        """How far a rough distance can be from the true one of any place within this radius."""
        return radius / self._unit + _ERROR if self._usable else math.inf

    @np.errstate(all="ignore")
    def distances(self, xs: Floats, ys: Floats, rows: Ints) -> Rough:
        """From the places (xs, ys) to the points in `rows`. All three broadcast."""
        p, places = self._p, [self._scaled(xs, 0), self._scaled(ys, 1)]
        gaps = [column[rows] - place for column, place in zip(self._columns, places, strict=True)]
        if p == math.inf:
            return np.asarray(np.maximum(np.abs(gaps[0]), np.abs(gaps[1])))
        if p > _HIGHEST_POWER:
            return powers.in_units_of_largest_gap([np.abs(gap) for gap in gaps], p)
        total = powers.add_up(powers.power(gap, p) for gap in gaps)
        if p in (1, 2):
            return total if p == 1 else np.sqrt(total, out=total)
        np.log(total, out=total)  # a logarithm and back takes half as long as a root
        total /= p
        return np.exp(total, out=total)

    def _scaled(self, values: Floats, axis: int) -> Rough:
        scaled: Floats = (values - self._middle[axis]) / self._unit
        return scaled.clip(-_FAR, _FAR).astype(np.float32)
