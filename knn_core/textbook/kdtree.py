"""The kd-tree finds the same neighbours as a scan, without measuring every point."""

import math
from bisect import insort
from dataclasses import dataclass

from knn_core.textbook.neighbors import Found, Point, Points, distance

type Row = tuple[int, Point]  # a row's number, and its point


@dataclass
class Node:
    """One point, and the plane through it that splits its cell in two."""

    row: int
    point: Point
    axis: int
    left: Node | None
    right: Node | None

    @property
    def split(self) -> float:
        return float(self.point[self.axis])


def build(rows: list[Row], depth: int = 0) -> Node | None:
    """Algorithm 3.2: split the points at their median, along each axis in turn."""
    if not rows:
        return None
    axis = depth % len(rows[0][1])
    rows = in_order(rows, axis)
    mid = len(rows) // 2
    left = build(rows[:mid], depth + 1)
    right = build(rows[mid + 1 :], depth + 1)
    return Node(*rows[mid], axis, left, right)


def in_order(rows: list[Row], axis: int) -> list[Row]:
    """Sorted along one axis. Where two are level, the lower row comes first."""
    return sorted(rows, key=lambda row: (row[1][axis], row[0]))


class Ball:
    """The k nearest points so far, and the ball around the query that just holds them."""

    def __init__(self, query: Point, k: int, p: float) -> None:
        self.query, self.k, self.p = query, k, p
        self.best: list[Found] = []
        self.radius = math.inf  # until there are k points

    def sides(self, node: Node) -> tuple[Node | None, Node | None]:
        """The child on the query's side of the split, and then the other child."""
        if self.query[node.axis] < node.split:
            return node.left, node.right
        return node.right, node.left

    def measure(self, node: Node) -> None:
        self.keep((distance(node.point, self.query, self.p), node.row))

    def keep(self, found: Found) -> None:
        """Put a point in its place among the best, and shrink the ball to the k-th."""
        insort(self.best, found)
        del self.best[self.k :]
        if len(self.best) == self.k:
            self.radius = self.best[-1][0]

    def gap(self, node: Node) -> float:
        """The distance from the query to the node's splitting plane."""
        return abs(self.query[node.axis] - node.split)

    def reaches(self, node: Node) -> bool:
        """Whether a point beyond the split could be as near as the k-th best."""
        # A ball that only touches the plane counts, even if rounding made it too small.
        return self.gap(node) <= self.radius * (1 + 1e-10)


def search(node: Node, ball: Ball) -> None:
    """Algorithm 3.3: go down to the query's cell, then look around on the way back up."""
    near, far = ball.sides(node)
    if near:
        search(near, ball)
    ball.measure(node)
    if far and ball.reaches(node):
        search(far, ball)


def nearest(points: Points, query: Point, k: int, p: float) -> list[Found]:
    """What `scan` finds, by building a tree and searching it."""
    ball = Ball(query, k, p)
    if root := build(list(enumerate(points))):
        search(root, ball)
    return ball.best
