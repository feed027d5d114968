"""The scan and the kd-tree find the same, right neighbours."""

import math
import tracemalloc

import numpy as np
import pytest
from oracles import KINDS, PS, awkward_points, exact_neighbors
from scipy.spatial import cKDTree

from knn_core import KDTree, KNNClassifier, minkowski
from knn_core.distance import unit_ball
from knn_core.search.estimates import OnAGrid
from knn_core.search.measuring import measure
from knn_core.search.query_groups import search_in_groups
from knn_core.search.sieve import sieve
from knn_core.search.top_k import kth_and_next

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]


def neighbors(X, Q, k, p=2, algorithm="scan"):
    return KNNClassifier(k, p, algorithm=algorithm).fit(X, np.zeros(len(X))).kneighbors(Q)


def outline(node):
    return node and (BOOK[node.index], outline(node.left), outline(node.right))


@pytest.fixture(params=["scan", "kdtree", "textbook tree"])
def search(request):
    if request.param == "textbook tree":
        return lambda X, Q, k, p=2: KDTree(X, leaf_size=1).query(Q, k, p)
    return lambda X, Q, k, p=2: neighbors(X, Q, k, p, request.param)


@pytest.mark.parametrize("p", [1, 2, 3.5, math.inf])
@pytest.mark.parametrize("features", [1, 2, 5, 20])
def test_agrees_with_scipy(search, p, features):
    X, Q = np.split(np.random.default_rng(0).normal(size=(700, features)), [600])
    distances, rows = search(X, Q, 7, p)
    expected_distances, expected_rows = cKDTree(X).query(Q, 7, p=p)
    np.testing.assert_array_equal(rows, expected_rows)
    np.testing.assert_allclose(distances, expected_distances, rtol=1e-13)


@pytest.mark.parametrize("p", [1, 2, 3, 5, math.inf])
@pytest.mark.parametrize("k", [1, 4, 30])
def test_equal_distances_go_to_the_lower_row(search, p, k):
    X, Q = np.split(awkward_points("whole", np.random.default_rng(k), 230, 3), [200])
    assert search(X, Q, k, p)[1].tolist() == [exact_neighbors(X, q, k, p) for q in Q]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", PS)
def test_tree_and_scan_equal_a_full_sort(kind, p):
    rng = np.random.default_rng([KINDS.index(kind), PS.index(p)])
    for _ in range(12):
        n, features = (
            int(rng.choice([1, 2, 3, 7, 16, 33, 300, 1031])),
            int(rng.choice([1, 2, 3, 9])),
        )
        X, Q = np.split(awkward_points(kind, rng, n + 20, features), [n])
        k = int(rng.choice([1, 2, 5, 84, n, n + 3]))
        table = minkowski(Q[:, None], X, p)
        expected = np.argsort(table, axis=1, kind="stable")[:, :k]
        tree = KDTree(X, leaf_size=int(rng.choice([1, 2, 5, 16])))
        for distances, rows in (tree.query(Q, k, p), neighbors(X, Q, k, p)):
            np.testing.assert_array_equal(rows, expected)
            np.testing.assert_array_equal(distances, np.take_along_axis(table, expected, axis=1))


@pytest.mark.parametrize(
    ("X", "query", "p", "row", "expected"),
    [
        pytest.param([(50000, 0), (30000, 30000)], (0, 0), 100, 1, 30208.7, id="overflow"),
        pytest.param([(0, 0.02), (0, 0.01)], (0, 0), 400, 1, 0.01, id="underflow"),
        pytest.param([(1.7e9 + 3,), (1.7e9 + 1,)], (1.7e9,), 2, 1, 1, id="large offset"),
        pytest.param([(4, 0), (5, 9), (6, 5)], (4.9, 5), 2, 2, 1.1, id="backtracking"),
        pytest.param([(4, 0), (5, 9)], (6, 0), 2, 0, 2, id="empty near child"),
        pytest.param(BOOK, (3, 4.5), 2, 0, 1.8028, id="Li Hang exercise 3.2"),
    ],
)
def test_known_nearest(search, X, query, p, row, expected):
    distances, rows = search(X, [query], 1, p)
    assert rows.tolist() == [[row]]
    assert distances[0, 0] == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("copies", [1, 50, 1000])
@pytest.mark.parametrize("features", [2, 4])
def test_no_queries_give_empty_answers(search, copies, features):
    distances, rows = search(np.tile(BOOK, (copies, features // 2)), np.empty((0, features)), 3)
    assert distances.shape == rows.shape == (0, 3)


def test_li_hang_example_3_2_builds_the_books_tree():
    assert outline(KDTree(BOOK, leaf_size=1).root) == (
        (7, 2),
        ((5, 4), ((2, 3), None, None), ((4, 7), None, None)),
        ((9, 6), ((8, 1), None, None), None),
    )


def test_the_books_cells_are_those_of_figure_3_3():
    cells = KDTree(BOOK, leaf_size=1).cells([0, 0], [10, 10])
    assert {BOOK[node.index]: (*low, *high) for node, low, high in cells} == {
        (7, 2): (0, 0, 10, 10),
        (5, 4): (0, 0, 7, 10),
        (9, 6): (7, 0, 10, 10),
        (2, 3): (0, 0, 7, 4),
        (4, 7): (0, 4, 7, 10),
        (8, 1): (7, 0, 10, 6),
    }


def test_cells_outside_the_box_or_too_deep_are_left_out():
    cells = KDTree(BOOK, leaf_size=1).cells([0, 0], [6, 3], levels=2)
    assert [(BOOK[node.index], *high) for node, _, high in cells] == [
        ((7, 2), 6, 3),
        ((5, 4), 6, 3),
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_every_node_is_the_upper_median_of_its_subtree(kind):
    X = awkward_points(kind, np.random.default_rng(3), 150, 3)
    nodes = [node for node, _, _ in KDTree(X, leaf_size=1).cells([-99] * 3, [99] * 3)]
    assert sorted(node.index for node in nodes) == list(range(150))
    for node in nodes:
        ordered = sorted(node.rows, key=lambda row: (X[row, node.depth % 3], row))
        assert node.index == ordered[len(ordered) // 2]
        assert set(node.left.rows if node.left else []) == set(ordered[: len(ordered) // 2])


def test_copies_of_one_point_make_a_balanced_tree():
    tree = KDTree(np.ones((2000, 2)), leaf_size=1)
    assert tree.height == 11
    assert tree.query([[1, 1]], k=2000)[1].tolist() == [list(range(2000))]


@pytest.mark.parametrize("algorithm", ["scan", "kdtree"])
@pytest.mark.parametrize(("kind", "k"), [("gaussian", 5), ("identical", 5), ("gaussian", 3000)])
def test_memory_does_not_grow_with_queries_times_points(algorithm, kind, k):
    X = awkward_points(kind, np.random.default_rng(0), 5000)
    model = KNNClassifier(k, algorithm=algorithm).fit(X, np.arange(5000) % 2)
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 5000 * 8 / 2


@pytest.mark.parametrize("p", [1, 2, 2.5, math.inf])
@pytest.mark.parametrize("kind", ["scattered", "whole", "copies", "last bits", "huge"])
def test_crowds_of_queries_get_the_scans_answer(kind, p):
    rng = np.random.default_rng(0)
    X, Q = np.split(rng.normal(size=(1900, 2)), [300])
    if kind == "whole":
        X, Q = np.round(3 * X), np.round(3 * Q)
    elif kind == "copies":
        X = X[rng.integers(3, size=300)]
    elif kind == "last bits":
        X = 1 + rng.integers(50, size=(300, 2)) * 2.0**-52
    elif kind == "huge":
        X, Q = X * 1e306, Q * 1e306
    for k in (1, 9, 300):
        table = minkowski(Q[:, None], X, p)
        expected = np.argsort(table, axis=1, kind="stable")[:, :k]
        tree = KDTree(X)
        distances, rows = tree.query(Q, k, p)
        np.testing.assert_array_equal(rows, expected)
        np.testing.assert_array_equal(distances, np.take_along_axis(table, expected, axis=1))
        for size in (2, 7, 20):
            found = search_in_groups(tree._leaves, Q, k, float(p), size)
            np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (1, 1.7e9), (1e-160, 0), (1e-305, 0), (1e153, 0), (1e306, 0)]
)
@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_the_sieve_never_rules_a_neighbour_out(kind, scale, offset, p):
    rng = np.random.default_rng(KINDS.index(kind))
    for features, k, outlier in [(3, 1, 1), (5, 9, 1), (40, 30, 1), (70, 2, 1), (4, 3, 1e-9)]:
        points = awkward_points(kind, rng, 740, features)
        points[1:] *= outlier
        X, Q = np.split(points * scale + offset, [700])
        table = minkowski(Q[:, None], X, p)
        expected = np.argsort(table, axis=1, kind="stable")[:, :k]
        np.testing.assert_array_equal(sieve(X, Q, k, float(p)), expected)
        distances = measure(X, Q, expected, float(p))
        np.testing.assert_array_equal(distances, np.take_along_axis(table, expected, axis=1))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (0.1, 0), (0.3, 1.7e9), (1e-160, 0), (1e153, 0), (1e306, 0)]
)
def test_rough_distances_still_give_the_exact_order(kind, scale, offset):
    rng = np.random.default_rng(KINDS.index(kind))
    for features, k in [(3, 60), (20, 30), (40, 300)]:
        points = awkward_points(kind, rng, 330, features)
        points[:20] = points[-20:]
        X, Q = np.split(points * scale + offset, [300])
        expected = np.argsort(minkowski(Q[:, None], X), axis=1, kind="stable")[:, :k]
        np.testing.assert_array_equal(sieve(X, Q, k, 2.0), expected)


@pytest.mark.parametrize("p", [1.0, 2.0, math.inf])
@pytest.mark.parametrize("top", [1, 17, 18, 127, 128, 1000, 2000, 5000, 31_999, 10**6])
def test_the_sieve_is_exact_on_whole_numbers_on_each_side_of_its_limits(p, top):
    rng = np.random.default_rng(top)
    for features, k in [(3, 1), (64, 5), (130, 20), (30, 300)]:
        X, Q = np.split(
            rng.integers(0, 2, (330, features)) * rng.integers(top // 2, top + 1, (330, 1)), [300]
        )
        table = minkowski(Q[:, None], X, p)
        expected = np.argsort(table, axis=1, kind="stable")[:, :k]
        np.testing.assert_array_equal(sieve(X + 0.0, Q + 0.0, k, p), expected)
        distances = measure(X + 0.0, Q + 0.0, expected, p)
        np.testing.assert_array_equal(distances, np.take_along_axis(table, expected, axis=1))


@pytest.mark.parametrize("width", [1, 2, 32, 33, 256, 257, 900])
def test_each_lines_kth_distance_and_the_next_are_those_of_a_full_sort(width):
    rng = np.random.default_rng(width)
    table = rng.choice([0, np.inf, *rng.random(width)], (40, width))
    ranked = np.sort(np.column_stack([table, np.full(40, np.inf)]))
    for ks in (rng.integers(1, width + 1, 40), np.full(40, width), np.full(40, 1)):
        expected = ranked[range(40), ks - 1], ranked[range(40), ks]
        np.testing.assert_array_equal(kth_and_next(table, ks), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.1, 1e6), (1e153, 0)])
def test_a_mirrored_table_gives_the_points_their_own_neighbours(kind, p, scale, offset):
    rng = np.random.default_rng(KINDS.index(kind))
    for n, features, k in [(333, 20, 40), (130, 260, 3), (200, 16, 200)]:
        X = awkward_points(kind, rng, n, features) * scale + offset
        expected = np.argsort(minkowski(X[:, None], X, p), axis=1, kind="stable")[:, :k]
        np.testing.assert_array_equal(sieve(X, X.copy(), k, float(p)), expected)


@pytest.mark.parametrize("p", [1, 1.5, 2, 2.2, 3, 5, 8])
@pytest.mark.parametrize("scale", [1, 1e-40, 1e-160, 1e40, 1e160, 2.0**53])
def test_skipping_the_root_changes_no_order(search, p, scale):
    # Points on one circle: rounding alone ranks them, and a root makes unequal sums equal.
    X = np.vstack([unit_ball(p, 200), 3 * unit_ball(p, 100)]) * scale
    Q = np.array([(0, 0), (1e-15, 0), (0.3, 0.3)]) * scale
    for k in (1, 7, 250):
        expected = np.argsort(minkowski(Q[:, None], X, p), axis=1, kind="stable")[:, :k]
        np.testing.assert_array_equal(search(X, Q, k, p)[1], expected)


def test_features_narrower_than_a_step_of_the_grid_hide_no_neighbour():
    # The first feature makes a step 1. In the others, 0.49 and 0.51 round to different steps.
    X = np.zeros((100, 41))
    X[2:, 0], X[1] = 32_000, [18] + [0.51] * 40
    Q = np.tile([0] + [0.49] * 40, (4, 1))
    assert minkowski(Q[0], X, 1).argmin() == 1
    assert sieve(X, Q, 1, 1.0).ravel().tolist() == [1] * 4


@pytest.mark.parametrize(("p", "coarse"), [(1.0, False), (math.inf, False), (math.inf, True)])
@pytest.mark.parametrize("narrow", [0.3, 0.51, 0.99, 1.6, 900])
def test_no_entry_of_a_grid_is_off_by_more_than_half_its_slack(p, coarse, narrow):
    rng = np.random.default_rng(0)
    X = rng.choice([0, 0.49, narrow], (90, 41))
    X[0], X[1], X[2] = 0, 0.49, narrow
    X[:, 0] = np.linspace(0, 127.0001 if coarse else 32_000, 90)
    grid = OnAGrid(X, X, p, coarse)
    off = grid.distances(grid.table(slice(None), slice(None))) - minkowski(X[:, None], X, p)
    assert np.abs(off).max() <= grid.distances(grid.slack(slice(None)) + 0.5) / 2
