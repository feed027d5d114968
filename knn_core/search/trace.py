"""Recording the textbook's search, step by step.

`textbook.search` decides what happens next, and asks its ball about each node. Here it is given a
ball that writes every question down.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, cast

from knn_core import textbook
from knn_core.arrays import Floats
from knn_core.distance import distance
from knn_core.search.flat_tree import Node
from knn_core.textbook import Found

type Action = Literal["descend", "measure", "cross", "prune"]


@dataclass(frozen=True)
class Step:
    """One step of a search, and how things stand after it."""

    action: Action
    node: Node
    index: int  # the row of the point that is measured, or else of the node's own point
    distance: float  # from the query to that point if it is measured, or else to the node's split
    child: Node | None  # the subtree that is entered next, or skipped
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


def trace(root: Node, query: Floats, k: int, p: float) -> list[Step]:
    ball = _RecordingBall(root.tree.points, query, k, p)
    textbook.search(cast(textbook.Node, root), ball)  # it has all that the search asks of a node
    return ball.steps


class _RecordingBall(textbook.Ball):
    def __init__(self, points: Floats, query: Floats, k: int, p: float) -> None:
        super().__init__(query.tolist(), k, p)
        self.steps: list[Step] = []
        self._log: list[Found] = []
        self._distance_to = _ruler(points, query, p)
        self._beyond: dict[int, tuple[float, Node | None]] = {}  # by row: gap and far child

    def sides(self, node: Any) -> tuple[Any, Any]:
        near, far = cast("tuple[Node | None, Node | None]", super().sides(node))
        row, gap = node.index, self.gap(node)
        self._beyond[row] = gap, far
        self._record("descend", node, row, gap, near)
        return near, far

    def measure(self, node: Any) -> None:
        """By the distance that every other search uses, to the last bit. A leaf may hold many."""
        for row in node.rows.tolist() if node.is_leaf else [node.index]:
            found = self._distance_to(row), row
            self._log.append(found)
            self.keep(found)
            self._record("measure", node, row, found[0], None)

    def reaches(self, node: Any) -> bool:
        crosses, row = super().reaches(node), node.index
        self._record("cross" if crosses else "prune", node, row, *self._beyond[row])
        return crosses

    def _record(self, action: Action, node: Node, row: int, gap: float, child: Node | None) -> None:
        so_far = self.radius, len(self._log), self._log, self.k
        self.steps.append(Step(action, node, row, gap, child, *so_far))


def _ruler(points: Floats, query: Floats, p: float) -> Callable[[int], float]:
    """The distance to a row. NumPy works out 64 as quickly as one, so the next rows' are kept."""

    @cache
    def block(number: int) -> Floats:
        return distance(query[:, None], points[64 * number : 64 * (number + 1)].T, p)

    return lambda row: float(block(row // 64)[row % 64])
