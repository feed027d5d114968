"""The tree of `textbook.build`, held in one array and built a whole level at a time.

It needs no pointers. Every subtree is one run of the rows in `order`, with its node in the middle,
so a `Node` is only a start, a stop and a depth. Each axis is sorted only once: to sort all subtrees
of a level, a stable sort regroups that order by subtree.
"""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats, Ints

LEAF_SIZE = 16  # measuring so few points at once is quicker than splitting them further


class FlatTree:
    def __init__(self, points: Floats, leaf_size: int = LEAF_SIZE) -> None:
        self.points, self.leaf_size = points, leaf_size
        self.order, self.leaf_starts = _build(points, leaf_size)


@dataclass(frozen=True)
class Node:
    """The subtree whose points are `tree.order[start:stop]`."""

    tree: FlatTree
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
        return int(self.tree.order.item(self._middle))

    @property
    def split(self) -> float:
        """Where the splitting plane crosses the node's axis."""
        return float(self.tree.points.item(self.index, self.axis))

    @property
    def left(self) -> Node | None:
        return self._child(self.start, self._middle)

    @property
    def right(self) -> Node | None:
        return self._child(self._middle + 1, self.stop)

    @property
    def children(self) -> list[Node]:
        return [child for child in (self.left, self.right) if child]

    @property
    def _middle(self) -> int:
        return (self.start + self.stop) // 2

    def _child(self, start: int, stop: int) -> Node | None:
        if self.is_leaf or start == stop:
            return None
        return Node(self.tree, start, stop, self.depth + 1)


def _build(points: Floats, leaf_size: int) -> tuple[Ints, Ints]:
    """The rows in tree order, and where in it each subtree of the last level starts.

    Splitting by position keeps the tree balanced however many points are equal.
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
        order = rows[np.argsort(run_of[rows], kind="stable")]
    return order, starts


def _in_order(values: Floats) -> Ints:
    """A stable argsort. The plain one is several times faster, and the same if no two are equal."""
    rows = np.argsort(values)
    ordered = values[rows]
    return np.argsort(values, kind="stable") if (ordered[1:] == ordered[:-1]).any() else rows
