"""Searching a kd-tree for many queries at once.

The textbook's search (Li Hang, algorithm 3.3) follows one query at a time, which is slow in Python.
Here all queries take its steps together:

1. Descend to the query's own cell. The k-th nearest point there gives a ball that is sure to hold
   the k nearest points of the whole tree.
2. Go down again from the root, entering only the subtrees that the ball reaches.
3. Measure the points of the leaves that it reached.
"""

import math
from collections.abc import Iterator

import numpy as np

from knn_core.arrays import BATCH, Bools, Floats, Ints, batches
from knn_core.search.flat_tree import FlatTree
from knn_core.search.padding import padded_groups
from knn_core.search.powers import Columns, whole_power
from knn_core.search.ranking import Ranking

_STRIDE = 3  # levels that step 2 goes down at a time


class Leaves:
    """A tree's points as a table with a line for each leaf, and a box around each subtree.

    An inner node's point joins the leaf before it, so that only leaves need be measured. Short
    lines are padded with a point at infinity, and the last line is padding alone.
    """

    def __init__(self, tree: FlatTree) -> None:
        # Leaf i begins at `order[starts[i]]`. Their number is a power of two.
        points, order, starts = tree.points, tree.order, tree.leaf_starts
        self.points = points
        n, features = points.shape
        firsts = np.append(starts, n)[:, None]
        sizes = np.diff(firsts, axis=0, append=n)
        slots = np.arange(sizes.max())
        rows = order[firsts + np.minimum(slots, sizes - 1)]
        self._columns = np.ascontiguousarray(points.T).take(rows, axis=1)
        self._rows = np.where(slots < sizes, rows, n)

        self._n, self._depth = n, len(starts).bit_length() - 1
        self._splits = [
            points[order[starts.reshape(2**depth, 2, -1)[:, 1, 0] - 1], depth % features]
            for depth in range(self._depth)
        ]
        by_slot = self._columns[:, :-1].transpose(0, 2, 1).copy()
        low, high = by_slot.min(axis=1), by_slot.max(axis=1)
        self._columns[:, slots >= sizes] = np.inf
        self._boxes: list[tuple[Floats, Floats]] = []  # corners: (features, siblings, parents)
        while low.shape[1] > 1:
            siblings = min(2**_STRIDE, low.shape[1])
            low, high = (
                corner.reshape(features, -1, siblings).transpose(0, 2, 1).copy()
                for corner in (low, high)
            )
            self._boxes.insert(0, (low, high))
            low, high = low.min(axis=1), high.max(axis=1)

    def search(self, queries: Floats, k: int, p: float) -> Ints:
        """The rows of each query's k nearest points, nearest first."""
        ranking, rows = Ranking(p, queries.shape[1]), np.empty((len(queries), k), dtype=np.intp)
        for asked, points, offered in self._offers(queries, np.zeros(len(queries)), k, ranking):
            rows[asked] = ranking.nearest(queries[asked].T[:, :, None], points, offered, k)
        return rows

    def shortlists(
        self, centres: Floats, reach: Floats, k: int, p: float
    ) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For each centre, the rows that can be among the k nearest of any place within its reach.

        By the triangle inequality, those lie within dₖ + 2·reach of it. Yields some centres'
        numbers, the lengths of their lists, and the lists end to end.
        """
        ranking = Ranking(p, centres.shape[1])
        for asked, points, offered in self._offers(centres, reach, k, ranking):
            sums = ranking.sums(centres[asked].T[:, :, None], points)
            most = ranking.sums_at(ranking.radii(sums.copy(), k, reach[asked]))
            inside = (sums <= most[:, None]) & (offered < self._n)
            yield asked, np.count_nonzero(inside, axis=1), offered[inside]

    def _offers(
        self, queries: Floats, reach: Floats, k: int, ranking: Ranking
    ) -> Iterator[tuple[Ints, Columns, Ints]]:
        """Steps 1 and 2. Yields some queries' numbers, with a line of points and rows for each."""
        features, spare, width = len(self._columns), len(self._rows) - 1, self._rows.shape[1]
        for batch in batches(len(queries), 2 * features):
            targets = np.ascontiguousarray(queries[batch].T)
            radii = self._sure_radii(targets, reach[batch], k, ranking)
            for owners, leaves in self._leaves_within(targets, radii, ranking.p):
                lengths = np.bincount(owners - owners[0])
                for group, positions, padding in padded_groups(lengths, BATCH // 2, width):
                    lines = np.where(padding, spare, leaves[positions])
                    rows = self._rows.take(lines, axis=0).reshape(len(lines), -1)
                    yield batch.start + owners[0] + group, self._points_in(lines), rows

    def _sure_radii(self, targets: Floats, reach: Floats, k: int, ranking: Ranking) -> Floats:
        """Step 1: from each target's k-th smallest distance within a small subtree around it."""
        features, m = targets.shape
        enough = max(features * k, 2 ** min(features, 8), 2 * k)  # to be a good first guess
        depth = min(self._depth, max(0, math.floor(math.log2(self._n / enough))))
        homes = np.zeros(m, dtype=np.intp)
        for level, splits in enumerate(self._splits[:depth]):
            goes_right = targets[level % features] >= splits[homes]
            homes = 2 * homes + goes_right
        below, radii = np.arange(2 ** (self._depth - depth)), np.empty(m)
        for batch in batches(m, len(below) * self._rows.shape[1], BATCH // 2):
            leaves = homes[batch, None] * len(below) + below
            sums = ranking.sums(targets[:, batch, None], self._points_in(leaves))
            radii[batch] = ranking.radii(sums, k, reach[batch])
        return radii

    def _leaves_within(
        self, targets: Floats, radii: Floats, p: float
    ) -> Iterator[tuple[Ints, Ints]]:
        """Step 2: pairs of a target and a leaf that its ball reaches, target after target."""
        everyone = np.arange(len(radii))
        waiting = [(0, everyone, np.zeros_like(everyone))] if len(radii) else []
        while waiting:
            level, owners, nodes = waiting.pop()
            if level == len(self._boxes):
                yield owners, nodes
            elif len(owners) * len(targets) > BATCH and owners[0] < owners[-1]:
                half = np.searchsorted(owners, (owners[0] + owners[-1] + 1) // 2)
                waiting.append((level, owners[half:], nodes[half:]))
                waiting.append((level, owners[:half], nodes[:half]))
            else:
                low, high = (corner.take(nodes, axis=2) for corner in self._boxes[level])
                here = targets.take(owners, axis=1)[:, None]
                reached = np.flatnonzero(_ball_reaches(here, radii[owners], low, high, p).T)
                steps = low.shape[1].bit_length() - 1
                pairs, children = reached >> steps, reached & (2**steps - 1)
                below = (nodes[pairs] << steps) + children
                waiting.append((level + 1, owners[pairs], below))

    def _points_in(self, leaves: Ints) -> Columns:
        """The points of each line of (m, w) leaves."""
        shape = len(leaves), leaves.shape[1] * self._rows.shape[1]
        return [column.take(leaves, axis=0).reshape(shape) for column in self._columns]


@np.errstate(all="ignore")
def _ball_reaches(centres: Floats, radii: Floats, low: Floats, high: Floats, p: float) -> Bools:
    """Whether each ball may touch its box. Overwrites the corners, as new arrays cost more."""
    gaps = np.minimum(np.maximum(low, centres, out=low), high, out=low)
    gaps -= centres
    gaps *= 1 / radii
    # A larger p only makes the ball larger, and whole powers are quick.
    size = np.abs(gaps).max(axis=0) if p > 16 else whole_power(gaps, math.ceil(p)).sum(axis=0)
    return np.asarray(~(size > 1))  # an undefined size counts as touching
