"""Tables from pandas, PyArrow, SciPy and masked arrays, and life inside scikit-learn."""

import math
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knn_core import KDTree, KNNClassifier, error_by_k, error_curve, hold_out, minkowski
from knn_core.scaling import Scaling

COLUMNS, Y = {"a": [0.0, 1, 9], "b": [5.0, 6, 7]}, [0, 0, 1]
X = np.column_stack(list(COLUMNS.values()))

EXPECTED_FAILURES = {
    "check_classifiers_train": "on a tie, predict follows the nearest neighbour, not argmax",
    "check_dtype_object": "a cell that is not a number raises ValueError, as all bad input does",
    "check_estimators_empty_data_messages": "refused, in other words than scikit-learn's",
    "check_n_features_in_after_fitting": "refused, in other words than scikit-learn's",
    "check_supervised_y_2d": "a column of labels is accepted without a warning",
}

# Every way in for training points, and for queries to a model or tree trained on `known`.
TRAINING = [
    lambda points: KNNClassifier().fit(points, Y),
    lambda points: error_curve(points, Y, 1),
    KDTree,
]
ASKING = [
    lambda known, asked: KNNClassifier().fit(known, Y).predict(asked),
    lambda known, asked: KNNClassifier().fit(known, Y).predict_proba(asked),
    lambda known, asked: KNNClassifier().fit(known, Y).kneighbors(asked)[1],
    lambda known, asked: KNNClassifier().fit(known, Y).score(asked, Y),
    lambda known, asked: error_by_k(KNNClassifier().fit(known, Y), asked, Y),
    lambda known, asked: KDTree(known).query(asked)[1],
]
ASKING_ONE = [
    lambda known, asked: KNNClassifier().fit(known, Y).explain(asked).rows,
    lambda known, asked: KDTree(known).trace(asked)[-1].best,
]
LABELLING = [
    lambda y: KNNClassifier().fit(X, y),
    lambda y: KNNClassifier().fit(X, Y).score(X, y),
    lambda y: error_curve(X, y, 1),
    hold_out,
]


def refusal(call, *arguments):
    with pytest.raises(ValueError) as caught:
        call(*arguments)
    return str(caught.value)


def test_rounding_noise_is_not_a_spread():
    points = [(0, 0.3), (1, 0.3), (9, 0.3), (10, 0.1 + 0.2)]
    model = KNNClassifier(1, standardize=True).fit(points, list("AABB"))
    assert model.predict([(0, 0.31), (10, 0.29)]).tolist() == ["A", "B"]


@pytest.mark.parametrize("scale", [1e-200, -1e-3, 1, 1e200])
def test_noise_is_told_from_a_small_real_spread_at_any_scale(scale):
    shares = np.random.default_rng(0).dirichlet(np.ones(30), 500)
    totals, seconds = shares.cumsum(axis=1)[:, -1], 1.7e9 + shares[:, 0]
    assert np.ptp(totals) > 0
    spread = Scaling.learn(np.column_stack([totals, seconds]) * scale).spread
    assert spread.tolist() == [1, pytest.approx(seconds.std() * abs(scale), rel=1e-4, abs=0)]


@pytest.mark.parametrize("known", [pd.DataFrame, pa.table])
@pytest.mark.parametrize("asked", [pd.DataFrame, pa.table, pa.record_batch])
def test_named_columns_must_match_and_then_count_as_an_array(known, asked):
    table, swapped = asked(COLUMNS), asked(dict(reversed(COLUMNS.items())))
    messages = set()
    for calls, rows in ((ASKING, slice(None)), (ASKING_ONE, slice(1))):
        for call in calls:
            np.testing.assert_array_equal(call(known(COLUMNS), table[rows]), call(X, X[rows]))
            messages.add(refusal(call, known(COLUMNS), swapped[rows]))
    [message] = messages
    assert "columns ['b', 'a'], but the training points have ['a', 'b']" in message
    assert "columns ['b', 'a']" in refusal(minkowski, known(COLUMNS), swapped)


@pytest.mark.parametrize("call", ASKING_ONE)
def test_a_row_of_a_data_frame_has_names_too(call):
    table = pd.DataFrame(COLUMNS)
    np.testing.assert_array_equal(call(table, table.iloc[2]), call(X, X[2]))
    assert "columns ['b', 'a']" in refusal(call, table, table.iloc[2][::-1])


def test_one_pyarrow_table_is_classified_by_another():
    model = KNNClassifier(1).fit(pa.table(COLUMNS), pa.chunked_array([["x", "x"], ["y"]]))
    assert model.predict(pa.table({"a": [8], "b": [7]})).tolist() == ["y"]
    assert model.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


@pytest.mark.parametrize("kind", [list, np.array, np.float32, pd.Series, pa.array])
@pytest.mark.parametrize("call", LABELLING)
def test_measurements_are_not_classes(kind, call):
    message = refusal(call, kind([1.0, 0.52, 1.7]))
    assert message.startswith("y[1] is 0.5") and "measurement" in message
    call(kind([0.0, 0.0, 1.0]))


@pytest.mark.parametrize(
    "points",
    [
        np.ma.masked_equal(X, 6),
        list(np.ma.masked_equal(X, 6)),
        pd.DataFrame(COLUMNS | {"b": pd.array([5, pd.NA, 7], dtype="Int64")}),
        [[0, 5], [1, pd.NA], [9, 7]],
        [[0, 5], [1, None], [9, 7]],
        [[0, 5], [1, math.nan], [9, 7]],
        pa.table(COLUMNS | {"b": [5, None, 7]}),
    ],
)
def test_a_missing_cell_is_refused_with_its_row(points):
    messages = [refusal(call, points) for call in TRAINING]
    for message in messages + [refusal(call, X, points) for call in ASKING]:
        assert re.search(r"\[1, 1\] is .*, so row 1 has a missing value", message)


@pytest.mark.parametrize(
    "y",
    [
        np.ma.masked_equal([0, 7, 1], 7),
        np.ma.masked_equal(["a", "?", "b"], "?"),
        pd.Series([0, pd.NA, 1], dtype="Int64"),
        pd.Series(["a", pd.NA, "b"], dtype="string"),
        pd.Categorical(["a", None, "b"]),
        pa.array([0, None, 1]),
    ],
)
def test_a_missing_label_is_refused_with_its_row(y):
    assert all("row 1 has a missing value" in refusal(call, y) for call in LABELLING)


def test_a_masked_array_with_nothing_masked_is_an_array():
    assert KNNClassifier(1).fit(np.ma.array(X), np.ma.array(Y)).score(np.ma.array(X), Y) == 1


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, sparse.dok_array])
def test_a_sparse_table_is_refused_with_the_remedy(kind):
    messages = [refusal(call, kind(X)) for call in TRAINING]
    messages += [refusal(call, X, kind(X)) for call in ASKING + ASKING_ONE]
    assert all("is sparse" in message and ".toarray()" in message for message in messages)


def test_a_pipeline_that_routes_metadata_gets_the_usual_score():
    points, y = load_wine(return_X_y=True)
    ours = make_pipeline(StandardScaler(), KNNClassifier(ties="first"))
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier())
    expected, weights = cross_val_score(theirs, points, y), np.arange(len(y))
    weighted = theirs.fit(points, y).score(points, y, sample_weight=weights)
    with sklearn.config_context(enable_metadata_routing=True):
        np.testing.assert_array_equal(cross_val_score(ours, points, y), expected)
        search = GridSearchCV(ours, {"knnclassifier__k": [5]}).fit(points, y)
        assert search.best_score_ == pytest.approx(expected.mean())
        assert search.best_estimator_.score(points, y, sample_weight=weights) == weighted


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0]])
def test_bad_sample_weights_are_named(weights):
    assert f"sample_weight is {weights}" in refusal(KNNClassifier().fit(X, Y).score, X, Y, weights)


def test_scikit_learns_own_error_catches_an_unfitted_model():
    with pytest.raises(NotFittedError, match=r"Call fit\(X, y\) first"):
        KNNClassifier().explain([0])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("ties", "passing"), [("nearest", set()), ("first", {"check_classifiers_train"})]
)
def test_check_estimator_fails_only_where_it_is_expected_to(ties, passing):
    results = check_estimator(KNNClassifier(ties=ties), on_fail=None, on_skip=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert len(results) > 50
    assert failed == set(EXPECTED_FAILURES) - passing


def test_on_a_tie_predict_can_differ_from_the_argmax_of_the_shares():
    model = KNNClassifier(2).fit([[1], [-3]], ["B", "A"])
    assert (model.predict([[0]]), model.classes_[model.predict_proba([[0]]).argmax()]) == ("B", "A")
