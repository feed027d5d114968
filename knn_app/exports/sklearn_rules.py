"""Where scikit-learn's rules would give a point another class, worked out without it.

It gives a tied vote to the class listed first. It does not say which of several equally near
points vote. And it adds up |difference|^p as it stands, which leaves a float's range if p is large.
"""

from typing import NamedTuple

import numpy as np

from knn_app.analysis.models import fit
from knn_app.scene.datasets import Points
from knn_app.settings import Rules
from knn_core.arrays import Bools, Floats, Ints, batches
from knn_core.search.tallies import count
from knn_core.vote import weigh

_BEYOND = 32  # neighbours after the k-th that are looked at, to see who else is as near
_ROUNDING = 1e-9
_LARGEST_EXPONENT = 307


class Comparison(NamedTuple):
    ours: Ints  # the class of each query in kNN Lab
    theirs: Ints  # and under scikit-learn's rule for ties
    doubts: set[str]  # why scikit-learn may give yet another: "equally_near" or "large_p"


def compare(train: Points, queries: Floats, k: int, rules: Rules) -> Comparison:
    """For a k of at most `len(train)`."""
    model, wider = fit(train, k, rules), fit(train, k + _BEYOND, rules)
    noise = 1e-14 * float(np.abs(train.features / model.scaling_.spread).max())
    ours, theirs, doubts = [], [], set()
    for batch in batches(len(queries), k + _BEYOND, 1_000_000):
        ballot, (distances, rows) = model.ballot(queries[batch]), wider.kneighbors(queries[batch])
        ours.append(model.classes_[ballot.winners])
        theirs.append(model.classes_[ballot.leaders.argmax(axis=0)])
        last = distances[:, k - 1 : k]
        level = np.abs(distances - last) <= _ROUNDING * last + noise
        weights = weigh(distances[:, :k], rules.weights)
        tallies = _tally_bounds(train.y[rows], weights, level, train)
        if _could_lose(theirs[-1], *tallies, exact=rules.weights == "uniform").any():
            doubts.add("equally_near")
        deciding = distances[:, k - 1 if rules.weights == "uniform" else 0 : k + 1]
        exponents = np.abs(np.log10(deciding[deciding > 0]))
        if np.isfinite(rules.p) and (exponents > _LARGEST_EXPONENT / rules.p).any():
            doubts.add("large_p")
    return Comparison(np.concatenate(ours), np.concatenate(theirs), doubts)


def _tally_bounds(
    labels: Ints, weights: Floats, level: Bools, train: Points
) -> tuple[Floats, Floats]:
    """(classes, m) each: the least and the most votes, whichever of the `level` points vote."""
    k, classes = weights.shape[1], int(train.y.max()) + 1
    certain = count(labels[:, :k], weights * ~level[:, :k], classes)
    places, candidates = level[:, :k].sum(axis=1), count(labels, level, classes)
    if level.shape[1] < len(train):  # the level points may go on past those that were looked at
        candidates[np.unique(train.y)[:, None], np.flatnonzero(level[:, -1])] = len(train)
    least = np.maximum(0, places - (candidates.sum(axis=0) - candidates))
    most = np.minimum(places, candidates)
    return certain + least * weights[:, -1], certain + most * weights[:, -1]


def _could_lose(winners: Ints, least: Floats, most: Floats, exact: bool) -> Bools:
    """Whole votes are `exact`. Between equal sums of weights, rounding decides."""
    classes, held = np.arange(len(most))[:, None], least[winners, np.arange(len(winners))]
    if exact:
        passed = np.where(classes < winners, most >= held, most > held)
    else:
        passed = most >= held * (1 - _ROUNDING)
    return np.asarray((passed & (classes != winners)).any(axis=0))
