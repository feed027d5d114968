import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from oracles import awkward_points, exact_neighbors, exact_winner, reference_table
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from knn_core import KDTree, KNNClassifier, decision_regions, minkowski

FOUR = [(1, 2), (4, 3), (2, 2), (1, 1)], [1, 2, 3, 1]


def test_the_founding_example():
    model = KNNClassifier(k=2).fit(*FOUR)
    assert model.predict([(2, 3), (1, 0)]).tolist() == [3, 1]
    assert model.set_params(ties="first").predict([(2, 3), (1, 0)]).tolist() == [1, 1]


def test_explain_tells_the_whole_vote():
    why = KNNClassifier(k=2).fit(*FOUR).explain((2, 3))
    assert (why.rows.tolist(), why.labels.tolist()) == ([2, 0], [3, 1])
    assert (why.distances.tolist(), why.weights.tolist()) == ([1, math.sqrt(2)], [1, 1])
    assert (why.tally, why.winner, why.tied) == ({1: 1, 2: 0, 3: 1}, 3, (1, 3))


def test_the_plurality_wins():
    assert KNNClassifier(k=4).fit([[4], [3], [2], [1]], [0, 0, 1, 2]).predict([[0]]) == [0]


def test_the_nearer_class_wins_a_tie_whatever_its_name():
    why = KNNClassifier(k=2).fit([(1, 0), (-3, 0)], ["B", "A"]).explain((0, 0))
    assert (why.winner, why.tied) == ("B", ("A", "B"))


def test_a_class_outside_the_tie_cannot_win_by_being_nearest():
    model = KNNClassifier(k=5).fit([[1], [2], [3], [4], [5]], list("ACBBC"))
    assert model.predict([[0]]) == ["C"]


def test_a_point_left_out_by_row_order_is_reported():
    why = KNNClassifier(k=1).fit([(2, 5), (4, 5)], ["A", "B"]).explain((3, 5))
    assert (why.winner, why.tied, why.equally_near.tolist()) == ("A", (), [1])


def test_an_exact_match_takes_the_whole_weighted_vote():
    model = KNNClassifier(k=3, weights="distance").fit([(2, 2), (2.1, 2), (2, 2.1)], list("ABB"))
    assert model.predict_proba([(2, 2)]).tolist() == [[1, 0]]


def test_weighted_ties_are_seen_through_rounding():
    # 1/6 = 1/10 + 1/15 exactly, but not in floats.
    assert 1 / 6 != 1 / 10 + 1 / 15
    why = KNNClassifier(k=3, weights="distance").fit([[6], [10], [15]], list("ABB")).explain([0])
    assert (why.winner, why.tied) == ("A", ("A", "B"))


@pytest.mark.parametrize("scale", [1e-320, 1e-300, 1e300])
def test_weights_survive_extreme_distances(scale):
    model = KNNClassifier(k=2, weights="distance").fit([[scale], [3 * scale]], [0, 1])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[0.75, 0.25]])


def test_k_above_n_uses_every_point():
    model = KNNClassifier(k=99).fit(*FOUR)
    assert model.predict_proba([(9, 9)]).tolist() == [[0.5, 0.25, 0.25]]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 1.7, 2, math.inf])
@pytest.mark.parametrize("k", [1, 4, 25])
def test_agrees_with_scikit_learn(weights, p, k):
    rng = np.random.default_rng(k)
    X, y, Q = (
        rng.normal(size=(300, 4)),
        rng.choice(list("甲乙丙丁"), 300),
        rng.normal(size=(200, 4)),
    )
    ours = KNNClassifier(k, p, weights, ties="first").fit(X, y)
    theirs = KNeighborsClassifier(k, p=p, weights=weights).fit(X, y)
    np.testing.assert_array_equal(ours.predict(Q), theirs.predict(Q))
    np.testing.assert_allclose(ours.predict_proba(Q), theirs.predict_proba(Q), atol=1e-12)


@pytest.mark.parametrize("ties", ["nearest", "first"])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_agrees_with_exact_arithmetic_where_ties_abound(ties, k):
    rng = np.random.default_rng(k)
    X, Q = np.split(awkward_points("whole", rng, 160), [60])
    y = rng.integers(0, 4, 60)
    expected = [exact_winner(y[exact_neighbors(X, q, k, 2)].tolist(), ties) for q in Q]
    assert KNNClassifier(k, ties=ties).fit(X, y).predict(Q).tolist() == expected


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_renaming_classes_never_changes_the_winner(weights):
    rng = np.random.default_rng(0)
    X, Q = np.split(awkward_points("whole", rng, 260), [60])
    y, names = rng.integers(0, 3, 60), np.array([42, -1, 7])
    model = KNNClassifier(4, weights=weights)
    assert (names[model.fit(X, y).predict(Q)] == model.fit(X, names[y]).predict(Q)).all()


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("ties", ["nearest", "first"])
@pytest.mark.parametrize(("k", "queries"), [(1, 50), (4, 50), (60, 9000)])
def test_predictions_in_batches_are_those_of_one_ballot(weights, ties, k, queries):
    rng = np.random.default_rng(k)
    X, Q = np.split(awkward_points("whole", rng, 80 + queries), [80])
    model = KNNClassifier(k, weights=weights, ties=ties).fit(X, rng.choice([7, -1, 42], 80))
    ballot = model.ballot(Q)
    np.testing.assert_array_equal(model.predict(Q), model.classes_[ballot.winners])
    np.testing.assert_array_equal(model.predict_proba(Q), ballot.shares.T)


def test_changing_the_callers_array_does_not_change_the_model():
    X = np.array([[0.0], [10.0]])
    model, tree = KNNClassifier(1).fit(X, [0, 1]), KDTree(X)
    X[:] = X[::-1].copy()
    assert model.predict([[1]]) == [0]
    assert tree.query([[1]])[1] == [[0]]


def test_islr_chapter_2_exercise_7():
    table = reference_table("islr_ch2_ex7.csv")
    X = np.column_stack([table["X1"], table["X2"], table["X3"]])
    winners = [KNNClassifier(k).fit(X, table["Y"]).explain((0, 0, 0)).winner for k in (1, 3)]
    assert winners == ["Green", "Red"]


@pytest.mark.parametrize(("k", "counts"), [(1, [[43, 58], [68, 83]]), (3, [[48, 55], [63, 86]])])
def test_islr_stock_market_lab(k, counts):
    table = reference_table("smarket.csv")
    X, y = np.column_stack([table["Lag1"], table["Lag2"]]), table["Direction"]
    past = table["Year"] < 2005
    predicted = KNNClassifier(k).fit(X[past], y[past]).predict(X[~past])
    assert pd.crosstab(predicted, y[~past]).to_numpy().tolist() == counts


def test_esl_mixture():
    table, lattice = reference_table("esl_mixture.csv"), reference_table("esl_mixture_lattice.csv")
    X, y = np.column_stack([table["x1"], table["x2"]]), table["label"]
    assert 1 - KNNClassifier(15).fit(X, y).score(X, y) == pytest.approx(0.155)
    model = KNNClassifier(7).fit(X, y)
    assert 1 - model.score(X, y) == pytest.approx(0.145)
    says_one = model.predict(np.column_stack([lattice["x1"], lattice["x2"]])) == 1
    wrong = np.where(says_one, 1 - lattice["prob"], lattice["prob"])
    assert lattice["marginal"] @ wrong == pytest.approx(0.2245, abs=5e-5)


def test_works_in_a_pipeline_under_grid_search():
    X, y = load_wine(return_X_y=True, as_frame=True)
    ours = make_pipeline(StandardScaler(), KNNClassifier(ties="first"))
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier())
    for scoring in (None, "roc_auc_ovr"):
        scores = [
            GridSearchCV(pipeline, {name: [1, 4, 9]}, scoring=scoring, error_score="raise")
            .fit(X, y)
            .cv_results_["mean_test_score"]
            for pipeline, name in [
                (ours, "knnclassifier__k"),
                (theirs, "kneighborsclassifier__n_neighbors"),
            ]
        ]
        np.testing.assert_allclose(*scores)


def test_standardize_equals_a_scaler_in_front():
    X, y = load_wine(return_X_y=True)
    X = np.column_stack([X, np.full(len(X), 0.1)])
    np.testing.assert_array_equal(
        cross_val_score(KNNClassifier(ties="first", standardize=True), X, y),
        cross_val_score(make_pipeline(StandardScaler(), KNeighborsClassifier()), X, y),
    )


def test_clone_and_pickle():
    model = KNNClassifier(2, math.inf, "distance", "first", "kdtree", True).fit(*FOUR)
    assert clone(model).get_params() == model.get_params()
    assert not hasattr(clone(model), "classes_")
    assert pickle.loads(pickle.dumps(model)).predict([(4, 3)]) == [2]


def test_has_every_tag_that_scikit_learn_defines():
    assert is_classifier(KNNClassifier())
    theirs = get_tags(KNeighborsClassifier())
    theirs.input_tags.sparse = False
    theirs.target_tags.multi_output = theirs.classifier_tags.multi_label = False
    assert get_tags(KNNClassifier()) == theirs


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("offset", [0, 2000])
def test_distances_that_are_equal_in_decimals_are_reported_as_equal(p, offset):
    rng = np.random.default_rng(0)
    tenths = rng.integers(40, 70, (150, 2)) + offset
    model = KNNClassifier(4, p).fit(tenths / 10, np.zeros(150))
    for query in rng.integers(40, 70, (100, 2)) + offset:
        why, exact = model.explain(query / 10), minkowski(tenths, query, p)
        as_near = set(np.flatnonzero(exact <= np.sort(exact)[3]))
        assert set(why.equally_near) == as_near - set(why.rows)


def fit(X=FOUR[0], y=FOUR[1], **settings):
    return KNNClassifier(**settings).fit(X, y)


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: fit([(1, 2), (3, math.nan)], [0, 1]), "X[1, 1] is NaN"),
        (lambda: fit().predict([(math.inf, 0)]), "queries[0, 0] is inf"),
        (lambda: fit([(1, 2), (3,)], [0, 1]), "different lengths: [(1, 2), (3,)]"),
        (lambda: fit([(1, "tall")], [0]), "tall"),
        (lambda: fit([(1j, 2)], [0]), "real numbers, got complex"),
        (lambda: fit([1, 2], [0, 1]), "got shape (2,). Write one point as [[1, 2]]"),
        (lambda: fit(np.empty((0, 2)), []), "0 rows"),
        (lambda: fit(y=[1, 2]), "shape (2,), but there are 4 points"),
        (lambda: fit(y=[1, 2, None, 1]), "y[2] is None"),
        (lambda: fit(y=["a", "b", math.nan, "a"]), "y[2] is nan"),
        (lambda: fit(y=np.array([1, 2, math.nan, 1])), "y[2] is NaN"),
        (lambda: fit(y=[1, "1", 2, 2]), "mixes text and numbers"),
        (lambda: fit().predict([(1, 2, 3)]), "3 features, but the training points have 2"),
        (lambda: fit().score([(0, 0)], ["1"]), "y[0] is '1', but the training labels are like 1"),
        (lambda: fit(zip([1], [2], strict=True), [0]), "X is a zip, not a table"),
        (lambda: list(KDTree(FOUR[0]).cells([0], [9])), "has 1 features"),
        (
            lambda: fit(pd.DataFrame(FOUR[0], columns=["a", "b"])).explain(
                pd.Series({"b": 0, "a": 1})
            ),
            "columns ['b', 'a']",
        ),
        (lambda: fit(k=0), "k must be at least 1, got 0"),
        (lambda: fit(k=2.5), "k must be a whole number, got 2.5"),
        (lambda: fit().set_params(k=-1).predict([(0, 0)]), "got -1"),
        (lambda: fit().set_params(n_neighbors=3), "one of 'k', 'p'"),
        (lambda: fit(p=0.5), "p must be at least 1, got 0.5"),
        (lambda: fit(p=math.nan), "p must be a number, got nan"),
        (lambda: fit(weights="inverse"), "'uniform', 'distance', got 'inverse'"),
        (lambda: fit(ties="random"), "got 'random'"),
        (lambda: fit(algorithm="ball"), "got 'ball'"),
        (lambda: KNNClassifier().predict([(0, 0)]), "Call fit(X, y) first"),
        (lambda: fit().explain([(0, 0), (1, 1)]), "one point, got 2"),
        (lambda: minkowski([1, 2], [1, 2, 3]), "shape (2,) and b has shape (3,)"),
        (lambda: minkowski([1], [1, 2]), "shape (1,) and b has shape (2,)"),
        (lambda: minkowski(np.ones((3, 2)), np.ones((4, 2))), "pass a[:, None] and b"),
        (lambda: minkowski([1], [2], p=0), "got 0"),
        (lambda: KDTree(FOUR[0], leaf_size=0), "leaf_size must be at least 1, got 0"),
        (lambda: KDTree(FOUR[0]).query([(0, 0)], k=0), "got 0"),
        (lambda: decision_regions(KNNClassifier(), [0], [0]), "Call fit(X, y) first"),
        (lambda: decision_regions(fit([[1]], [0]), [0], [0]), "has 1 features"),
        (lambda: decision_regions(fit(), [[0, 1]], [0]), "not a meshgrid"),
        (
            lambda: fit(pd.DataFrame(FOUR[0], columns=["a", "b"])).predict(
                pd.DataFrame([(0, 0)], columns=["b", "a"])
            ),
            "columns ['b', 'a']",
        ),
    ],
)
def test_bad_input_is_named(call, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        call()


@pytest.mark.parametrize("algorithm", ["scan", "kdtree"])
def test_standardising_survives_a_floats_extremes(algorithm):
    model = KNNClassifier(1, algorithm=algorithm, standardize=True)
    assert model.fit([[0, 0], [1e-10, 1]], [7, 7]).predict([[1e300, 0]]).tolist() == [7]
    X = [[0, 0], [5e-324, 1], [0, 2], [0, 3], [0, 4]]
    assert model.fit(X, range(5)).predict([[0, 2.9]]).tolist() == [3]
