"""Searching a kd-tree, exactly as the book does it (Li Hang, algorithm 3.3), for any k and p.

Go down to the leaf whose cell holds the query. Then come back up. At each node, measure its point,
and ask whether the ball through the k-th best so far reaches across its split. If it does, search
the other side too. If not, nothing there can be nearer.

`kdsearch.py` finds the same neighbours for many queries at once. This is the one to read first.
"""

import bisect
import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from knn_core.arrays import Floats
from knn_core.distance import SLACK, distance

if TYPE_CHECKING:
    from knn_core.kdtree import Node

Action = Literal["descend", "measure", "cross", "prune"]
Found = tuple[float, int]  # a distance and a row: they sort by distance, then the lower row first


@dataclass(frozen=True)
class Step:
    """One step of a search, and how things stand after it."""

    action: Action
    node: "Node"
    index: int  # the row of the point that is measured, or else of the node's own point
    distance: float  # from the query to that point if it is measured, or else to the node's split
    child: "Node | None"  # the subtree that is entered next, or skipped
    radius: float  # of the ball through the k-th best; infinite until there are k
    measured: int  # how many distances have been computed
    _log: list[Found] = field(repr=False, compare=False)  # shared, so that steps stay small
    _k: int = field(repr=False)

    @property
    def nearest(self) -> list[Found]:
        """The best k so far with their distances, nearest first."""
        return heapq.nsmallest(self._k, self._log[: self.measured])

    @property
    def best(self) -> tuple[int, ...]:
        """The rows of the best k so far, nearest first."""
        return tuple(row for _, row in self.nearest)


def trace(root: "Node", query: Floats, k: int, p: float) -> list[Step]:
    steps: list[Step] = []
    log: list[Found] = []
    best: list[Found] = []
    distance_to = _ruler(root.tree.points, query, p)

    def search(node: "Node") -> None:
        offset = float(query[node.axis]) - node.split
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)

        record("descend", node, node.index, abs(offset), near)
        if near:
            search(near)

        for row in node.rows.tolist() if node.is_leaf else [node.index]:
            measure(node, row)

        # A ball that only touches the split crosses too: an equally near, lower row may lie there.
        if far and abs(offset) <= radius() * (1 + SLACK):
            record("cross", node, node.index, abs(offset), far)
            search(far)
        elif far:
            record("prune", node, node.index, abs(offset), far)

    def measure(node: "Node", row: int) -> None:
        found = distance_to(row), row
        log.append(found)
        bisect.insort(best, found)
        del best[k:]
        record("measure", node, row, found[0], None)

    def radius() -> float:
        return best[-1][0] if len(best) == k else math.inf

    def record(action: Action, node: "Node", row: int, gap: float, child: "Node | None") -> None:
        steps.append(Step(action, node, row, gap, child, radius(), len(log), log, k))

    search(root)
    return steps


def _ruler(points: Floats, query: Floats, p: float) -> Callable[[int], float]:
    """The distance to a row. NumPy works out 64 as quickly as one, so the next rows' are kept."""

    @cache
    def block(number: int) -> Floats:
        return distance(query[:, None], points[64 * number : 64 * (number + 1)].T, p)

    return lambda row: float(block(row // 64)[row % 64])
