"""Counting many votes at once.

A tally has a line for each class and a column for each vote. There are few classes and many votes,
and NumPy is quickest along long lines, so everything here works on whole lines.
"""

from typing import Literal

import numpy as np

from knn_core.arrays import Bools, Floats, Ints


def count(labels: Ints, weights: Floats | Bools, classes: int) -> Floats:
    """Add up (m, k) weighted votes into a (classes, m) tally."""
    m = len(labels)
    boxes = labels * m
    boxes += np.arange(m)[:, None]
    order: Literal["C", "F"] = "C" if boxes.flags.c_contiguous else "F"  # whichever needs no copy
    tally = np.bincount(boxes.ravel(order), weights.ravel(order), minlength=classes * m)
    return tally.astype(np.float64, copy=False).reshape(classes, m)


def first_true(table: Bools) -> Ints:
    """`table.argmax(axis=0)` where each column has a True: far faster for a few long lines."""
    countdown = np.arange(len(table), 0, -1, dtype=np.min_scalar_type(len(table)))
    return len(table) - np.asarray((table.view(np.uint8).T * countdown).T.max(axis=0))


def several_true(table: Bools) -> Bools:
    """Which columns have more than one True."""
    return np.asarray(table.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(table))) > 1)
