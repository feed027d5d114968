"""The regressor, its curve, and the parts of its error."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes, load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneOut,
    PredefinedSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knn_core import KNNClassifier, KNNRegressor, error_curve, regression_curve, textbook
from knn_core.data.functions import NoisyFunction
from knn_core.distance import feature_shares
from knn_core.projection import Components
from knn_core.selection.confusion import held_out_shares, precision, recall
from knn_core.selection.regression import error_parts

RANDOM = np.random.default_rng(3)
X, QUERIES = RANDOM.normal(size=(120, 3)) * [1, 10, 100], RANDOM.normal(size=(40, 3)) * [1, 10, 100]
Y = X @ [1, 0.1, 0.01] + RANDOM.normal(size=120)


def peer(k, p=2, weights="uniform", standardize=False):
    model = KNeighborsRegressor(k, p=p, weights=weights)
    return make_pipeline(StandardScaler(), model) if standardize else model


@pytest.mark.parametrize("p", [1, 2, 3.5, math.inf])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("standardize", [False, True])
def test_it_equals_scikit_learn(p, weights, standardize):
    asked, truth = np.vstack([QUERIES, X[:5]]), np.arange(45.0)
    for k, algorithm in [(1, "auto"), (7, "scan"), (7, "kdtree"), (120, "auto")]:
        ours = KNNRegressor(k, p, weights, algorithm, standardize).fit(X, Y)
        theirs = peer(k, p, weights, standardize).fit(X, Y)
        assert_allclose(ours.predict(asked), theirs.predict(asked), atol=1e-5)
        assert ours.score(asked, truth) == pytest.approx(theirs.score(asked, truth))
        assert ours.explain(asked[0]).prediction == pytest.approx(ours.predict(asked)[0])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("folds", [5, "loo"])
def test_the_curve_equals_refitting_fold_by_fold(weights, standardize, folds):
    curve = regression_curve(X, Y, 12, 1, weights, standardize, folds)
    split = LeaveOneOut() if folds == "loo" else PredefinedSplit(curve.fold_of)
    for k in (1, 12):
        model = peer(k, 1, weights, standardize)
        errors = -cross_val_score(model, X, Y, cv=split, scoring="neg_mean_squared_error")
        assert curve.cv_error[k - 1] == pytest.approx(errors.mean())
        assert curve.cv_std_error[k - 1] == pytest.approx(errors.std(ddof=1) / len(errors) ** 0.5)
        seen = np.mean((model.fit(X, Y).predict(X) - Y) ** 2)
        assert curve.train_error[k - 1] == pytest.approx(seen, abs=1e-12)
    assert curve.best_k == curve.k[curve.cv_error.argmin()]


def test_the_best_k_does_not_depend_on_the_targets_unit_or_origin():
    best = regression_curve(X, Y, 30, standardize=True).best_k
    for moved in (Y * 1e-12, Y * 1e12, Y + 1e9):
        assert regression_curve(X, moved, 30, standardize=True).best_k == best > 1


def test_whole_numbers_give_the_exact_mean_and_the_textbooks():
    random = np.random.default_rng(0)
    for _ in range(100):
        points, numbers = random.integers(0, 5, (9, 2)), random.integers(-9, 9, 9)
        query, k = random.integers(0, 5, 2), int(random.integers(1, 12))
        order = sorted(range(9), key=lambda row: (abs(points[row] - query).sum(), row))[:k]
        exact = float(Fraction(int(numbers[order].sum()), len(order)))
        assert KNNRegressor(k, 1).fit(points, numbers).predict([query])[0] == exact
        assert textbook.regress(points.tolist(), numbers.tolist(), query.tolist(), k, 1) == exact


def test_tiny_distances_and_huge_numbers_do_not_overflow():
    model = KNNRegressor(2, weights="distance").fit([[1e-280], [3e-280]], [4e100, 8e100])
    assert model.predict([[0]])[0] == pytest.approx(5e100)


def test_it_works_in_a_pipeline_and_a_grid_search():
    points, numbers = load_diabetes(return_X_y=True)
    ours = GridSearchCV(
        make_pipeline(StandardScaler(), KNNRegressor()), {"knnregressor__k": [1, 20]}
    )
    theirs = cross_val_score(peer(20, standardize=True), points, numbers)
    assert ours.fit(points, numbers).best_score_ == pytest.approx(theirs.mean())


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass_but_for_wording():
    results = check_estimator(KNNRegressor(), on_fail=None)
    assert len(results) > 40
    assert {each["check_name"] for each in results if each["status"] == "failed"} == {
        "check_dtype_object",
        "check_estimators_empty_data_messages",
        "check_n_features_in_after_fitting",
        "check_supervised_y_2d",
    }


@pytest.mark.parametrize(
    ("y", "named"),
    [(["a", "b"], "only numbers"), ([1, np.nan], "row 1"), ([1], "2 points"), (None, "None")],
)
def test_a_bad_target_is_named(y, named):
    with pytest.raises(ValueError, match=named):
        KNNRegressor().fit([[0], [1]], y)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_parts_are_those_of_many_simulated_training_sets(weights):
    wave, places = NoisyFunction("wave", 0.4), np.linspace(-3, 3, 50)
    x = wave.sample(40)[0]
    exact = KNNRegressor(15, weights=weights).fit(x[:, None], wave.truth(x))
    parts = error_parts(exact, places[:, None], wave.truth(places), wave.noise)
    numbers = np.column_stack([wave.measure(x, draw) for draw in range(3000)])
    fresh = wave.truth(places)[:, None] + RANDOM.normal(0, 0.4, (50, 3000))
    for k in (1, 4, 15):
        answers = peer(k, weights=weights).fit(x[:, None], numbers).predict(places[:, None])
        bias = np.mean((answers.mean(axis=1) - wave.truth(places)) ** 2)
        assert parts.squared_bias[k - 1] == pytest.approx(bias, rel=0.05)
        assert parts.variance[k - 1] == pytest.approx(answers.var(axis=1).mean(), rel=0.05)
        total = parts.squared_bias[k - 1] + parts.variance[k - 1] + parts.noise
        assert total == pytest.approx(np.mean((answers - fresh) ** 2), rel=0.03)


def test_principal_components_are_scikit_learns():
    wine = load_wine().data
    ours, theirs = Components.learn(wine), make_pipeline(StandardScaler(), PCA(2))
    assert_allclose(ours.apply(wine), theirs.fit_transform(wine), atol=1e-9)
    assert_allclose(ours.shares, theirs[1].explained_variance_ratio_)


def test_each_feature_has_its_part_of_the_sum():
    gaps, origin = np.array([[3.0, -4, 0], [0, 0, 0]]), np.zeros(3)
    for p, shares in [(1, [3 / 7, 4 / 7, 0]), (2, [0.36, 0.64, 0]), (math.inf, [0, 1, 0])]:
        assert_allclose(feature_shares(gaps, origin, p), [shares, [0, 0, 0]])


@pytest.mark.parametrize("standardize", [False, True])
def test_held_out_shares_precision_and_recall_are_scikit_learns(standardize):
    wine, labels = load_wine(return_X_y=True)
    curve = error_curve(wine, labels, 7, weights="distance", standardize=standardize)
    model = KNNClassifier(7, weights="distance", standardize=standardize).fit(wine, labels)
    steps = [StandardScaler()] * standardize + [KNeighborsClassifier(7, weights="distance")]
    split = PredefinedSplit(curve.fold_of)
    shares = cross_val_predict(
        make_pipeline(*steps), wine, labels, cv=split, method="predict_proba"
    )
    assert_allclose(held_out_shares(model, wine, curve.fold_of, lambda done: None), shares)
    answers, counts = shares.argmax(axis=1), curve.confusion(7)
    assert_allclose(precision(counts), precision_score(labels, answers, average=None))
    assert_allclose(recall(counts), recall_score(labels, answers, average=None))
