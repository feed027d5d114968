import math
import tracemalloc

import numpy as np
import pytest
from scipy.spatial import cKDTree

from knn_core import KDTree, KNNClassifier, minkowski
from knn_core.experiments import in_a_cube, on_a_ring

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
CLOUDS = {
    "scattered": lambda rng, n, d: rng.normal(size=(n, d)),
    "tie-heavy": lambda rng, n, d: rng.integers(0, 4, (n, d)),
    "decimal": lambda rng, n, d: rng.integers(0, 9, (n, d)) / 10,
    "duplicate": lambda rng, n, d: rng.normal(size=(3, d))[rng.integers(0, 3, n)],
    "collinear": lambda rng, n, d: np.outer(rng.integers(0, 9, n), rng.integers(0, 2, d)),
    "sorted": lambda rng, n, d: np.sort(rng.normal(size=(n, d)), axis=0),
}


def test_the_books_exercise_step_by_step():
    steps = KDTree(BOOK, leaf_size=1).trace((3, 4.5))
    assert [(step.action, BOOK[step.index]) for step in steps] == [
        ("descend", (7, 2)),
        ("descend", (5, 4)),
        ("descend", (4, 7)),
        ("measure", (4, 7)),
        ("measure", (5, 4)),
        ("cross", (5, 4)),
        ("descend", (2, 3)),
        ("measure", (2, 3)),
        ("measure", (7, 2)),
        ("prune", (7, 2)),
    ]
    assert [step.best for step in steps] == [()] * 3 + [(3,)] + [(1,)] * 3 + [(0,)] * 3
    last = steps[-1]
    assert (last.distance, round(last.radius, 4), last.measured) == (4, 1.8028, 4)
    assert {BOOK[row] for row in last.child.rows} == {(9, 6), (8, 1)}


def test_the_book_builds_level_by_level():
    nodes = [(BOOK[node.index], node.axis) for node in KDTree(BOOK, leaf_size=1).nodes()]
    assert nodes == [((7, 2), 0), ((5, 4), 1), ((9, 6), 1), ((2, 3), 0), ((4, 7), 0), ((8, 1), 0)]


@pytest.mark.parametrize(
    ("points", "query", "row", "length"),
    [([(4, 0), (5, 9), (6, 5)], (4.9, 5), 2, 1.1), ([(4, 0), (5, 9)], (6, 0), 0, 2)],
    ids=["backtracks", "an empty near child does not hide the far one"],
)
def test_searches_that_others_got_wrong(points, query, row, length):
    last = KDTree(points, leaf_size=1).trace(query)[-1]
    assert (last.best, last.radius) == ((row,), pytest.approx(length))


@pytest.mark.parametrize("kind", CLOUDS)
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 100, math.inf])
def test_the_trace_finds_what_query_and_scan_find(kind, p):
    rng = np.random.default_rng([list(CLOUDS).index(kind), int(min(10 * p, 9999))])
    for _ in range(25):
        n, features, k, leaf_size = rng.integers(1, [60, 4, 12, 5])
        *X, query = CLOUDS[kind](rng, n + 1, features)
        tree = KDTree(X, leaf_size)
        steps = tree.trace(query, k, p)
        scan = KNNClassifier(k, p, algorithm="scan").fit(X, np.zeros(n))
        for [distances], [rows] in (tree.query([query], k, p), scan.kneighbors([query])):
            assert steps[-1].nearest == list(zip(distances, rows, strict=True))

        # Every point is measured once or skipped once, and what is skipped is outside the ball.
        measured = [step.index for step in steps if step.action == "measure"]
        skips = [step for step in steps if step.action == "prune"]
        assert sorted(measured + [row for step in skips for row in step.child.rows]) == [*range(n)]
        assert all(minkowski(tree.points[s.child.rows], query, p).min() > s.radius for s in skips)
        crossings = [step for step in steps if step.action == "cross"]
        assert all(step.distance <= step.radius * (1 + 1e-9) for step in crossings)


def test_the_trace_agrees_with_scipy_and_measures_few_points():
    rng = np.random.default_rng(0)
    X, queries = rng.random((5000, 2)), rng.random((30, 2))
    tree = KDTree(X, leaf_size=1)
    ends = [tree.trace(query, 5)[-1] for query in queries]
    np.testing.assert_array_equal([end.best for end in ends], cKDTree(X).query(queries, 5)[1])
    assert max(end.measured for end in ends) < 80


def test_fifty_thousand_copies_of_one_point_stay_balanced():
    tree = KDTree(np.ones((50_000, 2)), leaf_size=1)
    assert tree.height == 16
    assert sorted(node.index for node in tree.nodes()) == [*range(50_000)]
    assert tree.trace((1, 1), k=3)[-1].best == (0, 1, 2)


def test_steps_stay_small_when_k_is_large():
    tree = KDTree(np.random.default_rng(0).random((3000, 2)), leaf_size=1)
    tracemalloc.start()
    steps = tree.trace((0, 0), k=3000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(steps[-1].best), peak < 5e6) == (3000, True)


def test_the_path_to_a_row_ends_at_its_node():
    tree = KDTree(np.random.default_rng(0).integers(0, 3, (40, 2)), leaf_size=1)
    for node in tree.nodes():
        path = tree.path_to(node.index)
        assert (path[0], path[-1], len(path)) == (tree.root, node, node.depth + 1)


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_a_ring_and_many_dimensions_defeat_the_tree(p):
    assert on_a_ring(200, p=p).distances == 200
    plane, space = in_a_cube(300, 2, 5, p=p), in_a_cube(300, 30, 5, p=p)
    assert plane.distances < 30 < 270 < space.distances
    assert plane.nearest / plane.farthest < 0.1 < 0.4 < space.nearest / space.farthest


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(((1, 2, 3),), "3 features"), (((1, 2), 0), "k must be"), (((1, math.nan),), "NaN")],
)
def test_bad_input_is_named(arguments, says):
    with pytest.raises(ValueError, match=says):
        KDTree(BOOK).trace(*arguments)
