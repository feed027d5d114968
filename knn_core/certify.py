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

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Bools, Floats, Ints
from knn_core.classifier import KNNClassifier
from knn_core.distance import SLACK
from knn_core.scan import nearest
from knn_core.vote import count, elect, weigh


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


class Proof(NamedTuple):
    proven: Bools  # (m,)
    outcome: Outcome  # meaningful where proven
    counted: Ints  # (classes, m): what the quarters of an unproven cell inherit, …
    lengths: Ints  # (m,)
    rows: Ints  # … with its remaining candidates, cell after cell


def classify(distances: Floats, rows: Ints, counted: Ints, rules: Rules) -> Outcome:
    """Single pixels: the classifier's own ranking and vote, added to the votes already counted."""
    seats = rules.k - counted.sum(axis=0)
    distances, rows = nearest(distances, rows, int(seats.max()))
    labels = rules.labels[rows]
    weights = weigh(distances, rules.weights) * (np.arange(rows.shape[1]) < seats[:, None])
    ballot = elect(counted + count(labels, weights, rules.classes), labels, rules.ties)
    return Outcome(ballot.winners, ballot.tied, rules.shade(ballot.shares.max(axis=0)))


@np.errstate(all="ignore")  # an infinite or undefined bound proves nothing, which is safe
def certify(
    distances: Floats, rows: Ints, counted: Ints, radius: float, wanted: Bools, rules: Rules
) -> Proof:
    """Prove what can be proven about m cells, from their centres' distances to their candidates."""
    m, width = distances.shape
    seats = rules.k - counted.sum(axis=0)
    ranked = np.sort(distances, axis=1).ravel()
    last_seat = np.arange(m) * width + seats - 1
    last_in = ranked[last_seat]
    first_out = np.where(seats < width, ranked.take(last_seat + 1, mode="clip"), np.inf)
    drift = radius + (radius + last_in) * SLACK + 1e-300

    # One entry for each point that may be a neighbour somewhere in its cell.
    possible = np.flatnonzero(
        (distances <= (last_in + 2 * drift)[:, None]) & (rows != rules.no_row)
    )
    cell, row, near = possible // width, rows.ravel()[possible], distances.ravel()[possible]
    certain = near < (np.minimum(first_out, 1e308) - 2 * drift)[cell]
    box = rules.labels[row] * m + cell  # its place in a (classes, m) tally

    def tally(entries: Bools | slice, weights: Floats | None = None) -> NDArray[Any]:
        sums = np.bincount(box[entries], weights, minlength=rules.classes * m)
        return sums.reshape(rules.classes, m)

    # The seats that the certain points leave go to doubtful ones, as few or as many as may be.
    sure = tally(certain)
    doubtful = tally(slice(None)) - sure
    free = seats - sure.sum(axis=0)
    fewest = np.maximum(0, free - (doubtful.sum(axis=0) - doubtful))
    at_most = np.minimum(free, doubtful)

    if rules.weights == "uniform":
        least, most = counted + sure + fewest, counted + sure + at_most
        contenders = most >= least.max(axis=0)
        low_share, high_share = least.max(axis=0) / rules.k, most.max(axis=0) / rules.k
        settled = ~(contenders & (least < most)).any(axis=0)
    else:
        sure_near, sure_drift = near[certain], drift[cell[certain]]
        heaviest_doubtful = 1 / np.maximum(first_out - 3 * drift, 0)
        least = tally(certain, 1 / (sure_near + sure_drift)) + fewest / (last_in + drift)
        most = tally(certain, 1 / np.maximum(sure_near - sure_drift, 0)) + np.where(
            at_most > 0, at_most * heaviest_doubtful, 0
        )
        contenders = ~(most < least.max(axis=0) * (1 - SLACK))
        low_share, high_share = _share_bounds(least, most, contenders)
        settled = np.zeros(m, dtype=bool)

    winners = contenders.argmax(axis=0)
    tied = contenders.sum(axis=0) > 1
    proven = ~tied | settled
    # A certain point can be counted once and forgotten, unless its distance still matters.
    retired = certain if rules.weights == "uniform" else np.zeros_like(certain)

    if rules.ties == "nearest" and rules.weights == "uniform":
        closest = np.full(rules.classes * m, np.inf)
        np.minimum.at(closest, box, near)
        reach = np.where(contenders, closest.reshape(-1, m), np.inf)
        may_be_nearest = contenders & ~(reach > reach.min(axis=0) + 2 * drift)
        winners = may_be_nearest.argmax(axis=0)
        proven &= may_be_nearest.sum(axis=0) == 1
        may_break_tie = np.where(contenders & tied, reach + 2 * drift, -np.inf)
        retired = certain & (near > may_break_tie.ravel()[box])

    shade = rules.shade(low_share)
    proven &= shade == rules.shade(high_share)
    kept = (wanted & ~proven)[cell] & ~retired
    return Proof(
        proven,
        Outcome(winners, tied, shade),
        counted + (sure if retired is certain else tally(retired)),
        np.bincount(cell[kept], minlength=m),
        row[kept],
    )


def _share_bounds(least: Floats, most: Floats, leader: Bools) -> tuple[Floats, Floats]:
    """The lowest and highest share of the vote that a cell's only contender can have."""
    rivals_least, rivals_most = (np.where(leader, 0, votes).sum(axis=0) for votes in (least, most))
    low = 1 / (1 + rivals_most / least.max(axis=0))
    high = 1 / (1 + rivals_least / most.max(axis=0))
    return np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1)
