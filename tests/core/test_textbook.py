"""The textbook against outside truth, and the fast code against the textbook."""

import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from oracles import KINDS, PS, awkward_points, exact_neighbors, exact_winner
from scipy.spatial import cKDTree
from scipy.spatial.distance import minkowski as scipy_distance
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier

from knn_core import KDTree, KNNClassifier, decision_regions, error_curve, textbook
from knn_core.textbook import classify

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]


def outline(node, name):
    return node and (getattr(node, name), node.axis, *outlines(node, name))


def outlines(node, name):
    return outline(node.left, name), outline(node.right, name)


def weighted(X, y, query, k, p):
    return textbook.vote(textbook.weigh(textbook.scan(X, query, k, p), y))


class WatchedBall(textbook.Ball):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.measured = []

    def measure(self, node):
        self.measured.append(node.row)
        super().measure(node)


def test_li_hang_example_3_1():
    lengths = [round(textbook.distance((1, 1), (4, 4), p), 2) for p in (1, 2, 3, 4, math.inf)]
    assert lengths == [6, 4.24, 3.78, 3.57, 3]
    assert [classify([(5, 1), (4, 4)], "AB", (1, 1), p=p) for p in (2.409, 2.41)] == ["A", "B"]


def test_li_hang_example_and_exercise_3_2():
    root, ball = textbook.build(list(enumerate(BOOK))), WatchedBall((3, 4.5), 1, 2)
    assert outline(root, "point") == (
        *((7, 2), 0),
        ((5, 4), 1, ((2, 3), 0, None, None), ((4, 7), 0, None, None)),
        ((9, 6), 1, ((8, 1), 0, None, None), None),
    )
    textbook.search(root, ball)
    assert [BOOK[row] for row in ball.measured] == [(4, 7), (5, 4), (2, 3), (7, 2)]
    assert ball.best == [(pytest.approx(1.8028, abs=5e-5), 0)]


@pytest.mark.parametrize(
    ("arguments", "label"),
    [
        pytest.param(([(1, 2), (4, 3), (2, 2), (1, 1)], [1, 2, 3, 1], (2, 3), 2), 3, id="a tie"),
        pytest.param(([[4], [3], [2], [1]], [0, 0, 1, 2], [0], 4), 0, id="plurality"),
        pytest.param(([(1, 0), (-3, 0)], "BA", (0, 0), 2), "B", id="names settle nothing"),
        pytest.param(([(2, 5), (4, 5)], "AB", (3, 5)), "A", id="the lower row"),
        pytest.param(([[0], [5], [6]], "ABB", [0], 99), "B", id="k above n"),
        pytest.param(([(50000, 0), (30000, 30000)], "AB", (0, 0), 1, 100), "B", id="overflow"),
        pytest.param(([(0, 0.02), (0, 0.01)], "AB", (0, 0), 1, 400), "B", id="underflow"),
        pytest.param(([[1.7e9 + 3], [1.7e9 + 1]], "AB", [1.7e9]), "B", id="large offset"),
        pytest.param((np.uint8([[0], [200]]), "AB", np.uint8([10])), "A", id="small integers"),
        pytest.param(([[0], [9]], pd.Series(["A", "B"], [1, 0]), [1]), "A", id="a shuffled index"),
    ],
)
def test_known_answers(arguments, label):
    assert classify(*arguments) == label


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 30, math.inf])
def test_distances_and_neighbours_equal_scipys(p):
    X, Q = np.split(np.random.default_rng(0).normal(size=(110, 3)), [100])
    for query, *expected in zip(Q, *cKDTree(X).query(Q, 5, p=p), strict=True):
        assert textbook.distance(X[0], query, p) == pytest.approx(scipy_distance(X[0], query, p))
        for search in (textbook.scan, textbook.nearest):
            np.testing.assert_allclose(np.transpose(search(X, query, 5, p)), expected, rtol=1e-13)


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
def test_ties_fall_as_in_exact_arithmetic(p):
    rng = np.random.default_rng(0)
    X, Q = np.split(awkward_points("whole", rng, 80, 3), [50])
    y = rng.integers(0, 4, 50)
    for query, k in zip(Q, rng.integers(1, 9, 30), strict=True):
        rows = exact_neighbors(X, query, k, p)
        assert [row for _, row in textbook.nearest(X, query, k, p)] == rows
        assert classify(X, y, query, k, p) == exact_winner(y[rows].tolist(), "nearest")


def test_votes_and_cross_validation_equal_scikit_learns():
    rng = np.random.default_rng(0)
    X, Q = np.split(rng.normal(size=(73, 2)), [43])
    y, folds = (X[:, 0] + rng.normal(size=43) > 0).astype(int), np.arange(43) % 4
    peer = KNeighborsClassifier(6, weights="distance").fit(X, y)
    assert [weighted(X, y, q, 6, 2) for q in (*Q, *X)] == peer.predict([*Q, *X]).tolist()
    odd = {"n_neighbors": [1, 3, 7]}  # two classes cannot tie
    scores = GridSearchCV(KNeighborsClassifier(), odd, cv=PredefinedSplit(folds)).fit(X, y)
    examples = list(zip(X, y, strict=True))
    errors = [textbook.cross_validate(examples, folds, k, 2) for k in odd["n_neighbors"]]
    assert errors == pytest.approx(1 - scores.cv_results_["mean_test_score"])
    assert textbook.error_rate(examples, examples, 1, 2) == Fraction(0)


# Among decimals, distances that are equal on paper are put in order by rounding.
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "decimal"])
@pytest.mark.parametrize("p", [1, 2, 3, 7, math.inf])
def test_the_classifier_gives_the_textbooks_answers(kind, p):
    rng = np.random.default_rng([KINDS.index(kind), PS.index(p)])
    for algorithm in ("scan", "kdtree", "auto"):
        n, features, k = rng.integers(1, [40, 5, 12]).tolist()
        X, Q = np.split(awkward_points(kind, rng, n + 10, features), [n])
        y = rng.choice(list("abc"), n)
        model = KNNClassifier(k, p, algorithm=algorithm).fit(X, y)
        expected = np.array([textbook.scan(X, query, k, p) for query in Q])
        np.testing.assert_allclose(np.dstack(model.kneighbors(Q)), expected, rtol=1e-13)
        assert model.predict(Q).tolist() == [classify(X, y, query, k, p) for query in Q]
        model.set_params(weights="distance")
        assert model.predict(Q).tolist() == [weighted(X, y, query, k, p) for query in Q]


@pytest.mark.parametrize("p", [1.5, 2, 100])
def test_the_classifier_gives_the_textbooks_answers_on_iris(p):
    X, y = load_iris(return_X_y=True)
    known, labels, asked = X[::2].tolist(), y[::2], X[51::2].tolist()
    for k in (1, 4):
        expected = [classify(known, labels, query, k, p) for query in asked]
        assert KNNClassifier(k, p).fit(known, labels).predict(asked).tolist() == expected


@pytest.mark.parametrize("kind", KINDS)
def test_the_fast_tree_is_the_textbooks_tree_and_is_searched_in_the_same_order(kind):
    rng = np.random.default_rng(KINDS.index(kind))
    for _ in range(15):
        n, features, k = rng.integers(1, [70, 4, 9]).tolist()
        *X, query = awkward_points(kind, rng, n + 1, features)
        root, tree = textbook.build(list(enumerate(X))), KDTree(X, leaf_size=1)
        assert outline(tree.root, "index") == outline(root, "row")
        textbook.search(root, ball := WatchedBall(query, k, 2))
        assert ball.best == textbook.scan(X, query, k, 2)
        assert [s.index for s in tree.trace(query, k) if s.action == "measure"] == ball.measured


def test_the_trace_is_the_textbooks_own_search(monkeypatch):
    monkeypatch.setattr(textbook, "search", lambda node, ball: ball.measure(node))
    assert [step.action for step in KDTree(BOOK, leaf_size=1).trace((3, 4.5))] == ["measure"]


@pytest.mark.parametrize(("kind", "k", "p"), [("whole", 4, 1), ("gaussian", 3, 2.5)])
def test_regions_and_error_curves_give_the_textbooks_answers(kind, k, p):
    rng = np.random.default_rng(0)
    X, y, axis = awkward_points(kind, rng, 25).tolist(), rng.integers(0, 3, 25), np.r_[-4:4:0.25]
    regions = decision_regions(KNNClassifier(k, p).fit(X, y), axis, axis)
    assert regions.labels.tolist() == [[classify(X, y, (u, v), k, p) for u in axis] for v in axis]
    curve, examples = error_curve(X, y, 8, p, folds=4), list(zip(X, y, strict=True))
    errors = [textbook.cross_validate(examples, curve.fold_of, k, p) for k in curve.k]
    assert curve.cv_error == pytest.approx(errors)
    assert curve.best_k == textbook.best_k(examples, curve.fold_of, 8, p)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (([[0]], "A", [0], 0), "k=0"),
        (([[0]], "A", [0], 1.5), "k=1.5"),
        (([[0]], "A", [0], 1, 0.5), "p=0.5"),
        (([[0]], "A", [0], 1, math.nan), "p=nan"),
        (([], [], [0]), "got 0 and 0"),
        (([[0], [1]], "A", [0]), "got 2 and 1"),
        (([[0, 1]], "A", [0]), "as many in each, got [0, 1]"),
        (([[0], [math.nan]], "AB", [0]), "got [nan]"),
        (([0, 1], "AB", [0]), "got 0"),
        (([["tall"]], "A", [0]), "got ['tall']"),
        (([[0]], "A", 0), "got 0"),
        ((pd.DataFrame({"x": [0]}), "A", [0]), "got 'x'"),
    ],
)
def test_bad_input_is_named(arguments, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        classify(*arguments)
