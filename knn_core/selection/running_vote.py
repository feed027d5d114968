"""The vote at every k at once: each further neighbour adds to the totals of those before it."""

import math

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.search.tallies import first_true
from knn_core.vote import leading, weigh


def elect_at_every_k(
    labels: Ints, distances: Floats, classes: int, weights: str, ties: str
) -> Ints:
    """(m, k) winners: column j is the vote of the nearest j + 1."""
    winners, k = np.empty(labels.shape, np.min_scalar_type(-classes)), labels.shape[1]
    if weights == "uniform":
        for batch in batches(len(labels), classes * k, 16 * BATCH):
            winners[batch] = _by_counts(labels[batch].astype(winners.dtype), classes, ties)
        return winners
    for batch in batches(len(labels), classes * k, BATCH // 2):
        winners[batch] = _by_weights(labels[batch], weigh(distances[batch], weights), classes, ties)
    return winners


def _by_counts(labels: Ints, classes: int, ties: str) -> Ints:
    """One number holds a class's total, below it what settles a tie, and below that the class."""
    k, base = labels.shape[1], 1 << (classes - 1).bit_length()
    kind, names = np.min_scalar_type((k + 1) * base**2), np.arange(classes, dtype=labels.dtype)
    votes_for = np.ascontiguousarray(labels.T)[:, None] == names[:, None]  # (k, classes, m)
    precedence = names[::-1, None]
    if ties == "nearest":
        countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None, None]
        earliness = (votes_for * countdown).max(axis=0)
        precedence = earliness.argsort(axis=0).argsort(axis=0)
    standing = votes_for * kind.type(base**2)
    standing[0] += (precedence.astype(kind) * base + names[:, None]).astype(kind)
    _accumulate(standing)
    return np.asarray(standing.max(axis=1) & (base - 1)).astype(labels.dtype).T


def _accumulate(table: Ints) -> None:
    """`np.cumsum` down the first axis, in place, and ten times as fast: whole lines are added."""
    block = math.isqrt(len(table))
    for step in range(1, block):  # within all blocks at once, …
        lines = table[step::block]
        lines += table[step - 1 :: block][: len(lines)]
    for start in range(block, len(table), block):  # … and then from block to block
        table[start : start + block] += table[start - 1]


def _by_weights(labels: Ints, weights: Floats, classes: int, ties: str) -> Ints:
    m, k = labels.shape
    # With the classes of each vote in the order that settles its ties, the first leader wins.
    order = np.arange(classes)[:, None].repeat(m, axis=1)
    if ties == "nearest":
        votes_for = labels == order[:, :, None]
        first_seen = np.where(votes_for.any(axis=2), votes_for.argmax(axis=2), k)
        order = np.argsort(first_seen, axis=0)
    tally = (labels == order[:, :, None]) * weights
    np.cumsum(tally, axis=2, out=tally)
    places = first_true(leading(tally.reshape(classes, m * k))).reshape(m, k).astype(np.intp)
    return np.asarray(order.ravel()[places * m + np.arange(m)[:, None]])
