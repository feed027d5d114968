import itertools
import math
from decimal import Decimal

import numpy as np
import pytest
from oracles import PS
from scipy.spatial.distance import cdist

from knn_core import minkowski, unit_ball


@pytest.mark.parametrize("p", [1, 1.01, 1.5, 2, 2.409, 3, 4, 9, 30, math.inf])
@pytest.mark.parametrize("features", [1, 2, 3, 12])
def test_agrees_with_scipy(p, features):
    a, b = np.random.default_rng(features).normal(size=(2, 30, features))
    expected = cdist(a, b, "chebyshev") if p == math.inf else cdist(a, b, "minkowski", p=p)
    np.testing.assert_allclose(minkowski(a[:, None], b, p), expected, rtol=1e-13)


def test_li_hang_example_3_1():
    assert [minkowski([1, 1], [5, 1], p) for p in PS] == pytest.approx([4] * len(PS), rel=1e-15)
    assert [round(minkowski([1, 1], [4, 4], p), 2) for p in (1, 2, 3, 4)] == [6, 4.24, 3.78, 3.57]
    assert minkowski([1, 1], [4, 4], 2.409) > 4 > minkowski([1, 1], [4, 4], 2.410)


def test_gaps_are_squared_not_coordinates():
    assert minkowski([1, 1], [-1, -1]) == math.sqrt(8)


def test_one_pair_gives_a_plain_number():
    assert isinstance(minkowski([0, 0], [3, 4]), float)


@pytest.mark.parametrize("p", [1, 2, 2.5, 3, 20, 64, 100, 400, 5000])
@pytest.mark.parametrize("scale", [1e-300, 1e-160, 1e-3, 1, 1e5, 1e160, 1e300])
def test_no_scale_overflows_or_underflows(p, scale):
    for gaps in np.random.default_rng(0).uniform(0.5, 2, size=(4, 3)) * scale:
        exact = sum(Decimal(gap / scale) ** Decimal(p) for gap in gaps) ** (1 / Decimal(p))
        assert minkowski(gaps, [0, 0, 0], p) / scale == pytest.approx(float(exact), rel=1e-12)


@pytest.mark.parametrize("p", PS)
def test_the_ends_of_the_float_range(p):
    assert minkowski([1e308, 5], [1e308, 5], p) == 0
    assert minkowski([5e-324, 0], [0, 0], p) == 5e-324
    assert minkowski([1e308, 1e308], [-1e308, -1e308], p) == math.inf


@pytest.mark.parametrize(
    ("p", "a", "b"),
    [
        (2, (3, 4), (5, 0)),
        (2, (1, 7), (5, 5)),
        (3, (1, 12), (9, 10)),
        (3, (3, 4, 5), (6, 0, 0)),
        (4, (59, 158), (133, 134)),
        (5, (27, 84, 110, 133), (144, 0, 0, 0)),
    ],
)
def test_equal_whole_number_distances_compare_equal(p, a, b):
    assert sum(x**p for x in a) == sum(x**p for x in b)
    largest = int((2**100 / sum(x**p for x in a)) ** (1 / p))
    factors = np.unique(np.geomspace(1, largest, 300).round())[:, None]
    origin = np.zeros(len(a))
    assert (minkowski(factors * a, origin, p) == minkowski(factors * b, origin, p)).all()


@pytest.mark.parametrize("p", [2, 3, 11, 40, 64, 65, 300])
def test_swapping_whole_number_features_changes_nothing(p):
    for gaps in np.random.default_rng(p).integers(0, 1000, (20, 4)):
        assert len(set(minkowski(list(itertools.permutations(gaps)), np.zeros(4), p))) == 1


def test_small_integer_types_do_not_wrap_around():
    assert minkowski(np.uint8([0, 0]), np.uint8([200, 150])) == 250


@pytest.mark.parametrize("p", PS)
def test_the_triangle_inequality_holds(p):
    a, b, c = np.random.default_rng(1).normal(size=(3, 500, 3))
    assert (minkowski(a, c, p) <= (minkowski(a, b, p) + minkowski(b, c, p)) * (1 + 1e-14)).all()


@pytest.mark.parametrize("p", PS)
def test_the_unit_ball_has_the_known_area(p):
    x, y = unit_ball(p).T
    area = (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2
    assert area == pytest.approx(4 * math.gamma(1 + 1 / p) ** 2 / math.gamma(1 + 2 / p), rel=1e-3)
