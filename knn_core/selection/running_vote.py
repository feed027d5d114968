"""The vote at every k at once: each further neighbour adds to the totals of those before it."""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.vote import elect


def elect_at_every_k(labels: Ints, weights: Floats, classes: int, ties: str) -> Ints:
    """(m, k) winners: column j is the vote of the nearest j + 1, from running totals."""
    m, k = labels.shape
    votes_for = labels == np.arange(classes)[:, None, None]
    tally = np.cumsum(votes_for * weights, axis=2).reshape(classes, m * k)
    # To settle a tie, the order in which the classes first turn up is as good as all the voters.
    first_seen = np.where(votes_for.any(axis=2), votes_for.argmax(axis=2), k)
    turn_up = np.argsort(first_seen, axis=0).T
    return elect(tally, np.repeat(turn_up, k, axis=0), ties).winners.reshape(m, k)
