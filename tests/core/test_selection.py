import re
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from oracles import KINDS, awkward_points, reference_table
from scipy import stats
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from knn_core import (
    KNNClassifier,
    error_by_k,
    error_curve,
    hold_out,
    make_population,
    stratified_folds,
)
from knn_core.selection import elect_at_every_k
from knn_core.selection.curves import variance_and_bias
from knn_core.selection.folds import bootstrap


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("ties", ["nearest", "first"])
@pytest.mark.parametrize("folds", [2, 5, "loo", "by place"])
def test_equals_refitting_fold_by_fold(kind, weights, ties, folds):
    rng = np.random.default_rng([KINDS.index(kind), len(weights), len(ties), len(str(folds))])
    n = 20 if folds == "loo" else 70
    X, y = awkward_points(kind, rng, n), rng.choice(list("abc"), n)
    if folds == "by place":  # each point is surrounded by its own fold
        folds = np.argsort(np.argsort(X[:, 0], kind="stable")) // 30 * 7
    rules = {"p": rng.choice([1, 2, 3]), "weights": weights, "ties": ties}
    rules["standardize"] = bool(rng.integers(2))
    curve = error_curve(X, y, 6, folds=folds, **rules)
    for k in curve.k:
        model = KNNClassifier(k, **rules)
        errors = [
            1 - model.fit(X[~held], y[~held]).score(X[held], y[held])
            for held in curve.fold_of == np.unique(curve.fold_of)[:, None]
        ]
        assert curve.cv_error[k - 1] == pytest.approx(np.mean(errors), abs=1e-12)
        assert curve.cv_std_error[k - 1] == pytest.approx(stats.sem(errors), abs=1e-12)
        assert curve.train_error[k - 1] == pytest.approx(1 - model.fit(X, y).score(X, y))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("standardize", [False, True])
def test_every_held_out_vote_on_many_tied_features_equals_the_trees(weights, standardize):
    rng = np.random.default_rng(3)
    X, y = 0.1 * rng.integers(2, size=(60, 20))[rng.integers(60, size=90)], rng.integers(3, size=90)
    curve = error_curve(X, y, 60, weights=weights, standardize=standardize, folds=3)
    for k in (1, 2, 7, 30, 60):
        model = KNNClassifier(k, weights=weights, standardize=standardize, algorithm="kdtree")
        for held in curve.fold_of == np.arange(3)[:, None]:
            expected = model.fit(X[~held], y[~held]).predict(X[held])
            np.testing.assert_array_equal(curve.cv_winners[held, k - 1], expected)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equals_scikit_learn_on_the_same_folds(weights):
    X, y = make_population("mixture", classes=3).sample(153)
    curve = error_curve(X, y, 25, weights=weights, ties="first", folds=7)
    peer, split = KNeighborsClassifier(4, weights=weights), PredefinedSplit(curve.fold_of)
    search = GridSearchCV(peer, {"n_neighbors": range(1, 26)}, cv=split).fit(X, y)
    np.testing.assert_allclose(curve.cv_error, 1 - search.cv_results_["mean_test_score"])
    assert 1 - curve.cv_error[curve.best_k - 1] == pytest.approx(search.best_score_)
    expected = confusion_matrix(y, cross_val_predict(peer, X, y, cv=split))
    np.testing.assert_array_equal(curve.confusion(4), expected)


def test_the_one_standard_error_rule():
    curve = error_curve(*make_population("moons").sample(200), 150)
    limit = curve.cv_error.min() + curve.cv_std_error[curve.best_k - 1]
    assert curve.best_k < curve.one_se_k < 150
    assert curve.cv_error[curve.one_se_k - 1] <= limit < curve.cv_error[curve.one_se_k :].min()


def test_the_curve_stops_where_a_fold_runs_out_and_says_why():
    curve = error_curve(np.arange(10)[:, None], [0, 1] * 5, 9, folds=5)
    assert curve.k.tolist() == list(range(1, 9))
    assert np.isfinite([curve.cv_error, curve.cv_std_error]).all()
    assert curve.notes == ["The curve stops at k = 8: a fold leaves only 8 points to vote."]


def test_a_class_of_one_gets_a_curve_and_a_note():
    curve = error_curve(np.arange(7)[:, None], list("AAAAAAB"), 3)
    assert curve.cv_error == pytest.approx([1 / 7] * 3)
    [note] = curve.notes
    assert note.startswith("Class B ")


def test_folds_are_stratified_seeded_and_blind_to_names():
    y = np.random.default_rng(0).choice(3, 103, p=[0.6, 0.3, 0.1])
    folds = stratified_folds(y, 10)
    for rows in (y == 0, y == 1, y == 2, y >= 0):
        assert np.ptp(np.bincount(folds[rows], minlength=10)) <= 1
    assert (folds == stratified_folds(np.array(["z", "a", "m"])[y], 10)).all()
    assert (folds != stratified_folds(y, 10, seed=1)).any()


def test_a_hold_out_is_stratified_and_leaves_every_class_a_point():
    y = np.repeat([2, 0, 1], [40, 12, 1])
    assert np.bincount(y[hold_out(y)], minlength=3).tolist() == [3, 0, 10]


def test_a_bootstrap_sample_holds_about_63_percent_of_the_rows():
    rows = bootstrap(5000)
    assert (len(rows), rows.max() < 5000) == (5000, True)
    assert len(set(rows)) / 5000 == pytest.approx(1 - 1 / np.e, abs=0.015)


def test_variance_and_bias_by_hand():
    predictions = np.array([[0, 1, 1], [0, 1, 1], [1, 1, 1]])
    posterior = np.array([[0.9, 0.1], [0.8, 0.2], [0.5, 0.5]])
    assert variance_and_bias(predictions, posterior) == pytest.approx((1 / 9, 1 / 3))


def test_esl_mixture_curves():
    table, lattice = reference_table("esl_mixture.csv"), reference_table("esl_mixture_lattice.csv")
    X, y = np.column_stack([table["x1"], table["x2"]]), table["label"]
    assert error_curve(X, y, 15).train_error[[0, 6, 14]] == pytest.approx([0, 0.145, 0.155])
    # A large sample from the published lattice stands in for the sum over it.
    rng = np.random.default_rng(0)
    rows = rng.choice(len(lattice), 200_000, p=lattice["marginal"] / lattice["marginal"].sum())
    Q, truth = np.column_stack([lattice["x1"], lattice["x2"]])[rows], rng.random(200_000)
    errors = error_by_k(KNNClassifier(7).fit(X, y), Q, truth < lattice["prob"][rows])
    assert errors[6] == pytest.approx(0.2245, abs=0.003)
    bayes = lattice["marginal"] @ np.minimum(lattice["prob"], 1 - lattice["prob"])
    assert bayes == pytest.approx(0.2101, abs=5e-5)
    assert errors.min() > bayes


def test_islr_stock_market_curve():
    table = reference_table("smarket.csv")
    X, y = np.column_stack([table["Lag1"], table["Lag2"]]), table["Direction"]
    past = table["Year"] < 2005
    errors = error_by_k(KNNClassifier(3).fit(X[past], y[past]), X[~past], y[~past])
    assert errors[[0, 2]] == pytest.approx([(58 + 68) / 252, (55 + 63) / 252])


def test_twenty_thousand_points_need_no_n_by_n_matrix():
    X, y = make_population("blobs", classes=10).sample(20_000)
    reports = []
    tracemalloc.start()
    error_curve(X, y, 100, progress=reports.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert (reports == sorted(reports), len(reports) > 10, reports[-1]) == (True, True, 1)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"max_k": 0}, "max_k must be at least 1, got 0"),
        ({"folds": 1}, "folds must be at least 2, got 1"),
        ({"folds": 2.5}, "folds must be a whole number, got 2.5"),
        ({"folds": "all"}, "'loo', got 'all'"),
        ({"folds": [0, 1]}, "shape (2,), but there are 3 rows"),
        ({"folds": [4, 4, 4]}, "Every row is in fold 4"),
        ({"X": [[0]], "y": [0]}, "at least 2 points"),
    ],
)
def test_bad_input_is_named(arguments, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        error_curve(**{"X": [[0], [1], [2]], "y": [0, 1, 0], "max_k": 2} | arguments)


@pytest.mark.parametrize("ties", ["nearest", "first"])
@pytest.mark.parametrize(
    ("classes", "k"),
    [(1, 5), (2, 64), (3, 255), (10, 63), (40, 300), (128, 9), (129, 1), (300, 17)],
)
def test_running_totals_elect_whom_counting_afresh_would(classes, k, ties):
    labels = np.random.default_rng(k).integers(0, classes, (12, k))
    labels[0] = classes - 1  # the largest total that there can be
    winners = elect_at_every_k(labels, np.ones(labels.shape), classes, "uniform", ties)
    for voters, found in zip(labels.tolist(), winners.tolist(), strict=True):
        expected = []
        for last in range(1, k + 1):
            counts = Counter(voters[:last])  # in the order in which they were first seen
            leaders = [label for label in counts if counts[label] == max(counts.values())]
            expected.append(leaders[0] if ties == "nearest" else min(leaders))
        assert found == expected
