"""The powers and roots of the Lp distance, for numbers of any size.

As the formula is written, |gap|ᵖ soon leaves a float's range: 50000¹⁰⁰ overflows and 0.01⁴⁰⁰ is 0.
Measuring in units of the largest gap prevents that, but it rounds, and then equal distances may not
compare equal. So whole powers are multiplied out exactly while they can be, and only the sums that
went out of range are worked out again.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Floats

# Points given feature by feature: the first array holds every x₁, the second every x₂, …
type Columns = Sequence[Floats] | Floats
type Numbers = NDArray[Any]  # floats of 64 bits or of 32

# Far more than the relative rounding error of a distance. Code that skips work because of a bound
# loosens the bound by this much, so rounding can cost time but never change an answer.
SLACK = 1e-10


def can_multiply_out(p: float) -> bool:
    """Whether p is whole, and low enough for the powers to be in range more often than not."""
    return p.is_integer() and p <= 64


def gaps_between(a: Columns, b: Columns) -> Iterator[Floats]:
    """|aᵢ − bᵢ| for each feature. Subtracting comes first, so a large shared offset cancels."""
    return (np.abs(x - y) for x, y in zip(a, b, strict=True))


def whole_power(x: Numbers, p: int) -> Numbers:
    """|x|ᵖ by repeated squaring: exact for whole numbers, and faster than `**`. Overwrites x."""
    if p == 1:
        return np.abs(x, out=x)
    odd = np.abs(x) if p % 2 else None
    x *= x
    even = x if p < 4 else whole_power(x, p // 2)
    return even if odd is None else np.multiply(even, odd, out=even)


def power(x: Numbers, p: float) -> Numbers:
    """|x|ᵖ for any p. Overwrites x."""
    if p.is_integer():
        return whole_power(x, int(p))
    np.abs(x, out=x)
    if (2 * p).is_integer():  # a square root is ten times as fast as `**`
        root = np.sqrt(x)
        return np.multiply(whole_power(x, int(p)), root, out=root)
    return np.power(x, p, out=x)


def add_up(terms: Iterator[Numbers]) -> Numbers:
    """The sum, written over the first term if it fits: new memory costs more than adding does."""
    total = next(terms)
    for term in terms:
        total = np.add(total, term, out=total if total.shape == term.shape else None)
        del term  # so that the next can have its memory
    return total


def _root(total: Numbers, p: float) -> Numbers:
    """Overwrites `total`."""
    if p in (2, 3):
        return np.sqrt(total, out=total) if p == 2 else np.cbrt(total, out=total)
    return np.power(total, 1 / p, out=total)


def in_units_of_largest_gap(gaps: list[Numbers], p: float) -> Numbers:
    """largest · (1 + Σ (other / largest)ᵖ)^(1/p), in which no power can overflow, whatever p is."""
    # Sorted gaps are added in one order, so swapping features cannot change the rounding.
    if len(gaps) == 2:
        others, largest = [np.minimum(*gaps)], np.maximum(*gaps)
    else:
        *others, largest = np.sort(np.broadcast_arrays(*gaps), axis=0)
    total = np.ones_like(largest)
    for gap in others:
        total += np.power(np.fmin(gap / largest, 1), p)  # fmin reads 0/0 as 1
    return np.asarray(largest * _root(total, p))


def root_of_sum(total: Floats, a: Columns, b: Columns, p: float) -> Floats:
    """The distances whose sums of powers are `total`, which is overwritten.

    A float holds whole numbers exactly only below 2⁵³, and loses digits when close to 0.
    """
    if not total.size or (total.min() >= 1e-290 and total.max() < 2.0**53):
        return _root(total, p)
    unsafe = np.unravel_index(np.flatnonzero((total < 1e-290) | (total >= 2.0**53)), total.shape)
    starts, ends = ([np.broadcast_to(x, total.shape)[unsafe] for x in side] for side in (a, b))
    gaps = list(gaps_between(starts, ends))
    if not any(gap.any() for gap in gaps):  # the usual cause: a point's distance to itself
        return _root(total, p)
    mended = _at_extremes(gaps, total[unsafe], p)
    result = _root(total, p)
    result[unsafe] = mended
    return result


def _at_extremes(gaps: list[Floats], total: Floats, p: float) -> Floats:
    """Distances whose sum of whole powers, `total`, was rounded, overflowed or underflowed."""
    result = in_units_of_largest_gap(gaps, p)
    whole = (total >= 2.0**53) & (total < 2.0**104)
    for gap in gaps:
        whole &= (gap == np.floor(gap)) & (gap < 2.0**63)
    # The float knows the sum's high bits, and integers that wrap around know its low 64 bits.
    # Below 2¹⁰⁴ the two overlap by enough to be put together.
    low = reduce(np.add, (gap[whole].astype(np.uint64) ** int(p) for gap in gaps))
    high = np.round((total[whole] - low) / 2.0**64)
    result[whole] = _root(high * 2.0**64 + low, p)
    return result


def rounding_error(query: Floats, length: float) -> float:
    """How far apart two distances of about this length from the query may be, if equal on paper."""
    return float(1e-15 * len(query) * min(max(np.abs(query).max(), length), 1e308))
