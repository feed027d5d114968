"""Whether a lowest error is called luck, against really shuffling the labels and starting again."""

import numpy as np
import pytest
from frames import frame_of, text
from scipy.stats import binomtest

from knn_app.analysis import luck
from knn_app.analysis.tuning import GRID_P
from knn_app.scene.datasets import Points
from knn_app.settings import Settings
from knn_core import error_curve, make_population

RULES = Settings().rules


def best_curve(X, y, tried, folds):
    curves = [error_curve(X, y, len(y), folds=folds, **rules._asdict()) for rules in tried]
    return min(curves, key=lambda curve: curve.cv_error.min())


def called_luck(X, y, tried=(RULES,), folds=10):
    return luck.is_luck(best_curve(X, y, tried, folds), Points(X, y), tried)


@pytest.mark.parametrize(
    ("sizes", "tried", "folds"),
    [
        ((8, 7), [RULES], 10),
        ((15, 5), [RULES._replace(ties="first")], 5),
        ((5, 5, 5), [RULES], "loo"),
        ((20, 20), [RULES._replace(weights="distance")], 10),
        ((10, 10), [RULES._replace(p=p) for p in GRID_P], 10),
        ((21, 21), [RULES], "loo"),
        ((56, 24), [RULES], 10),
        ((14,) * 5, [RULES], 10),
        ((60, 60), [RULES], 10),
    ],
)
def test_the_verdict_is_that_of_shuffling(sizes, tried, folds):
    """The same points get labels that follow their position ever more closely."""
    rng, y = np.random.default_rng(sum(sizes)), np.repeat(np.arange(len(sizes)), sizes)
    X = rng.normal(size=(len(y), 2)) + 6 * y[:, None]

    def lowest(labels):
        return best_curve(X, labels, tried, folds).cv_error.min()

    shuffles = [rng.permutation(y) for _ in range(200)]
    by_luck, verdicts = np.array([lowest(labels) for labels in shuffles]), set()
    for kept in np.linspace(0, 1, 30) ** 1.5:
        labels, mixed = y.copy(), rng.random(len(y)) > kept
        labels[mixed] = rng.permutation(y[mixed])
        chance = np.mean(by_luck <= lowest(labels))
        if not 0.005 < chance < 0.12:
            assert called_luck(X, labels, tried, folds) == (chance > 0.05), (kept, chance)
            verdicts.add(chance > 0.05)
    assert verdicts == {True, False}
    # The test is valid: the shuffles that did best are nearly all that it takes for real.
    luckiest = [shuffles[i] for i in by_luck.argsort()[:30]]
    assert sum(not called_luck(X, labels, tried, folds) for labels in luckiest) <= 16


def test_shuffling_at_once_gives_the_errors_of_shuffling_one_by_one():
    X, y = make_population("blobs").sample(23)
    orders = np.random.default_rng(0).random((6, 23)).argsort(axis=1)
    for rules in (RULES, RULES._replace(p=1, weights="distance", ties="first")):
        curve = best_curve(X, y, [rules], 5)
        search = luck.fit(Points(X, y), 23, rules).kneighbors(X)
        expected = [best_curve(X, y[o], [rules], curve.fold_of[o]).cv_error for o in orders]
        found = luck._shuffled_errors(curve, orders, rules, *search)
        assert found == pytest.approx(np.array(expected))


def test_many_points_are_judged_without_shuffling(monkeypatch):
    monkeypatch.delattr(luck, "_shuffled_errors")
    for flip, expected in ((0.5, True), (0.42, False)):
        X, y = make_population("moons", flip=flip).sample(3000)
        assert luck.is_luck(error_curve(X, y, 100), Points(X, y), [RULES]) == expected


@pytest.mark.parametrize("page", ["curve", "compare", "grid"])
def test_a_clear_pattern_in_few_points_is_not_luck(page):
    rng = np.random.default_rng(0)
    X = rng.normal(0, 0.4, (15, 2)) + np.repeat([(-2, 0), (2, 0)], [8, 7], axis=0)
    one_stray = [0] * 7 + [1] * 8
    for frame in (frame_of(page=page, n=20), frame_of(X, one_stray, page=page, k=3)):
        assert "luck" not in text(frame, "caption")


def test_two_pairs_prove_nothing():
    frame = frame_of([(0, 0), (0, 1), (5, 0), (5, 1)], [0, 0, 1, 1], page="curve", k=1)
    assert "With only 4 points" in text(frame, "caption")


@pytest.mark.parametrize(
    ("count", "other"), [(0, 0), (5, 0), (6, 0), (9, 2), (10, 2), (5140, 4900)]
)
def test_the_sign_test_is_scipys(count, other):
    chance = binomtest(count, count + other, alternative="greater").pvalue if count else 1
    assert luck.is_measurably_more(count, other) == (chance < 0.025)
    assert luck.is_measurably_more(count, other, rivals=5) == (chance < 0.005)
