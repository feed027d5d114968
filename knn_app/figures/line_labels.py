"""Names for a chart's lines, each placed where its line runs most clear of the others."""

from typing import Any, NamedTuple

import numpy as np

from knn_app.figures.base import label, to_pixels, width_of
from knn_app.figures.colours import BACKING, Colour
from knn_core.arrays import Floats

_SIZE, _HEIGHT = 15, 22  # of the type and of a label, in pixels
_PLACES = 40  # tried along each side of a line
# What a place costs, besides the pixels between the label and its line.
_CROWDED, _CROSSED = 40, 300


class Line(NamedTuple):
    text: str
    colour: Colour
    x: list[float]
    y: list[float]


class Box(NamedTuple):
    """By its centre, in pixels from the figure's top left corner."""

    x: float
    y: float
    width: float
    height: float = _HEIGHT


def line_labels(
    lines: list[Line], layout: dict[str, Any], taken: list[Box]
) -> list[dict[str, Any]]:
    margin, taken, labels = layout["margin"], list(taken), []
    across = np.arange(margin["l"], layout["width"] - margin["r"], 2.0)
    top, bottom = margin["t"], layout["height"] - margin["b"]
    if len(across) < 2 or bottom <= top:
        return []
    heights = np.array([_heights(line, layout, across) for line in lines])
    for i, line in enumerate(lines):
        others, width = np.delete(heights, i, axis=0), width_of(line.text, _SIZE) + 10
        xs, ys, costs = _places(width, across, heights[i], others)
        costs[~((top + _HEIGHT / 2 <= ys) & (ys <= bottom - _HEIGHT / 2))] = np.inf
        for other in taken:
            beside = 2 * abs(xs - other.x) >= width + other.width
            costs[~beside & (2 * abs(ys - other.y) < _HEIGHT + other.height)] = np.inf
        if len(costs) and costs[best := np.lexsort((ys, xs, costs))[0]] < np.inf:
            taken.append(box := Box(float(xs[best]), float(ys[best]), width))
            x, y = (box.x - across[0]) / np.ptp(across), (bottom - box.y) / (bottom - top)
            at = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "middle"}
            look = {"font": {"color": line.colour, "size": _SIZE}, "bgcolor": BACKING}
            labels.append(label(line.text, float(x), float(y), **at, **look))
    return labels


def _heights(line: Line, layout: dict[str, Any], across: Floats) -> Floats:
    """The line's height at each place across, or NaN where it has ended."""
    x, y = to_pixels(layout, "x", line.x), to_pixels(layout, "y", line.y)
    return np.asarray(np.interp(across, x, y, right=np.nan))


def _places(width: float, across: Floats, own: Floats, others: Floats) -> tuple[Floats, ...]:
    """The x, y and cost of each box above and below the line."""
    xs = np.linspace(across[0] + width / 2 + 4, across[-1] - width / 2, _PLACES)
    under = (abs(across - xs[:, None]) <= width / 2) & ~np.isnan(own)
    box, at = np.nonzero(under)  # each box with each place of the line under it, box after box
    boxes, starts, which, sizes = np.unique(box, True, True, True)
    if not len(boxes):
        return np.empty(0), np.empty(0), np.empty(0)
    line, rest, gaps = own[at], others[:, None, at], np.array([[3], [3 + _HEIGHT]]) + _HEIGHT / 2
    highest, lowest = np.minimum.reduceat(line, starts), np.maximum.reduceat(line, starts)
    ys = np.vstack([highest - gaps, lowest + gaps])
    to_own, to_others = abs(line - ys[:, which]), abs(rest - ys[:, which])
    crossed, nearer = to_others < _HEIGHT / 2 + 2, to_others < to_own + 6
    each = to_own + _CROSSED * crossed.sum(axis=0) + _CROWDED * nearer.sum(axis=0)
    costs = np.add.reduceat(each, starts, axis=1) / sizes
    return np.tile(xs[boxes], len(ys)), ys.ravel(), costs.ravel()
