"""The vote at every k at once: each further neighbour adds to the totals of those before it."""

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.search.tallies import first_true
from knn_core.vote import leading


def elect_at_every_k(labels: Ints, weights: Floats, classes: int, ties: str) -> Ints:
    """(m, k) winners: column j is the vote of the nearest j + 1, from running totals."""
    winners = np.empty(labels.shape, dtype=np.intp)
    for batch in batches(len(labels), classes * labels.shape[1], BATCH // 2):
        winners[batch] = _winners(labels[batch], weights[batch], classes, ties)
    return winners


def _winners(labels: Ints, weights: Floats, classes: int, ties: str) -> Ints:
    m, k = labels.shape
    # With the classes of each vote in the order that settles its ties, the first leader wins.
    order = np.arange(classes)[:, None].repeat(m, axis=1)
    if ties == "nearest":
        votes_for = labels == order[:, :, None]
        first_seen = np.where(votes_for.any(axis=2), votes_for.argmax(axis=2), k)
        order = np.argsort(first_seen, axis=0)
    tally = (labels == order[:, :, None]) * weights
    np.cumsum(tally, axis=2, out=tally)
    places = first_true(leading(tally.reshape(classes, m * k))).reshape(m, k)
    return np.asarray(order.take(places * m + np.arange(m)[:, None]))
