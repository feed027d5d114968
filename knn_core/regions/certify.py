"""Proving that every pixel of a cell gets the same class.

A `Contest` gives each class a least and a most number of votes. If one class's least beats every
other's most, it wins the whole cell.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Bools, Floats, Ints
from knn_core.regions.contest import Contest
from knn_core.regions.rules import Outcome, Rules
from knn_core.regions.sketch import Rough
from knn_core.search.tallies import first_true, several_true
from knn_core.search.top_k import least_of


class Proof(NamedTuple):
    proven: Bools  # (parts, cells)
    outcome: Outcome  # meaningful where proven
    counted: Ints  # what an unproven part goes on with: a tally of the votes that are sure, …
    undecided: Bools  # … and the candidates that remain


@np.errstate(all="ignore")  # an infinite or undefined bound proves nothing, which is safe
def certify(contest: Contest, rules: Rules, will_be_cut: bool) -> Proof:
    """Short lists of candidates are only worth making for parts that will be cut again."""
    if rules.weights == "uniform":
        return _by_counts(contest, rules, will_be_cut)
    return _by_weights(contest, rules)


def _by_counts(contest: Contest, rules: Rules, will_be_cut: bool) -> Proof:
    """With one vote each. A certain point then retires: it is counted once, and forgotten."""
    sure = contest.counted + contest.certain_votes
    least, most = sure + contest.fewest_seats, sure + contest.most_seats
    contenders = leaders = most >= least.max(axis=0)
    tied = several_true(contenders)
    proven = ~tied | ~(contenders & (least < most)).any(axis=0)
    undecided = contest.possible ^ contest.certain

    # A tie is settled too if one contender's nearest point is nearer than the others' everywhere.
    if rules.ties == "nearest":
        to_own = contest.distances + _far_unless(contest.members)
        closest = least_of(to_own) + _far_unless(contenders)
        leaders = contenders & (closest <= closest.min(axis=0) + 2 * contest.drift)
        proven &= ~several_true(leaders)
        if will_be_cut:  # each contender keeps the points that may be its nearest
            may_break_tie = (closest + 2 * contest.drift) * contenders
            kept = (to_own <= may_break_tie[..., None]) & contest.certain
            sure, undecided = sure - contest.count(kept), undecided | kept.any(axis=0)
        else:
            sure, undecided = sure - contest.certain_votes, contest.possible

    shade: Ints = np.zeros(tied.shape, np.int8)
    if rules.shades:
        shade = rules.shade(least.max(axis=0) / rules.k)
        proven &= shade == rules.shade(most.max(axis=0) / rules.k)
    return Proof(proven, Outcome(first_true(leaders), tied, shade), sure, undecided)


def _far_unless(chosen: Bools) -> Rough:
    """To be added to distances: that is several times as fast as `np.where`."""
    far = (~chosen).view(np.int8).astype(np.float32)
    far *= 1e30
    return far


def _by_weights(contest: Contest, rules: Rules) -> Proof:
    """With votes of 1/distance. No point retires, as its weight varies across the cell."""
    distances, drift = contest.distances, contest.drift
    lightest = 1 / (contest.last_in + drift)  # of the doubtful points
    # A doubtful point is at least dₖ₊₁ − 2r from the centre, and r less from some pixel.
    heaviest = 1 / np.maximum(contest.first_out - 3 * drift, 0)
    least = contest.weigh(distances + drift) + contest.fewest_seats * lightest
    most = contest.weigh(distances - drift)
    most = most + np.where(contest.most_seats > 0, contest.most_seats * heaviest, 0)
    rounding = (distances.shape[-1] + 8) * np.float64(np.finfo(np.float32).eps)
    least, most = least / (1 + rounding), most * (1 + rounding)

    contenders = ~(most < least.max(axis=0))
    tied, (low, high) = several_true(contenders), _share_bounds(least, most, contenders)
    shade = rules.shade(low)
    outcome = Outcome(first_true(contenders), tied, shade)
    proven = ~tied & (shade == rules.shade(high))
    return Proof(proven, outcome, np.zeros_like(contest.certain_votes), contest.possible)


def _share_bounds(least: Floats, most: Floats, leader: Bools) -> tuple[Floats, Floats]:
    """The lowest and highest share of the vote that a part's only contender can have."""
    rivals_least, rivals_most = (np.where(leader, 0, votes).sum(axis=0) for votes in (least, most))
    low = 1 / (1 + rivals_most / least.max(axis=0))
    high = 1 / (1 + rivals_least / most.max(axis=0))
    return np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1)
