import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import make_moons

from knn_core import SHAPES, KDTree, make_population

every_shape = pytest.mark.parametrize("shape", SHAPES)


@every_shape
def test_more_points_extend_the_same_sample(shape):
    population = make_population(shape, flip=0.1, seed=4)
    (few_X, few_y), (X, y) = population.sample(50), population.sample(333)
    np.testing.assert_allclose(few_X, X[:50], rtol=0, atol=1e-14)
    np.testing.assert_array_equal(few_y, y[:50])


@every_shape
def test_more_noise_moves_each_point_along_a_line(shape):
    (a, y), (b, _), (c, noisy_y) = (
        make_population(shape, noise=noise).sample(99) for noise in (0, 0.1, 0.3)
    )
    np.testing.assert_allclose(c - a, 3 * (b - a), atol=1e-12)
    np.testing.assert_array_equal(y, noisy_y)


def test_more_flips_add_to_those_there_are():
    (X, clean), (_, some), (same_X, more) = (
        make_population("blobs", flip=flip).sample(5000) for flip in (0, 0.1, 0.3)
    )
    np.testing.assert_array_equal(X, same_X)
    np.testing.assert_array_equal(more[some != clean], some[some != clean])
    assert np.mean(more != clean) == pytest.approx(0.3, abs=0.02)


def test_seeds_and_draws_give_different_samples():
    samples = [
        make_population("moons", seed=s).sample(5, draw=d)[0] for s in (0, 1) for d in (0, 1)
    ]
    assert len(np.unique(samples)) == 40


def test_balance_shrinks_the_last_class():
    _, y = make_population("blobs", classes=3, balance=0.1).sample(21000)
    assert stats.chisquare(np.bincount(y), [10000, 10000, 1000]).pvalue > 0.01


@every_shape
def test_every_class_count_can_be_drawn(shape):
    for classes in range(2, SHAPES[shape].most_classes + 1):
        assert set(make_population(shape, classes=classes).sample(500)[1]) == set(range(classes))


@every_shape
def test_the_sample_follows_the_stated_density(shape):
    population = make_population(shape, noise=0.3, balance=0.5, flip=0.1)
    X, y = population.sample(20000)
    edges, step = np.linspace(-6, 6, 61), 0.2
    middles = edges[:-1] + step / 2
    grid = np.stack(np.meshgrid(middles, middles, indexing="ij"), axis=-1).reshape(-1, 2)
    mass = population.density(grid) * step**2
    assert mass.sum() == pytest.approx(1, abs=2e-3)
    for label in np.unique(y):
        seen = np.histogram2d(*X[y == label].T, bins=edges[::5])[0]
        expected = len(X) * mass[:, label].reshape(12, 5, 12, 5).sum(axis=(1, 3))
        assert (np.abs(seen - expected) < 4.5 * np.sqrt(expected) + 3).all()


def test_two_blobs_have_the_textbook_density_and_posterior():
    population = make_population("blobs", classes=2, noise=0.7)
    Q = np.random.default_rng(0).normal(size=(50, 2))
    joint = np.column_stack([stats.multivariate_normal((x, 0), 0.49).pdf(Q) / 2 for x in (-1, 1)])
    np.testing.assert_allclose(population.density(Q), joint)
    np.testing.assert_allclose(population.posterior(Q), joint / joint.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("noise", [0, 0.001])
def test_the_posterior_does_not_underflow_far_from_the_data(noise):
    posterior = make_population("xor", noise=noise, flip=0.2).posterior([(50, 50), (-50, 50)])
    np.testing.assert_allclose(posterior, [[0.8, 0.2], [0.2, 0.8]])


def test_pure_noise_says_nothing_about_the_label():
    posterior = make_population("noise", classes=4).posterior([(0, 0), (1.3, -2), (9, 9)])
    np.testing.assert_allclose(posterior, 0.25)


def test_the_moons_lie_where_scikit_learns_do():
    X, y = make_population("moons", noise=0).sample(200)
    their_X, their_y = make_moons(4000)
    distances, rows = KDTree(their_X).query(X)
    assert distances.max() < 0.002
    np.testing.assert_array_equal(their_y[rows[:, 0]], y)


@pytest.mark.parametrize(
    ("shape", "settings", "says"),
    [
        ("moon", {}, "got 'moon'"),
        ("moons", {"classes": 3}, "classes for moons must be 2, got 3"),
        ("moons", {"noise": -1}, "got -1"),
        ("moons", {"flip": float("nan")}, "got nan"),
        ("moons", {"seed": -2}, "got -2"),
    ],
)
def test_bad_settings_are_named(shape, settings, says):
    with pytest.raises(ValueError, match=says):
        make_population(shape, **settings)


@pytest.mark.parametrize("noise", [0, 0.001, 0.3, 0.6, 2, 10])
@pytest.mark.parametrize("flip", [0, 0.1])
def test_the_bayes_error_equals_its_closed_form(noise, flip):
    crossing = stats.norm.cdf(-1 / noise) if noise else 0  # of one axis, from 1 away
    for shape, clean in [("blobs", crossing), ("xor", 2 * crossing * (1 - crossing))]:
        population = make_population(shape, classes=2, noise=noise, flip=flip)
        assert population.bayes_error() == pytest.approx(flip + clean * (1 - 2 * flip), abs=3e-5)


def test_the_bayes_error_of_unequal_blobs_and_of_pure_noise():
    edge = 0.7**2 * np.log(4) / 2
    expected = 0.8 * stats.norm.sf(edge, -1, 0.7) + 0.2 * stats.norm.cdf(edge, 1, 0.7)
    unequal = make_population("blobs", classes=2, noise=0.7, balance=0.25)
    assert unequal.bayes_error() == pytest.approx(expected, abs=3e-5)
    assert make_population("noise", classes=4).bayes_error() == pytest.approx(0.75)


@every_shape
def test_the_bayes_rule_makes_the_bayes_error_on_a_sample(shape):
    population = make_population(shape)
    X, y = population.sample(6000)
    wrong = np.sum(population.posterior(X).argmax(axis=1) != y)
    assert stats.binomtest(int(wrong), 6000, population.bayes_error()).pvalue > 0.001


@pytest.mark.parametrize("noise", [0, 0.01, 0.3])
def test_the_posterior_on_a_grid_equals_the_posterior(noise):
    population = make_population("spirals", classes=3, noise=noise, balance=0.3, flip=0.05)
    xs, ys = np.linspace(-9, 9, 41), np.linspace(-3, 3, 30)
    expected = population.posterior(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    np.testing.assert_allclose(population.posterior_on_grid(xs, ys).reshape(-1, 3), expected)
