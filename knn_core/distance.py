"""The Lp distance (Li Hang, section 3.2.2):

    Lp(a, b) = (|a₁ − b₁|ᵖ + |a₂ − b₂|ᵖ + … + |aₙ − bₙ|ᵖ) ^ (1/p)

p = 1 is the Manhattan distance, p = 2 the Euclidean, and as p grows only the largest gap counts.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from knn_core.arrays import Floats
from knn_core.checks import as_numbers, check_p

# Points given feature by feature: the first array holds every x₁, the second every x₂, …
Columns = Sequence[Floats] | Floats

# Far more than the relative rounding error of a distance. Code that skips work because of a bound
# loosens the bound by this much, so rounding can cost time but never change an answer.
SLACK = 1e-10


def minkowski(a: ArrayLike, b: ArrayLike, p: float = 2) -> Floats:
    """The Lp distance from a to b, for any real p ≥ 1 or `math.inf`.

    Features lie along the last axis and the other axes broadcast, so
    `minkowski(Q[:, None], X)` is the (len(Q), len(X)) table of all distances.
    """
    first, second = np.atleast_1d(as_numbers("a", a), as_numbers("b", b))
    mismatch = ValueError(
        f"a has shape {first.shape} and b has shape {second.shape}. Give both the same features "
        "on the last axis; for every pair of points, pass a[:, None] and b."
    )
    if not first.shape[-1] == second.shape[-1] > 0:
        raise mismatch
    try:
        np.broadcast_shapes(first.shape, second.shape)
    except ValueError:
        raise mismatch from None
    # The spare axis keeps a single pair of points an array, and is taken off again.
    columns = [np.moveaxis(points, -1, 0)[..., None] for points in (first, second)]
    return distance(columns[0], columns[1], check_p(p))[..., 0][()]


def distance(a: Columns, b: Columns, p: float) -> Floats:
    """`minkowski` for checked input given feature by feature. Every search measures with this."""
    with np.errstate(all="ignore"):
        if p == math.inf:
            return reduce(np.maximum, _gaps(a, b))
        if not p.is_integer() or p > 64:  # so high a power would nearly always be out of range
            return _in_units_of_largest_gap(list(_gaps(a, b)), p)
        # Multiplying and adding whole numbers is exact, so equal distances come out equal.
        total = reduce(np.add, (whole_power(x - y, int(p)) for x, y in zip(a, b, strict=True)))
        return _mend_extremes(_root(total, p), total, a, b, p)


def unit_ball(p: float, corners: int = 256) -> Floats:
    """(corners, 2) points around the origin, each at Lp distance 1 (Li Hang, figure 3.2)."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(directions / minkowski(directions, [0, 0], p)[:, None])


def _gaps(a: Columns, b: Columns) -> Iterator[Floats]:
    """|aᵢ − bᵢ| for each feature. Subtracting comes first, so a large shared offset cancels."""
    return (np.abs(x - y) for x, y in zip(a, b, strict=True))


def whole_power(x: Floats, p: int) -> Floats:
    """|x|ᵖ by repeated squaring: exact for whole numbers, and faster than `**`. Overwrites x."""
    if p == 1:
        return np.abs(x, out=x)
    odd = np.abs(x) if p % 2 else None
    x *= x
    even = x if p < 4 else whole_power(x, p // 2)
    return even if odd is None else np.multiply(even, odd, out=even)


def _root(total: Floats, p: float) -> Floats:
    return np.cbrt(total) if p == 3 else np.sqrt(total) if p == 2 else np.power(total, 1 / p)


def _in_units_of_largest_gap(gaps: list[Floats], p: float) -> Floats:
    """largest · (1 + Σ (other / largest)ᵖ)^(1/p), in which no power can overflow, whatever p is."""
    # Sorted gaps are added in one order, so swapping features cannot change the rounding.
    if len(gaps) == 2:
        others, largest = [np.minimum(*gaps)], np.maximum(*gaps)
    else:
        *others, largest = np.sort(np.broadcast_arrays(*gaps), axis=0)
    total = np.ones_like(largest)
    for gap in others:
        total += np.power(np.fmin(gap / largest, 1), p)  # fmin reads 0/0 as 1
    return largest * _root(total, p)


def _mend_extremes(result: Floats, total: Floats, a: Columns, b: Columns, p: float) -> Floats:
    """A float holds whole numbers exactly only below 2⁵³, and loses digits when close to 0."""
    if total.size and (total.min() < 1e-290 or total.max() >= 2.0**53):
        unsafe = (total < 1e-290) | (total >= 2.0**53)
        gaps = [np.broadcast_to(gap, total.shape)[unsafe] for gap in _gaps(a, b)]
        result[unsafe] = _at_extremes(gaps, total[unsafe], p)
    return result


def _at_extremes(gaps: list[Floats], total: Floats, p: float) -> Floats:
    """Distances whose sum of whole powers, `total`, was rounded, overflowed or underflowed."""
    result = _in_units_of_largest_gap(gaps, p)
    whole = (total >= 2.0**53) & (total < 2.0**104)
    for gap in gaps:
        whole &= (gap == np.floor(gap)) & (gap < 2.0**63)
    # The float knows the sum's high bits, and integers that wrap around know its low 64 bits.
    # Below 2¹⁰⁴ the two overlap by enough to be put together.
    low = reduce(np.add, (gap[whole].astype(np.uint64) ** int(p) for gap in gaps))
    high = np.round((total[whole] - low) / 2.0**64)
    result[whole] = _root(high * 2.0**64 + low, p)
    return result
