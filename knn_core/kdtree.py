"""The balanced kd-tree (Li Hang, algorithm 3.2).

Sort the points along one axis. The median becomes the node, the points before it the left subtree
and those after it the right. Then do the same to each side, along the next axis.

`textbook.build` and `textbook.search` say that in a few lines. This is their tree, for large data.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats, Ints
from knn_core.search.flat_tree import LEAF_SIZE, FlatTree, Node
from knn_core.search.measuring import measure
from knn_core.search.strategy import search_tree
from knn_core.search.trace import Step, trace
from knn_core.search.tree_search import Leaves


class KDTree:
    """A kd-tree over the rows of X. With `leaf_size=1` it is exactly the textbook's tree."""

    def __init__(self, X: ArrayLike, leaf_size: int = LEAF_SIZE) -> None:
        self.points = checks.as_training_points(X).copy()
        self.leaf_size = checks.check_count("leaf_size", leaf_size)
        self.features = checks.Features.of(X, self.points)
        self._flat = FlatTree(self.points, self.leaf_size)
        self.order = self._flat.order
        self.height = len(self._flat.leaf_starts).bit_length()  # in levels: 1 for a single leaf

    @cached_property
    def _leaves(self) -> Leaves:
        """The tables that `query` searches. A tree that is only drawn or traced needs none."""
        return Leaves(self._flat)

    @property
    def root(self) -> Node:
        return Node(self._flat, 0, len(self.points), depth=0)

    def query(self, queries: ArrayLike, k: int = 1, p: float = 2) -> tuple[Floats, Ints]:
        """(distances, rows), each (len(queries), k), nearest first: the same as a linear scan."""
        targets, k, p = self.features.as_queries(queries), self._at_most_all(k), checks.check_p(p)
        rows = search_tree(self._leaves, targets, k, p)
        return measure(self.points, targets, rows, p), rows

    def trace(self, query: ArrayLike, k: int = 1, p: float = 2) -> list[Step]:
        """Every step of the textbook's search for one query. It finds what `query` finds."""
        target = self.features.as_one_query(query)[0]
        return trace(self.root, target, self._at_most_all(k), checks.check_p(p))

    def nodes(self) -> Iterator[Node]:
        """Every node in the order of building: level by level, from left to right."""
        waiting = [self.root]
        for node in waiting:
            yield node
            waiting += node.children

    def path_to(self, row: int) -> list[Node]:
        """The nodes from the root down to the one that holds this row."""
        checks.check_between("row", row, 0, len(self.points) - 1)
        position, path = np.argmax(self.order == row), [self.root]
        while below := [node for node in path[-1].children if node.start <= position < node.stop]:
            path += below
        return path

    def cells(
        self, low: ArrayLike, high: ArrayLike, levels: int | None = None
    ) -> Iterator[tuple[Node, Floats, Floats]]:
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

    def _at_most_all(self, k: int) -> int:
        return min(checks.check_count("k", k), len(self.points))


def _with(corner: Floats, axis: int, value: float) -> Floats:
    moved = corner.copy()
    moved[axis] = value
    return moved
