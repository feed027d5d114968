"""What is drawn over the regions: neighbour circles, queries, rings and boundaries.

These are layout shapes, not traces, because Plotly can change a shape without redrawing the points.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from knn_app.figures.base import label
from knn_app.figures.colours import BACKING, CURVES, INK, PAPER, RED
from knn_app.figures.style import look_of
from knn_app.scene.datasets import Points, Spot
from knn_app.scene.viewport import Viewport
from knn_app.text.numbers import Precision
from knn_core import unit_ball
from knn_core.arrays import Floats, Ints
from knn_core.data.randomness import polar

type Shape = dict[str, Any]

_MOST_LABELS = 10
_LEAST_GRID_GAP = 12  # pixels
_MOST_LINES = 1000  # beyond this, lines to the neighbours only fill the ball with ink


def ball(query: Spot, radii: Floats | tuple[float, ...], p: float, active: bool = True) -> Shape:
    """The Lp ball around the query. Under scaling, its radius differs along x and y."""
    outline = query + unit_ball(p) * radii
    return shape(
        "ball",
        path_of([outline], closed=True),
        line={"color": INK, "width": 2.5 if active else 1.5, "dash": "solid" if active else "dot"},
        layer="above",
    )


def halo(ball: Shape) -> Shape:
    """What sets a ball off from the regions. It lies under the points, so that it hides none."""
    rim = {"color": PAPER.faded(0.85), "width": 8}
    return shape("halo", ball["path"], line=rim, fillcolor=INK.faded(0.06))


def neighbor_lines(query: Spot, neighbors: Points) -> list[Shape]:
    """A line from the query to each neighbour, in the neighbour's colour."""
    if len(neighbors) > _MOST_LINES:
        return []
    width = float(np.interp(len(neighbors), [5, 30, 200], [2.5, 1.6, 0.6]))
    return [
        shape(
            "lines",
            path_of([query, end] for end in neighbors.X[neighbors.y == each].tolist()),
            line={"color": look_of(each).colour, "width": width},
        )
        for each in np.unique(neighbors.y).tolist()
    ]


def star(query: Spot, winner: int | None, size: float, active: bool) -> Shape:
    """The query, in the colour of the class that it gets."""
    radii = np.tile([1, 0.45], 5) * (6 + 0.7 * size) * (1 if active else 0.8)
    return shape(
        "query",
        path_of([polar(radii, np.pi * (0.5 + np.arange(10) / 5))], closed=True),
        xsizemode="pixel",
        ysizemode="pixel",
        xanchor=query[0],
        yanchor=query[1],
        fillcolor=PAPER if winner is None else look_of(winner).colour,
        line={"color": INK, "width": 2},
        layer="above",
    )


def mistake_rings(points: Points, rows: Ints, size: float, pixel: Floats) -> list[Shape]:
    line = {"color": RED, "width": 2 if size > 6 else 1}
    return rings("mistakes", points.X[rows], size, pixel, line)


def rings(name: str, spots: Floats, size: float, pixel: Floats, line: object) -> list[Shape]:
    """Rings around markers of the given size. `pixel` is the size of one in the plane."""
    angles = np.linspace(0, 2 * np.pi, 20 if size > 6 else 8, endpoint=False)
    path = path_of(spots[:, None] + polar(0.75 * size + 2, angles) * pixel, closed=True)
    return [shape(name, path, line=line, layer="above")] if path else []


def coordinate_labels(points: Points, size: float) -> list[dict[str, Any]]:
    """Annotations beside each point, if there are few."""
    if len(points) > _MOST_LABELS:
        return []
    precision, labels = Precision.of(points.X), []
    for x, y in points.X.tolist():
        up = 1 if _has_room_above(x, y, points.X) else -1
        beside = {"xshift": 0.5 * size, "yshift": 0.4 * size * up, "xanchor": "left"}
        beside["yanchor"] = "bottom" if up > 0 else "top"
        labels.append(label(precision.point((x, y)), x, y, bgcolor=BACKING, borderpad=0, **beside))
    return labels


def _has_room_above(x: float, y: float, X: Floats) -> bool:
    """A label goes to the right, and leans away from the nearest point on that side."""
    offsets = X[X[:, 0] > x] - (x, y)
    return not len(offsets) or bool(offsets[np.hypot(*offsets.T).argmin(), 1] < 0)


def whole_number_grid(viewport: Viewport) -> list[Shape]:
    """Where points snap to, along each axis on which those lines are far enough apart."""
    (left, bottom), (right, top) = viewport.corners.tolist()
    xs, ys = (
        np.arange(np.ceil(low), high).tolist() if pixel * _LEAST_GRID_GAP <= 1 else []
        for low, high, pixel in zip(*viewport.corners, viewport.pixel, strict=True)
    )
    lines = [[(x, bottom), (x, top)] for x in xs] + [[(left, y), (right, y)] for y in ys]
    style = {"color": INK.faded(0.14), "width": 1}
    return [shape("grid", path_of(lines), line=style)] if lines else []


def bayes_lines(lines: list[Floats]) -> list[Shape]:
    style = {"color": CURVES["bayes"], "width": 2.5, "dash": "7px,4px"}
    return [shape("bayes", path_of(lines, digits=5), line=style, layer="above")] if lines else []


def shape(name: str, path: str, **style: Any) -> Shape:
    return {"type": "path", "name": name, "path": path, "layer": "between"} | style


def path_of(lines: Iterable[Floats | list[Any]], closed: bool = False, digits: int = 13) -> str:
    corner, arrays = f"%.{digits}g,%.{digits}g", [np.asarray(line) for line in lines]
    pattern = "".join("M" + "L".join([corner] * len(line)) + "Z" * closed for line in arrays)
    return pattern % tuple(np.concatenate(arrays).ravel().tolist()) if arrays else ""
