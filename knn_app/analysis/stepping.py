"""A kd-tree's cells, and how a build or a search stands at one step.

The app's tree has one point a node, so a node is known by its point's row.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knn_app.analysis.models import scaling_of
from knn_app.scene.datasets import Points, Spot
from knn_app.scene.viewport import Viewport
from knn_app.text.numbers import Precision
from knn_core import KDTree, Node, Step, minkowski
from knn_core.arrays import Floats, Ints
from knn_core.scaling import Scaling

_FAR = np.full(2, 1e100)
_POINT_REACH, _SPLIT_REACH = 12, 6  # pixels


@dataclass(frozen=True, eq=False)
class Partition:
    """A tree laid over the plane. Its arrays are by row, and in the features' own units."""

    tree: KDTree
    points: Points
    scaling: Scaling
    nodes: list[Node]  # in the order of building
    cells: Floats  # (n, 2, 2): two opposite corners
    splits: Floats  # (n, 2, 2): the two ends of the line
    depths: Ints

    @cached_property
    def rows(self) -> Ints:
        """Of `nodes`."""
        return np.array([node.index for node in self.nodes])

    @cached_property
    def sizes(self) -> Ints:
        """By row: how many points each node's subtree holds."""
        sizes = np.zeros(len(self.points), dtype=np.intp)
        sizes[self.rows] = [node.stop - node.start for node in self.nodes]
        return sizes

    @cached_property
    def precision(self) -> Precision:
        return Precision.of(self.points.X)

    def written(self, row: int) -> str:
        return self.precision.point(self.points.X[row])

    def along(self, node: Node, spots: Floats) -> list[float]:
        """Some places along a node's axis. Those that the tree finds on its split lie on it.

        Standardising rounds, so it can make two values equal that differ in their last digit.
        """
        level = self.scaling.apply(spots[:, node.axis], node.axis) == node.split
        values = np.where(level, self.points.X[node.index, node.axis], spots[:, node.axis])
        return list(values.tolist())

    def built_by(self, levels: int) -> int:
        """How many nodes the top levels hold."""
        return int(np.count_nonzero(self.depths[self.rows] < levels))

    def pointed_at(self, pointer: Spot | int | None, shown: Ints, viewport: Viewport) -> int | None:
        """The node whose point is at the pointer, or else whose split or smallest cell is."""
        if not isinstance(pointer, tuple):
            return pointer if pointer is not None and 0 <= pointer < len(self.points) else None
        pixels = minkowski((self.points.X - pointer) / viewport.pixel, (0, 0))
        if pixels.min() <= _POINT_REACH:
            return int(pixels.argmin())
        for boxes, reach in ((self.splits, _SPLIT_REACH), (self.cells, 0)):
            low, high = boxes[shown, 0], boxes[shown, 1]
            near = (np.abs(np.clip(pointer, low, high) - pointer) <= reach * viewport.pixel).all(1)
            if near.any():
                return int(shown[near][self.depths[shown[near]].argmax()])
        return None


def partition(points: Points, standardize: bool, levels: int | None = None) -> Partition:
    scaling = scaling_of(points, standardize)
    tree = KDTree(scaling.apply(points.X), leaf_size=1)
    nodes, lows, highs = zip(*tree.cells(-_FAR, _FAR, levels), strict=True)
    rows = np.array([node.index for node in nodes])
    cells, depths = np.zeros((len(points), 2, 2)), np.zeros(len(points), dtype=np.intp)
    cells[rows] = scaling.undo(np.stack([lows, highs], axis=1))
    depths[rows] = [node.depth for node in nodes]
    splits, axes = cells.copy(), depths[rows] % 2
    splits[rows, :, axes] = points.X[rows, axes][:, None]
    return Partition(tree, points, scaling, list(nodes), cells, splits, depths)


@dataclass(frozen=True, eq=False)
class Search:
    """A whole search, indexed so that any step is quick to show."""

    steps: list[Step]
    rows: Ints  # by step: the node at which it happens, or that it prunes
    actions: NDArray[np.str_]

    def so_far(self, action: str, steps: int) -> Ints:
        """The rows of the nodes at which this was done, within the first so many steps."""
        return np.asarray(self.rows[:steps][self.actions[:steps] == action])


def search(parts: Partition, query: Spot, k: int, p: float) -> Search:
    steps = parts.tree.trace(parts.scaling.apply(np.array(query)), k, p)
    rows = [
        step.child.index if step.action == "prune" and step.child else step.index for step in steps
    ]
    return Search(steps, np.array(rows), np.array([step.action for step in steps]))


@dataclass(frozen=True)
class Moment:
    """What the plane and the diagram both show. Each set holds rows."""

    current: set[int]
    done: set[int]  # built, or measured
    entered: set[int] = field(default_factory=set)
    skipped: set[int] = field(default_factory=set)  # the roots of pruned subtrees
    best: set[int] = field(default_factory=set)
    pointed: int | None = None
    building: bool = False
