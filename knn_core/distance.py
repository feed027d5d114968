"""The Lp distance (Li Hang, section 3.2.2):

    Lp(a, b) = (|a₁ − b₁|ᵖ + |a₂ − b₂|ᵖ + … + |aₙ − bₙ|ᵖ) ^ (1/p)

p = 1 is the Manhattan distance, p = 2 the Euclidean, and as p grows only the largest gap counts.
"""

import math
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats
from knn_core.search import powers
from knn_core.search.powers import Columns


def minkowski(a: ArrayLike, b: ArrayLike, p: float = 2) -> Floats:
    """The Lp distance from a to b, for any real p ≥ 1 or `math.inf`.

    Features lie along the last axis and the other axes broadcast, so
    `minkowski(Q[:, None], X)` is the (len(Q), len(X)) table of all distances.
    """
    first, second = checks.as_pairs(a, b)
    # The spare axis keeps a single pair of points an array, and is taken off again.
    columns = [np.moveaxis(points, -1, 0)[..., None] for points in (first, second)]
    return distance(columns[0], columns[1], checks.check_p(p))[..., 0][()]


@np.errstate(all="ignore")
def distance(a: Columns, b: Columns, p: float) -> Floats:
    """`minkowski` for checked input given feature by feature. Every search measures with this."""
    if p == math.inf:
        return reduce(np.maximum, powers.gaps_between(a, b))
    if not powers.can_multiply_out(p):
        return powers.in_units_of_largest_gap(list(powers.gaps_between(a, b)), p)
    total = powers.add_up(powers.whole_power(x - y, int(p)) for x, y in zip(a, b, strict=True))
    return powers.root_of_sum(total, a, b, p)


@np.errstate(all="ignore")
def feature_shares(a: Floats, b: Floats, p: float) -> Floats:
    """Each feature's part of the sum |a₁ − b₁|ᵖ + …, as a fraction. All are 0 where a equals b."""
    gaps = np.abs(a - b)
    parts = (gaps / gaps.max(axis=-1, keepdims=True)) ** p  # for p = ∞, the largest gaps alone
    return np.asarray(np.nan_to_num(parts / parts.sum(axis=-1, keepdims=True)))


def unit_ball(p: float, corners: int = 256) -> Floats:
    """(corners, 2) points around the origin, each at Lp distance 1 (Li Hang, figure 3.2)."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(directions / minkowski(directions, [0, 0], p)[:, None])
