"""What is drawn over the regions: neighbour circles, queries, rings and kd-tree splits.

These are layout shapes, not traces, because Plotly can change a shape without redrawing the points.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from knn_app.datasets import Points, Spot
from knn_app.figures.style import CURVES, INK, LOOKS
from knn_app.viewport import Viewport
from knn_core import Explanation, KDTree, unit_ball
from knn_core.arrays import Floats, Ints
from knn_core.randomness import polar

Shape = dict[str, Any]

_MOST_LINES = 1000  # beyond this, lines to the neighbours only fill the ball with ink


def ball(query: Spot, radius: float, p: float, active: bool = True) -> Shape:
    """The Lp ball around the query."""
    outline = query + radius * unit_ball(p)
    return _shape(
        "ball",
        _path([outline], closed=True),
        line={"color": INK, "width": 2.5 if active else 1.5, "dash": "solid" if active else "dot"},
        layer="above",
    )


def neighbor_lines(query: Spot, vote: Explanation, points: Points) -> list[Shape]:
    """A line from the query to each neighbour, in the neighbour's colour."""
    if len(vote.rows) > _MOST_LINES:
        return []
    width = float(np.interp(len(vote.rows), [5, 30, 200], [2.5, 1.6, 0.6]))
    return [
        _shape(
            "lines",
            _path([query, end] for end in points.X[vote.rows[vote.labels == label]].tolist()),
            line={"color": LOOKS[label].colour, "width": width},
        )
        for label in np.unique(vote.labels)
    ]


def star(query: Spot, winner: int | None, size: float, active: bool) -> Shape:
    """The query, in the colour of the class that it gets."""
    radii = np.tile([1, 0.45], 5) * (6 + 0.7 * size) * (1 if active else 0.8)
    return _shape(
        "query",
        _path([polar(radii, np.pi * (0.5 + np.arange(10) / 5))], closed=True),
        xsizemode="pixel",
        ysizemode="pixel",
        xanchor=query[0],
        yanchor=query[1],
        fillcolor="white" if winner is None else LOOKS[winner].colour,
        line={"color": INK, "width": 2},
        layer="above",
    )


def mistake_rings(points: Points, rows: Ints, size: float, unit: float) -> list[Shape]:
    """Rings around markers of the given size, where a pixel is `unit` long."""
    angles = np.linspace(0, 2 * np.pi, 20 if size > 6 else 8, endpoint=False)
    ring = polar((0.75 * size + 2) * unit, angles)
    path = _path((spot + ring for spot in points.X[rows]), closed=True)
    line = {"color": "#c1121f", "width": 2 if size > 6 else 1}
    return [_shape("mistakes", path, line=line, layer="above")] if path else []


def bayes_lines(lines: list[Floats]) -> list[Shape]:
    style = {"color": CURVES["bayes"], "width": 2.5, "dash": "7px,4px"}
    return [_shape("bayes", _path(lines, digits=5), line=style, layer="above")] if lines else []


def tree_splits(tree: KDTree, levels: int, viewport: Viewport) -> list[Shape]:
    """Each node's splitting line within its own cell: one shape a level, heaviest at the root."""
    by_depth = []
    for node, low, high in tree.cells(viewport.corners[0], viewport.corners[1], levels):
        if low[node.axis] <= node.split <= high[node.axis]:
            ends = np.array([low, high])
            ends[:, node.axis] = node.split
            by_depth.append((node.depth, ends))
    return [
        _shape(
            f"splits {depth}",
            _path(ends for _, ends in splits),
            line={"color": "#4b2e83", "width": max(0.5, 4.5 * 0.7**depth)},
            opacity=max(0.55, 1 - 0.07 * depth),
        )
        for depth, splits in groupby(by_depth, key=lambda split: split[0])
    ]


def _shape(name: str, path: str, **style: Any) -> Shape:
    return {"type": "path", "name": name, "path": path, "layer": "between"} | style


def _path(lines: Iterable[Floats | list[Any]], closed: bool = False, digits: int = 10) -> str:
    return "".join(
        "M"
        + "L".join(f"{x:.{digits}g},{y:.{digits}g}" for x, y in np.asarray(line).tolist())
        + "Z" * closed
        for line in lines
    )
