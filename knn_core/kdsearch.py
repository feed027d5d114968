"""Searching a kd-tree for many queries at once.

The textbook's search (Li Hang, algorithm 3.3) follows one query at a time, which is slow in Python.
Here all queries take its two steps together, a level of the tree at a time:

1. Descend to the query's own cell. The k-th nearest point there gives a ball that is sure to hold
   the k nearest points of the whole tree.
2. Go down again from the root, entering only the subtrees that the ball reaches.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches, padded_groups
from knn_core.distance import SLACK, distance
from knn_core.scan import nearest


@dataclass(frozen=True)
class Level:
    """The subtrees at one depth. Subtree i has children 2i and 2i + 1 on the next level."""

    starts: Ints
    stops: Ints
    low: Floats  # (features, subtrees): the corners of the smallest box around each one's points
    high: Floats

    @classmethod
    def enclosing(cls, columns: Floats, starts: Ints, stops: Ints) -> Self:
        edges = np.minimum(np.column_stack([starts, stops]).ravel(), columns.shape[1] - 1)
        if stops[-1] == columns.shape[1]:
            edges = edges[:-1]  # reduceat runs its last slice to the end by itself
        low = np.minimum.reduceat(columns, edges, axis=1)[:, ::2]
        high = np.maximum.reduceat(columns, edges, axis=1)[:, ::2]
        return cls(starts, stops, np.ascontiguousarray(low), np.ascontiguousarray(high))

    @property
    def middles(self) -> Ints:
        return (self.starts + self.stops) // 2


def search(
    levels: list[Level], columns: Floats, order: Ints, queries: Floats, k: int, p: float
) -> tuple[Floats, Ints]:
    """(distances, rows) of the k nearest. `columns` is (features, n), in tree order."""
    distances = np.empty((len(queries), k))
    rows = np.empty((len(queries), k), dtype=np.intp)
    numbers = np.arange(len(queries))
    waiting = [numbers[batch] for batch in batches(len(queries), 8 * k + 64, 4 * BATCH)]
    while waiting:
        batch = waiting.pop()
        targets = np.ascontiguousarray(queries[batch].T)
        radii = _sure_radii(levels, columns, targets, k, p)
        found = _points_within(levels, columns, targets, radii, p)
        if found is None:
            waiting += np.array_split(batch, 2)
            continue
        owners, positions, measured = found
        by_owner = _grouped(owners)
        for members, items, padding in padded_groups(np.bincount(owners)):
            items = by_owner[items]
            distances[batch[members]], rows[batch[members]] = nearest(
                np.where(padding, np.inf, measured[items]),
                np.where(padding, len(order), order[positions[items]]),
                k,
            )
    return distances, rows


def _sure_radii(levels: list[Level], columns: Floats, targets: Floats, k: int, p: float) -> Floats:
    """Step 1: each target's k-th smallest distance within a small subtree around it."""
    subtrees = np.zeros(targets.shape[1], dtype=np.intp)
    home = levels[0]
    for depth, below in enumerate(levels[1:]):
        if (below.stops - below.starts).min() < 2 * k:
            break
        axis = depth % len(columns)
        subtrees = 2 * subtrees + (targets[axis] >= columns[axis][home.middles][subtrees])
        home = below
    positions = home.starts[subtrees, None] + np.arange((home.stops - home.starts).min())
    measured = distance(targets[:, :, None], columns.take(positions, axis=1), p)
    return np.partition(measured, k - 1, axis=1)[:, k - 1]


@np.errstate(over="ignore")
def _points_within(
    levels: list[Level],
    columns: Floats,
    targets: Floats,
    radii: Floats,
    p: float,
    most: int = 8 * BATCH,
) -> tuple[Ints, Ints, Floats] | None:
    """Step 2: every (target, position, distance) with the point inside the target's ball.

    None if the balls reach so much of the tree that fewer targets must be taken at a time.
    """
    owners = np.arange(targets.shape[1])
    subtrees = np.zeros_like(owners)
    found = []
    for level in levels:
        here = targets.take(owners, axis=1)
        low, high = level.low.take(subtrees, axis=1), level.high.take(subtrees, axis=1)
        # The largest gap is never more than any Lp distance, and is the quickest to work out.
        to_box = np.maximum(low - here, here - high).max(axis=0)
        sizes = level.stops - level.starts
        reached = np.flatnonzero((to_box * (1 - SLACK) <= radii[owners]) & (sizes > 0)[subtrees])
        owners, subtrees = owners[reached], subtrees[reached]

        # A leaf offers all of its points, and any other subtree the one point at its node.
        is_last = level is levels[-1]
        width = int(sizes.max()) if is_last else 1
        if len(owners) * width * len(columns) > most and len(radii) > 1:
            return None
        positions = (level.starts if is_last else level.middles)[subtrees] + np.arange(width)[
            :, None
        ]
        offered = columns.take(positions, axis=1, mode="clip")
        measured = distance(here.take(reached, axis=1), offered, p)
        inside = np.flatnonzero((measured <= radii[owners]) & (positions < level.stops[subtrees]))
        found.append(
            (np.tile(owners, width)[inside], positions.ravel()[inside], measured.ravel()[inside])
        )

        owners = np.repeat(owners, 2)
        subtrees = np.repeat(2 * subtrees, 2)
        subtrees[1::2] += 1
    all_owners, all_positions, all_measured = map(np.concatenate, zip(*found, strict=True))
    return all_owners, all_positions, all_measured


@np.errstate(over="ignore")
def shortlists(
    levels: list[Level],
    columns: Floats,
    order: Ints,
    centres: Floats,
    reach: Floats,
    k: int,
    p: float,
) -> tuple[Ints, Ints] | None:
    """For each centre, the rows that can be among the k nearest of any place within its `reach`.

    By the triangle inequality, those lie within dₖ + 2·reach of it. Gives the lengths of the lists
    and the lists end to end, or None if they would be too long to be worth having.
    """
    kth = search(levels, columns, order, centres, k, p)[0][:, -1]
    radii = (kth + 2 * reach) * (1 + SLACK) + 1e-300
    found = _points_within(levels, columns, np.ascontiguousarray(centres.T), radii, p, 64 * BATCH)
    if found is None:
        return None
    owners, positions, _ = found
    return np.bincount(owners), order[positions[_grouped(owners)]]


def _grouped(owners: Ints) -> Ints:
    """The order that puts each owner's items together. Small integers sort fastest."""
    return np.argsort(owners.astype(np.min_scalar_type(owners.max(initial=0))), kind="stable")
