"""The majority vote (Li Hang, section 3.2.4), and what happens when it is tied."""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Bools, Floats, Ints
from knn_core.search.tallies import count, first_true, several_true

WEIGHTS = ("uniform", "distance")
TIES = ("nearest", "first")

# Sums such as 1/3 + 1/6 and 1/2 are equal, though their floats may differ in the last digits.
_EQUAL_WITHIN = 1e-12


@dataclass(frozen=True)
class Ballot:
    """The outcome of m votes. Classes are numbered from 0."""

    tally: Floats  # (classes, m): the weight that each class received
    leaders: Bools  # (classes, m): the classes that received the most
    winners: Ints  # (m,)

    @property
    def tied(self) -> Bools:
        return several_true(self.leaders)

    @property
    def shares(self) -> Floats:
        """(classes, m): each class's fraction of the vote."""
        return np.asarray(self.tally / self.tally.sum(axis=0))


def vote(labels: Ints, weights: Floats, classes: int, ties: str) -> Ballot:
    """Add up each class's votes, and elect the class with the most. Both arrays are (m, k)."""
    tally = count(labels, weights, classes)
    return elect(tally, labels, ties)


def weigh(distances: Floats, weights: str) -> Floats:
    """How much each neighbour's vote counts: 1, or 1/distance. `distances` is (m, k), sorted."""
    if weights == "uniform":
        return np.ones_like(distances)
    # Where 1/distance is out of range, use nearest/distance: the proportions are the same.
    # At distance 0 that gives the exact matches 1 each and everyone else 0, as the limit does.
    nearest = distances[:, :1]
    unit = np.where((nearest > 1e-290) & (nearest < 1e290), 1.0, nearest)
    return np.divide(unit, distances, out=np.ones_like(distances), where=distances != unit)


def elect(tally: Floats, labels: Ints, ties: str) -> Ballot:
    """The class with the most votes wins. `labels` is (m, k): the voters, nearest first.

    A tie goes to the tied class that holds the nearest neighbour (`ties="nearest"`),
    or to the tied class with the lowest number (`ties="first"`).
    """
    leaders = leading(tally)
    ballot = Ballot(tally, leaders, winners=first_true(leaders).astype(np.intp))
    if ties == "nearest":
        tied = np.flatnonzero(ballot.tied)
        votes_for_a_leader = leaders[labels[tied], tied[:, None]]
        ballot.winners[tied] = labels[tied, votes_for_a_leader.argmax(axis=1)]
    return ballot


def leading(tally: Floats) -> Bools:
    """(classes, m): which classes have the most votes."""
    return np.asarray(tally >= tally.max(axis=0) * (1 - _EQUAL_WITHIN))
