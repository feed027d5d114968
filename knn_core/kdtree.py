"""The balanced kd-tree (Li Hang, algorithm 3.2).

Sort the points along one axis. The median becomes the node, the points before it the left subtree
and those after it the right. Then do the same to each side, along the next axis.

The tree needs no pointers. Every subtree is one run of the rows in `order`, with its node in the
middle, so a `Node` is only a start, a stop and a depth.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats, Ints
from knn_core.flocks import are_crowded, search_in_flocks
from knn_core.kdsearch import Leaves
from knn_core.kdtrace import Step, trace


class KDTree:
    """A kd-tree over the rows of X. With `leaf_size=1` it is exactly the textbook's tree."""

    def __init__(self, X: ArrayLike, leaf_size: int = 16) -> None:
        self.points = checks.as_training_points(X).copy()
        self.leaf_size = checks.check_count("leaf_size", leaf_size)
        self.order, self._leaf_starts = _build(self.points, self.leaf_size)
        self.height = len(self._leaf_starts).bit_length()  # in levels: 1 for a single leaf

    @cached_property
    def leaves(self) -> Leaves:
        """The tables that `query` searches. A tree that is only drawn or traced needs none."""
        return Leaves(self.points, self.order, self._leaf_starts)

    @property
    def root(self) -> "Node":
        return Node(self, 0, len(self.points), depth=0)

    def query(self, queries: ArrayLike, k: int = 1, p: float = 2) -> tuple[Floats, Ints]:
        """(distances, rows), each (len(queries), k), nearest first: the same as a linear scan."""
        targets = checks.as_points("queries", queries, self.points.shape[1])
        k, p = min(checks.check_count("k", k), len(self.points)), checks.check_p(p)
        if are_crowded(self.points, len(targets), k):
            return search_in_flocks(self.leaves, targets, k, p)
        return self.leaves.search(targets, k, p)

    def trace(self, query: ArrayLike, k: int = 1, p: float = 2) -> list[Step]:
        """Every step of the textbook's search for one query. It finds what `query` finds."""
        one_row = checks.as_numbers("query", query).reshape(1, -1)
        point = checks.as_points("query", one_row, self.points.shape[1])[0]
        k = min(checks.check_count("k", k), len(self.points))
        return trace(self.root, point, k, checks.check_p(p))

    def nodes(self) -> Iterator["Node"]:
        """Every node in the order of building: level by level, from left to right."""
        waiting = [self.root]
        for node in waiting:
            yield node
            waiting += node.children

    def path_to(self, row: int) -> list["Node"]:
        """The nodes from the root down to the one that holds this row."""
        checks.check_between("row", row, 0, len(self.points) - 1)
        position, path = np.argmax(self.order == row), [self.root]
        while below := [node for node in path[-1].children if node.start <= position < node.stop]:
            path += below
        return path

    def cells(
        self, low: ArrayLike, high: ArrayLike, levels: int | None = None
    ) -> Iterator[tuple["Node", Floats, Floats]]:
        """Each node of the top `levels`, with the corners of its cell (Li Hang, figure 3.3).

        Cells are clipped to the box from `low` to `high`, and those outside it are left out.
        """
        corners = checks.as_points(
            "[low, high]", cast(ArrayLike, [low, high]), self.points.shape[1]
        )
        waiting = [(self.root, corners[0], corners[1])]
        for node, cell_low, cell_high in waiting:
            if levels is not None and node.depth >= levels:
                return
            yield node, cell_low, cell_high
            axis, split = node.axis, node.split
            if split >= cell_low[axis] and (left := node.left):
                waiting.append(
                    (left, cell_low, _with(cell_high, axis, min(split, cell_high[axis])))
                )
            if split <= cell_high[axis] and (right := node.right):
                waiting.append(
                    (right, _with(cell_low, axis, max(split, cell_low[axis])), cell_high)
                )


@dataclass(frozen=True)
class Node:
    """The subtree whose points are `tree.order[start:stop]`."""

    tree: KDTree
    start: int
    stop: int
    depth: int

    @property
    def rows(self) -> Ints:
        """Every point in this subtree."""
        return self.tree.order[self.start : self.stop]

    @property
    def is_leaf(self) -> bool:
        return self.stop - self.start <= self.tree.leaf_size

    @property
    def axis(self) -> int:
        return self.depth % int(self.tree.points.shape[1])

    @property
    def index(self) -> int:
        """The row of the point that this node holds."""
        return int(self.tree.order[self._middle])

    @property
    def split(self) -> float:
        """Where the splitting plane crosses the node's axis."""
        return float(self.tree.points[self.index, self.axis])

    @property
    def left(self) -> "Node | None":
        return self._child(self.start, self._middle)

    @property
    def right(self) -> "Node | None":
        return self._child(self._middle + 1, self.stop)

    @property
    def children(self) -> list["Node"]:
        return [child for child in (self.left, self.right) if child]

    @property
    def _middle(self) -> int:
        return (self.start + self.stop) // 2

    def _child(self, start: int, stop: int) -> "Node | None":
        if self.is_leaf or start == stop:
            return None
        return Node(self.tree, start, stop, self.depth + 1)


def _build(points: Floats, leaf_size: int) -> tuple[Ints, Ints]:
    """The rows in tree order, and where in it each subtree of the last level starts.

    It builds the tree of the book's recursion:

        def build(rows, depth):
            rows = sorted(rows, key=lambda row: (points[row, depth % features], row))
            if len(rows) <= leaf_size:
                return rows
            middle = len(rows) // 2
            return [*build(rows[:middle], depth + 1), rows[middle],
                    *build(rows[middle + 1:], depth + 1)]

    But each axis is sorted only once. To sort all subtrees of a level, a stable sort regroups that
    order by subtree. Splitting by position keeps the tree balanced however many points are equal.
    """
    n, features = points.shape
    by_axis = [_in_order(points[:, axis].copy()) for axis in range(min(features, n.bit_length()))]
    starts, stops = np.array([0]), np.array([n])
    order, depth = by_axis[0], 0
    while (stops - starts).max() > leaf_size:
        middles, depth = (starts + stops) // 2, depth + 1
        starts = np.column_stack([starts, middles + 1]).ravel()
        stops = np.column_stack([middles, stops]).ravel()

        # Number the runs: subtree, node, subtree, node, …. Small integers sort fastest.
        cuts = np.column_stack([starts, stops]).ravel()
        run_of = np.empty(n, dtype=np.min_scalar_type(len(cuts)))
        run_of[order] = np.arange(len(cuts) - 1, dtype=run_of.dtype).repeat(np.diff(cuts))
        rows = by_axis[depth % features]
        order = rows.take(np.argsort(run_of.take(rows), kind="stable"))
    return order, starts


def _in_order(values: Floats) -> Ints:
    """A stable argsort. The plain one is several times faster, and the same if no two are equal."""
    rows = np.argsort(values)
    ordered = values.take(rows)
    return np.argsort(values, kind="stable") if (ordered[1:] == ordered[:-1]).any() else rows


def _with(corner: Floats, axis: int, value: float) -> Floats:
    moved = corner.copy()
    moved[axis] = value
    return moved
