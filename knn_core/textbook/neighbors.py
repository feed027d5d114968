"""The k-nearest-neighbour classifier."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from numbers import Integral, Real

type Point = Sequence[float]
type Points = Sequence[Point]
type Label = Hashable
type Labels = Sequence[Label]
type Found = tuple[float, int]  # (distance, row), so that equal distances sort by row
type Vote = tuple[Label, float]  # (class, weight)
type Tally = dict[Label, float]


def classify(points: Points, labels: Labels, query: Point, k: int = 1, p: float = 2) -> Label:
    """Algorithm 3.1: the k points that are nearest to the query vote on its class."""
    points, labels = checked(points, labels, query, k, p)
    neighbors = scan(points, query, k, p)
    return vote([(labels[row], 1) for _, row in neighbors])


def scan(points: Points, query: Point, k: int, p: float) -> list[Found]:
    """The linear scan: measure every point, and keep the k nearest, nearest first."""
    found = [(distance(point, query, p), row) for row, point in enumerate(points)]
    return sorted(found)[:k]


def distance(a: Point, b: Point, p: float) -> float:
    """The Lp distance (section 3.2.2): the p-th root of the sum of each gap to the p."""
    gaps = [abs(float(x) - float(y)) for x, y in zip(a, b, strict=True)]
    largest = max(gaps)
    if p == math.inf or largest in (0, math.inf):
        return largest
    # If a power would not fit in a float, measure in units of the largest gap.
    unit = largest if abs(p * math.log10(largest)) > 250 else 1
    total = math.fsum((gap / unit) ** p for gap in gaps)
    return unit * math.pow(total, 1 / p)


def vote(votes: list[Vote]) -> Label:
    """The majority vote (section 3.2.4). The votes are listed nearest first."""
    tally: Tally = defaultdict(int)
    for label, weight in votes:
        tally[label] += weight
    # Of classes that tie, max gives the first: the one with the nearest point.
    return max(tally, key=lambda label: tally[label])


def weigh(neighbors: list[Found], labels: Labels) -> list[Vote]:
    """A variant: each vote counts 1/distance, and a point at distance 0 outweighs all."""
    at_the_query: list[Vote] = [(labels[row], 1) for length, row in neighbors if length == 0]
    return at_the_query or [(labels[row], 1 / length) for length, row in neighbors]


def regress(points: Points, numbers: Sequence[float], query: Point, k: int, p: float) -> float:
    """A variant for predicting a number: the mean of the neighbours' numbers."""
    neighbors = scan(points, query, k, p)
    return math.fsum(numbers[row] for _, row in neighbors) / len(neighbors)


def checked(
    points: Points, labels: Labels, query: Point, k: int, p: float
) -> tuple[Points, Labels]:
    """The points and labels as lists, if the question has an answer."""
    if not isinstance(k, Integral) or not (k >= 1 and p >= 1):
        raise ValueError(f"k must be whole, and k and p at least 1, got k={k} and p={p}.")
    if not len(points) == len(labels) > 0:
        raise ValueError(f"Give points with a label each, got {len(points)} and {len(labels)}.")
    for point in (query, *points):
        numbers = isinstance(point, Collection) and all(isinstance(x, Real) for x in point)
        if not (numbers and len(point) == len(query) > 0 and all(map(math.isfinite, point))):
            raise ValueError(f"Points must be finite numbers, as many in each, got {point!r}.")
    return list(points), list(labels)
