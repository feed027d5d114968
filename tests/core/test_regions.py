import math
import tracemalloc

import numpy as np
import pytest
from oracles import KINDS, PS, awkward_points
from sklearn.neighbors import KNeighborsClassifier

from knn_core import KNNClassifier, OverBudget, decision_regions, make_population, minkowski
from knn_core.regions.sketch import Sketch


def pixels(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def assert_equals_predict(model, xs, ys, shades=0, ballot=None):
    found = decision_regions(model, xs, ys, shades)
    assert found.labels.shape == found.tied.shape == found.shade.shape == (len(ys), len(xs))
    ballot = ballot or model.ballot(pixels(xs, ys))  # `predict` and `predict_proba` in one search
    shares = ballot.shares.T
    best = shares.max(axis=1)
    tied = np.isclose(shares, best[:, None], rtol=1e-12, atol=0).sum(axis=1) > 1
    assert (found.labels.ravel() == ballot.winners).all()
    assert (found.tied.ravel() == tied).all()
    assert (found.shade.ravel() == np.floor(best * shades + 1e-9)).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", PS)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("ties", ["nearest", "first"])
def test_equals_predict_at_every_pixel(kind, p, weights, ties):
    rng = np.random.default_rng([KINDS.index(kind), PS.index(p), len(weights), len(ties)])
    # Steps of 1/8 land on whole numbers and halves, where distances tie exactly.
    xs, ys = np.arange(-44, 45) / 8, np.arange(-33, 34) / 8
    for n in (rng.integers(1, 9), rng.integers(9, 60)):
        X, y = awkward_points(kind, rng, n), rng.integers(0, rng.integers(2, 6), n)
        k = int(rng.choice([1, 2, 3, 4, 6, 11, n, n + 2]))
        model = KNNClassifier(k, p, weights, ties).fit(X, y)
        assert_equals_predict(model, xs, ys, shades=int(rng.choice([0, 10])))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    ("k", "classes", "shades"), [(1, 10, 0), (4, 3, 0), (40, 2, 0), (9, 4, 10)]
)
def test_equals_predict_on_a_fine_grid(weights, k, classes, shades):
    X, y = make_population("mixture", classes=classes, seed=k).sample(300)
    model = KNNClassifier(k, weights=weights).fit(X, y)
    assert_equals_predict(model, np.linspace(-4, 4, 301), np.linspace(-3, 3, 257), shades)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("ties", ["nearest", "first"])
@pytest.mark.parametrize(("k", "classes", "n"), [(2, 5, 40), (6, 12, 1500), (60, 40, 400)])
def test_each_cell_may_know_only_a_few_of_many_classes(weights, ties, k, classes, n):
    rng = np.random.default_rng([k, len(weights), len(ties)])
    y = rng.integers(0, classes, n)
    X = (rng.normal(size=(classes, 2))[y] + 0.3 * rng.normal(size=(n, 2))).round(1)
    axis = np.arange(-60, 61) / 20
    for shades in (0, 10):
        assert_equals_predict(KNNClassifier(k, 2, weights, ties).fit(X, y), axis, axis, shades)


def test_equals_scikit_learn():
    X, y = make_population("spirals", classes=3).sample(400)
    xs = ys = np.linspace(-3, 3, 200)
    found = decision_regions(KNNClassifier(6, 3, ties="first").fit(X, y), xs, ys)
    expected = KNeighborsClassifier(6, p=3).fit(X, y).predict(pixels(xs, ys))
    assert (found.labels.ravel() == expected).all()


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([0.5], [0.5]),
        ([], [1, 2]),
        (np.linspace(-3, 3, 1000), [0]),
        (np.linspace(3, -3, 40), np.geomspace(0.01, 9, 33)),
        (np.random.default_rng(0).normal(size=50), [1, 1, 0, 2, 1]),
        (np.linspace(-1e6, 1e6, 40), np.linspace(-1e6, 1e6, 40)),
    ],
)
def test_any_grid_will_do(xs, ys):
    assert_equals_predict(KNNClassifier(4).fit(*make_population("blobs").sample(60)), xs, ys)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("scale", "offset"), [(1e-305, 0), (1e-9, 1), (1, 1.7e9), (5e307, 0)])
def test_any_scale_will_do(weights, scale, offset):
    X, y = make_population("moons").sample(40)
    axis = np.linspace(-2, 3, 50) * scale + offset
    model = KNNClassifier(4, weights=weights).fit(X * scale + offset, y)
    assert_equals_predict(model, axis, axis, shades=10)


@pytest.mark.parametrize("standardize", [False, True])
def test_features_in_very_different_units(standardize):
    model = KNNClassifier(1, standardize=standardize).fit([(20, 20000), (60, 130000)], [0, 1])
    assert_equals_predict(model, np.linspace(20, 60, 90), np.linspace(20000, 130000, 70))


def test_more_classes_than_fit_in_a_byte():
    X = np.random.default_rng(0).normal(size=(300, 2))
    axis = np.linspace(-2, 2, 40)
    assert_equals_predict(KNNClassifier(2).fit(X, np.arange(300)), axis, axis)


def test_most_pixels_are_never_looked_at_singly():
    axis, spent = np.linspace(-2, 3, 600), []
    model = KNNClassifier(15).fit(*make_population("moons").sample(200))
    decision_regions(model, axis, axis, budget=600 * 600, progress=spent.append)
    assert 0 < spent[-1] < 1  # fewer distances than pixels, though each pixel has 15 voters


def test_memory_stays_bounded_when_nothing_can_be_proven():
    # At p = ∞, points in one column are all equally far from most of this grid.
    X = np.column_stack([np.zeros(400), np.linspace(0, 1, 400)])
    model = KNNClassifier(3, math.inf).fit(X, np.arange(400) % 2)
    tracemalloc.start()
    found = decision_regions(model, np.linspace(5, 6, 400), np.linspace(0, 1, 400))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not found.labels.any()
    assert peak < 60e6


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("k", "p", "weights"), [(1, 2, "uniform"), (6, 1, "uniform"), (9, 3, "distance")]
)
def test_regions_that_start_from_a_tree_equal_predict(whole, k, p, weights):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9000, 2)) * 30
    model = KNNClassifier(k, p, weights).fit(
        np.round(X) if whole else X, rng.integers(3, size=9000)
    )
    xs, ys = np.arange(-60.0, 41), np.arange(-20, 90, 0.5)
    expected = model.predict(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    np.testing.assert_array_equal(decision_regions(model, xs, ys).labels.ravel(), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", [1, 2, 2.5, 40, math.inf])
def test_awkward_points_from_a_tree_equal_predict(kind, p):
    rng = np.random.default_rng(int(min(p, 99) * 2))
    X = awkward_points(kind, rng, 600)
    y = (X[:, 0] > 0) + (rng.random(600) < 0.1)  # so that some cells hold one class alone
    y, xs, ys = y.astype(int) + (X[:, 1] > 2), np.arange(-70, 71) / 16, np.arange(-60, 41) / 8
    # The scan takes most of the time, and one serves every k.
    distances, rows = KNNClassifier(4, p, algorithm="scan").fit(X, y).kneighbors(pixels(xs, ys))
    for k, weights in [(1, "uniform"), (4, "uniform"), (3, "distance")]:
        model = KNNClassifier(k, p, weights).fit(X, y)
        ballot = model._vote(distances[:, :k], rows[:, :k])
        assert_equals_predict(model, xs, ys, shades=10, ballot=ballot)


def test_a_budget_stops_the_work():
    model = KNNClassifier(3).fit(*make_population("noise").sample(5000))
    axis = np.linspace(-2, 2, 300)
    with pytest.raises(OverBudget, match="over 100000 distances"):
        decision_regions(model, axis, axis, budget=1e5)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("far", [1.2e308, -1.7e308])
def test_distances_at_the_edge_of_a_floats_range(weights, far):
    model = KNNClassifier(2, weights=weights).fit([[far, 0], [1.5e308, 0]], [0, 1])
    assert_equals_predict(model, np.linspace(0, 1, 200), np.linspace(0, 1, 200), shades=10)


def test_a_class_for_each_point_takes_little_memory():
    X, axis = np.random.default_rng(0).random((2000, 2)), np.linspace(0, 1, 200)
    model = KNNClassifier(1).fit(X, np.arange(2000))
    tracemalloc.start()
    found = decision_regions(model, axis, axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.labels.ravel() == model.kneighbors(pixels(axis, axis))[1][:, 0]).all()
    assert peak < 80e6


@pytest.mark.parametrize("p", [1, 1.1, 1.5, 2, 3, 5, 5.5, 40, math.inf])
@pytest.mark.parametrize(("view", "offset"), [(1, 0), (1e-6, 0), (1e4, 0), (1, 1.7e9)])
def test_rough_distances_stay_well_within_their_drift(p, view, offset):
    rng, k = np.random.default_rng(0), 20
    points = offset + rng.normal(size=(400, 2)) * rng.choice([1e-4, 1, 30], (400, 1))
    xs, ys = offset + 0.5 + view * rng.uniform(-1, 1, (2, 300))
    sketch = Sketch(xs, ys, points, k, float(p))
    *centres, error = sketch.centres(1)
    near = np.abs(sketch.points).max(axis=1) < 50
    scale = np.ptp(sketch.points[near, 0]) / np.ptp(points[near, 0])
    true = minkowski(np.column_stack([xs, ys])[:, None], points, p) * scale
    rough = sketch.distances(*(axis[:, None] for axis in centres), np.arange(400))
    assert np.sort(true)[:, k - 1].max() <= 2
    assert np.abs(rough - true)[true < 6].max() < error / 2
    assert (rough[true >= 6] > 5.9).all()


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("view", [1e-3, 1e-5, 1e-7, 1e-13])
@pytest.mark.parametrize("p", [1.5, 2, 3])
def test_a_boundary_is_exact_however_far_one_zooms_in(weights, view, p):
    model = KNNClassifier(3, p, weights).fit([(-1, 0), (1, 0), (0, 2), (0, -2)], [0, 1, 0, 1])
    axis = view * np.linspace(-1, 1, 41)
    assert len(np.unique(decision_regions(model, axis, axis).labels)) == 2
    assert_equals_predict(model, axis, axis, shades=10)


def test_zooming_into_one_region_costs_next_to_nothing():
    model = KNNClassifier(5).fit(*make_population("moons").sample(200))
    axis = np.linspace(0, 1e-9, 600)
    labels = decision_regions(model, axis, axis, budget=1e5).labels
    assert (labels == model.predict([(0, 0)])).all()


@pytest.mark.parametrize(("n", "k"), [(127, 127), (128, 127), (300, 200), (40_000, 33_000)])
def test_counts_at_the_limits_of_short_integers(n, k):
    X = np.random.default_rng(n).normal(size=(n, 2))
    axis = np.linspace(-3, 3, 9)
    for y in (X[:, 0] > 0, np.arange(n) == 0):
        assert_equals_predict(KNNClassifier(k).fit(X, y), axis, axis, shades=100)
