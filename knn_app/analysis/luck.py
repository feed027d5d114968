"""Could a result be luck? The two tests on which every verdict about k and p rests.

The lowest of many errors flatters, so it is set against the lowest that the same search finds when
the labels are shuffled. A formula gives that chance at once. Where it leaves doubt, as it does on
few points, the labels are really shuffled.
"""

import math
from collections.abc import Sequence

import numpy as np

from knn_app.analysis.models import fit
from knn_app.analysis.tuning import best_k_of, offered
from knn_app.scene.datasets import Points
from knn_app.settings import Rules
from knn_core import ErrorCurve
from knn_core.arrays import Bools, Floats, Ints
from knn_core.data.randomness import uniforms
from knn_core.selection import elect_at_every_k

_LUCKY = 0.05  # a result is luck if shuffled labels do as well more often than this
_MOST_SHUFFLED = 80  # points
_ROUNDS, _SHUFFLES = 8, 25  # in each round
_MEASURABLE = 0.025  # the chance of a lead of two standard errors


def is_luck(curve: ErrorCurve, points: Points, tried: Sequence[Rules], odd: bool = False) -> bool:
    """Whether this curve's lowest error, the lowest under all the rules `tried`, could be luck."""
    sizes, best_k = np.bincount(curve.labels), best_k_of(curve, odd)
    lowest = float(curve.cv_error[best_k - 1])
    right = len(points) - int(misses(curve, best_k).sum())
    if right <= sizes.max() or lowest >= error_of_guessing(curve):
        return True
    # Other values of p find mostly the same neighbours, so six are worth about two and a half.
    # An even k answers much as its odd neighbours do, so leaving those out saves few tries.
    chance = math.sqrt(len(tried)) * _chance_of_as_many_right(right, sizes, len(curve.k))
    # The fewer the points, the more the formula overstates that chance.
    if len(points) <= _MOST_SHUFFLED and _LUCKY < chance < min(0.5, 13 / len(points)):
        return _shuffles_do_as_well(lowest, curve, points, tried, offered(len(curve.k), odd))
    return chance > _LUCKY


def is_measurably_worse(wrong: Bools, best_wrong: Bools, rivals: int = 1) -> bool:
    """McNemar's exact test on the points that only one of two models gets wrong.

    `rivals` is the number of models from which the worse one was picked.
    """
    worse, better = int(np.sum(wrong & ~best_wrong)), int(np.sum(best_wrong & ~wrong))
    return is_measurably_more(worse, better, rivals)


def is_measurably_more(count: int, other: int, rivals: int = 1) -> bool:
    """Whether a fair coin would rarely share out `count + other` so unevenly."""
    tosses, heads = count + other, np.arange(other)
    log_ways = np.cumsum(np.log(np.append(1, (tosses - heads) / (heads + 1))))
    return bool(rivals * np.exp(log_ways - tosses * math.log(2)).sum() < _MEASURABLE)


def misses(curve: ErrorCurve, k: int) -> Bools:
    """The points that cross-validation gets wrong at k."""
    return np.asarray(curve.cv_winners[:, k - 1] != curve.labels)


def error_of_guessing(curve: ErrorCurve) -> float:
    """Of always answering the largest class."""
    return round(float(1 - np.bincount(curve.labels).max() / len(curve.labels)), 14)


def _chance_of_as_many_right(right: int, sizes: Ints, ks: int) -> float:
    """About how often some k up to `ks` gets so many points right when labels ignore position."""
    n, k = sizes.sum(), np.arange(1, ks + 1)
    truths = sizes / n
    # One voter answers with each class in proportion. More voters favour the large classes.
    answers = (sizes / sizes.max()) ** np.sqrt(k)[:, None]
    answers /= answers.sum(axis=1, keepdims=True)
    usual = answers @ truths
    lead = (right - 0.5) / n - usual
    # The variance of Cohen's kappa, doubled because neighbours vote for each other.
    variance = 2 * (usual + usual**2 - (answers * truths * (answers + truths)).sum(axis=1)) / n
    # Among many classes a right answer is rare, and such counts have a longer tail (Bernstein).
    variance += np.maximum(0, 1 - 2 * usual) * lead / (3 * n)
    scores = lead / np.sqrt(2 * np.maximum(variance, 1e-18))
    tails = np.array([math.erfc(score) / 2 for score in scores.tolist()])
    # A large k answers much as the one before it did, so it counts as less of a new try.
    return float(tails @ k**-0.9)


def _shuffles_do_as_well(
    lowest: float, curve: ErrorCurve, points: Points, tried: Sequence[Rules], ks: Ints
) -> bool:
    """A permutation test, which stops as soon as its outcome is plain."""
    n, as_well = len(points), 0
    searches = [(rules, *fit(points, n, rules).kneighbors(points.features)) for rules in tried]
    for turn in range(_ROUNDS):
        orders = uniforms(_SHUFFLES, n, turn).argsort(axis=1)
        curves = np.array([_shuffled_errors(curve, orders, *search) for search in searches])
        errors = curves[:, :, ks - 1].min(axis=(0, 2))
        as_well += int(np.sum(errors <= lowest + 1e-12))
        if as_well >= _LUCKY * _ROUNDS * _SHUFFLES:
            return True
        if as_well <= turn - 3:
            return False
    return False


def _shuffled_errors(
    curve: ErrorCurve, orders: Ints, rules: Rules, distances: Floats, rows: Ints
) -> Floats:
    """The cross-validation curve of each shuffle, from one list of every point's neighbours.

    A label takes its fold along, so the folds stay stratified.
    """
    labels, folds, ks = curve.labels[orders], curve.fold_of[orders], len(curve.k)
    other_fold = folds[:, rows] != folds[:, :, None]
    votes = other_fold & (other_fold.cumsum(axis=2) <= ks)
    voters = labels[:, rows][votes].reshape(-1, ks)
    away = np.broadcast_to(distances, votes.shape)[votes].reshape(-1, ks)
    winners = elect_at_every_k(voters, away, len(curve.classes), rules.weights, rules.ties)
    wrong = winners.reshape(*labels.shape, ks) != labels[:, :, None]
    fold_sizes = np.bincount(curve.fold_of)
    shares = 1 / (len(fold_sizes) * fold_sizes[folds])
    return np.asarray((wrong * shares[:, :, None]).sum(axis=1))
