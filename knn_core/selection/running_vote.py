"""The vote at every k at once: each further neighbour adds to the totals of those before it."""

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.search.tallies import first_true
from knn_core.vote import leading


def elect_at_every_k(labels: Ints, weights: Floats, classes: int, ties: str) -> Ints:
    """(m, k) winners: column j is the vote of the nearest j + 1, from running totals."""
    winners, k = np.empty(labels.shape, dtype=np.intp), labels.shape[1]
    if (weights == 1).all():
        for batch in batches(len(labels), k + classes, BATCH // 4):
            winners[batch] = _by_counts(labels[batch], classes, ties)
        return winners
    for batch in batches(len(labels), classes * k, BATCH // 2):
        winners[batch] = _by_weights(labels[batch], weights[batch], classes, ties)
    return winners


def _by_counts(labels: Ints, classes: int, ties: str) -> Ints:
    """Totals only grow, so the leader is the class of the best total that any vote has made."""
    m, k = labels.shape
    standing = _count_so_far(labels, classes)
    # One number holds a total, below it what settles a tie, and below that the class.
    class_bits = (classes - 1).bit_length()
    if ties == "nearest":
        slots, firsts = labels + classes * np.arange(m)[:, None], np.flatnonzero(standing == 1)
        earliness = np.zeros(m * classes, np.int64)
        earliness[slots.ravel()[firsts]] = k - firsts % k
        earliness <<= class_bits
        standing <<= k.bit_length() + class_bits
        standing |= earliness[slots]
    else:
        standing <<= class_bits
    last = (1 << class_bits) - 1
    standing |= last - labels
    return np.asarray(last - (np.maximum.accumulate(standing, axis=1) & last))


def _count_so_far(labels: Ints, classes: int) -> Ints:
    """For each neighbour, the votes that its class has once it has voted.

    The counts of several classes lie side by side in one integer, so one running sum does them all.
    """
    bits = labels.shape[1].bit_length()
    together, counts = 63 // bits, np.zeros(labels.shape, np.int64)
    for first in range(0, classes, together):
        place = np.arange(classes, dtype=np.int64) - first
        shifts = np.where((place >= 0) & (place < together), place * bits, 64)[labels]
        counts |= (1 << shifts).cumsum(axis=1) >> shifts  # NumPy shifts by 64 to 0
    return np.asarray(counts & ((1 << bits) - 1))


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
    places = first_true(leading(tally.reshape(classes, m * k))).reshape(m, k)
    return np.asarray(order.ravel()[places * m + np.arange(m)[:, None]])
