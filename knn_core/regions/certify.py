"""Proving that every pixel of a cell gets the same class.

Let every pixel lie within r of the cell's centre, and let d₁ ≤ d₂ ≤ … be the distances from the
centre to the training points. By the triangle inequality, moving to a pixel changes each distance
by at most r, so the gap between two distances changes by at most 2r. Therefore a point at distance

    d < dₖ₊₁ − 2r   is among the k nearest of every pixel,
    d > dₖ + 2r     is among the k nearest of none,

and only the points in between are in doubt. That gives each class a least and a most number of
votes. If one class's least beats every other's most, it wins the whole cell.

Arrays here describe m cells with up to w candidates each; padding has distance inf.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Bools, Floats, Ints
from knn_core.classifier import KNNClassifier
from knn_core.search.powers import SLACK
from knn_core.search.tallies import count, first_true, several_true
from knn_core.search.top_k import kth_and_next, nearest, nearest_rows
from knn_core.vote import elect, weigh


@dataclass(frozen=True)
class Rules:
    """What a proof needs to know about the model."""

    k: int
    p: float
    weights: str
    ties: str
    shades: int
    classes: int
    labels: Ints  # each row's class, and a spare entry for `no_row`

    @classmethod
    def of(cls, model: KNNClassifier, shades: int) -> Self:
        k, classes = model.voters(), len(model.classes_)
        weights = model.weights if k > 1 else "uniform"  # a lone voter wins whatever it weighs
        can_tie = weights == "distance" or (k > 1 and (classes > 2 or k % 2 == 0))
        ties = model.ties if can_tie else "first"
        return cls(k, float(model.p), weights, ties, shades, classes, np.append(model.labels_, 0))

    @property
    def no_row(self) -> int:
        return len(self.labels) - 1

    def shade(self, share: Floats) -> Ints:
        # The nudge keeps a share such as 0.7 from rounding down to 6.999… tenths.
        return (share * self.shades + 1e-9).astype(np.intp)


class Outcome(NamedTuple):
    """For each of m cells or pixels."""

    winners: Ints
    tied: Bools
    shade: Ints

    @staticmethod
    def unanimous(winners: Ints, rules: Rules) -> Outcome:
        return Outcome(winners, np.zeros(len(winners), bool), np.full(len(winners), rules.shades))

    def of(self, cells: Ints | Bools) -> Outcome:
        """For some of the cells, as (cells, 1, 1) arrays that can be painted."""
        return Outcome(
            self.winners[cells, None, None],
            self.tied[cells, None, None],
            self.shade[cells, None, None],
        )


class Proof(NamedTuple):
    proven: Bools  # (m,)
    outcome: Outcome  # meaningful where proven
    counted: Ints  # (classes, m): what the quarters of an unproven cell inherit, …
    lengths: Ints  # (m,)
    rows: Ints  # … with its remaining candidates, cell after cell


def classify(distances: Floats, rows: Ints, counted: Ints, rules: Rules) -> Outcome:
    """Single pixels: the classifier's own ranking and vote, added to the votes already counted.

    `distances` is (pixels in a cell, m, w), and `rows` and `counted` are those of the cells.
    """
    pixels, _, width = distances.shape
    if rules.k == 1:
        return Outcome.unanimous(rules.labels[nearest_rows(distances, rows, 1)[:, 0]], rules)
    seats = rules.k - counted.sum(axis=0)
    k = int(seats.max())
    if rules.weights == "uniform":
        labels = rules.labels[nearest_rows(distances, rows, k)]
        weights: NDArray[Any] = np.tile(np.arange(k)[:, None] < seats, pixels).T
    else:  # no vote is counted early, as each pixel weighs it differently
        every_line = np.tile(rows.T, pixels).T
        near, rows = nearest(distances.reshape(-1, width), every_line, k)
        labels, weights = rules.labels[rows], weigh(near, rules.weights)
    tally = np.tile(counted, pixels) + count(labels, weights, rules.classes)
    ballot = elect(tally, labels, rules.ties)
    shade = rules.shade(ballot.shares.max(axis=0)) if rules.shades else np.zeros_like(labels[:, 0])
    return Outcome(ballot.winners, ballot.tied, shade)


@np.errstate(all="ignore")  # an infinite or undefined bound proves nothing, which is safe
def certify(
    distances: Floats, rows: Ints, counted: Ints, radius: float, wanted: Bools, rules: Rules
) -> Proof:
    """Prove what can be proven about m cells, from their centres' distances to their candidates."""
    contest = _Contest(distances, rows, rules.k - counted.sum(axis=0), radius, rules)
    if rules.weights == "uniform":
        proven, outcome, retired = _by_counts(contest, counted, rules)
    else:
        proven, outcome, retired = _by_weights(contest, rules)

    # The quarters inherit retired points as votes, and the others as candidates.
    kept = np.flatnonzero((wanted & ~proven)[contest.cell] & ~retired)
    all_retire = retired is contest.certain  # then they have been counted already
    votes = contest.certain_votes if all_retire else contest.tally(np.flatnonzero(retired))
    lengths = np.bincount(contest.cell[kept], minlength=len(distances))
    return Proof(proven, outcome, counted + votes, lengths, contest.row[kept])


class _Contest:
    """Who may take each cell's open seats, and how many of them each class may get."""

    def __init__(self, distances: Floats, rows: Ints, seats: Ints, radius: float, rules: Rules):
        m, width = distances.shape
        self._shape = rules.classes, m
        self.last_in, self.first_out = _last_in_and_first_out(distances, seats, rules.k)
        self.drift = radius + (radius + self.last_in) * SLACK + 1e-300

        # One entry for each point that may be a neighbour somewhere in its cell.
        farthest = self.last_in + 2 * self.drift
        within = distances <= farthest[:, None]
        if np.isinf(farthest).any():
            within &= rows != rules.no_row
        possible = np.flatnonzero(within)
        self.cell = possible // width
        self.row, self.near = rows.ravel()[possible], distances.ravel()[possible]
        surely_in = self.first_out - 2 * self.drift
        self.certain = self.near < surely_in[self.cell]
        self.slot = rules.labels[self.row] * m + self.cell  # its place in a (classes, m) tally

        # The seats that the certain points leave go to doubtful ones, as few or as many as may be.
        self.certain_votes = self.tally(np.flatnonzero(self.certain))
        doubtful = self.tally(slice(None)) - self.certain_votes
        free = seats - self.certain_votes.sum(axis=0)
        self.fewest_seats = np.maximum(0, doubtful + (free - doubtful.sum(axis=0)))
        self.most_seats = np.minimum(free, doubtful)

    def tally(self, entries: Ints | slice, weights: Floats | None = None) -> NDArray[Any]:
        sums = np.bincount(self.slot[entries], weights, minlength=math.prod(self._shape))
        return sums.reshape(self._shape)


def _last_in_and_first_out(distances: Floats, seats: Ints, k: int) -> tuple[Floats, Floats]:
    """dₖ and dₖ₊₁. Too small a dₖ₊₁ is safe, and a lone voter's is not worth finding."""
    last_in, first_out = kth_and_next(distances, seats) if k > 1 else [distances.min(axis=1)] * 2
    # A distance that overflowed is only known to be at least this.
    return last_in, np.minimum(first_out, 1e308)


def _by_counts(contest: _Contest, counted: Ints, rules: Rules) -> tuple[Bools, Outcome, Bools]:
    """With one vote each: which cells are proven, their outcome, and the points that can retire."""
    sure = counted + contest.certain_votes
    least, most = sure + contest.fewest_seats, sure + contest.most_seats
    contenders = most >= least.max(axis=0)
    tied, winners = several_true(contenders), first_true(contenders)
    proven = ~tied | ~(contenders & (least < most)).any(axis=0)
    retired = contest.certain  # counted once and forgotten, unless its distance may break a tie

    # A tie is settled too if one contender's nearest point is nearer than the others' everywhere.
    # Until then, each contender keeps the points that may be its nearest.
    if rules.ties == "nearest":
        closest = np.full(contenders.size, np.inf)
        np.minimum.at(closest, contest.slot, contest.near)
        reach = np.where(contenders, closest.reshape(contenders.shape), np.inf)
        may_be_nearest = contenders & ~(reach > reach.min(axis=0) + 2 * contest.drift)
        winners = first_true(may_be_nearest)
        proven &= ~several_true(may_be_nearest)
        may_break_tie = np.where(contenders & tied, reach + 2 * contest.drift, -np.inf)
        retired = retired & (contest.near > may_break_tie.ravel()[contest.slot])

    shade = np.zeros_like(winners)
    if rules.shades:
        shade = rules.shade(least.max(axis=0) / rules.k)
        proven &= shade == rules.shade(most.max(axis=0) / rules.k)
    return proven, Outcome(winners, tied, shade), retired


def _by_weights(contest: _Contest, rules: Rules) -> tuple[Bools, Outcome, Bools]:
    """The same for votes of 1/distance. No point retires, as its weight varies across the cell."""
    certain = np.flatnonzero(contest.certain)
    near, drift = contest.near[certain], contest.drift[contest.cell[certain]]
    lightest = 1 / (contest.last_in + contest.drift)  # of the doubtful points
    # A doubtful point is at least dₖ₊₁ − 2r from the centre, and r less from some pixel.
    heaviest = 1 / np.maximum(contest.first_out - 3 * contest.drift, 0)
    least = contest.tally(certain, 1 / (near + drift)) + contest.fewest_seats * lightest
    most = contest.tally(certain, 1 / np.maximum(near - drift, 0))
    most = most + np.where(contest.most_seats > 0, contest.most_seats * heaviest, 0)

    contenders = ~(most < least.max(axis=0) * (1 - SLACK))
    tied, (low, high) = several_true(contenders), _share_bounds(least, most, contenders)
    shade = rules.shade(low)
    proven = ~tied & (shade == rules.shade(high))
    outcome = Outcome(first_true(contenders), tied, shade)
    return proven, outcome, np.zeros_like(contest.certain)


def _share_bounds(least: Floats, most: Floats, leader: Bools) -> tuple[Floats, Floats]:
    """The lowest and highest share of the vote that a cell's only contender can have."""
    rivals_least, rivals_most = (np.where(leader, 0, votes).sum(axis=0) for votes in (least, most))
    low = 1 / (1 + rivals_most / least.max(axis=0))
    high = 1 / (1 + rivals_least / most.max(axis=0))
    return np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1)
