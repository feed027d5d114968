"""Names for a chart's lines, each placed where its line runs most clear of the others."""

from typing import Any, NamedTuple

import numpy as np

from knn_app.figures.base import label, to_pixels, width_of
from knn_app.figures.colours import BACKING, Colour
from knn_core.arrays import Floats

_SIZE, _HEIGHT = 15, 22  # of the type and of a label, in pixels
_PLACES = 40  # tried along each side of a line
# What a place costs, besides the pixels between the label and its line.
_CROWDED, _CROSSED, _COVERED = 40, 300, 10_000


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

    def touches(self, other: "Box") -> bool:
        beside = 2 * abs(self.x - other.x) >= self.width + other.width
        return not beside and 2 * abs(self.y - other.y) < self.height + other.height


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
        others = np.delete(heights, i, axis=0)
        places = [
            (cost + _COVERED * sum(map(box.touches, taken)), box)
            for cost, box in _places(width_of(line.text, _SIZE) + 10, across, heights[i], others)
            if top + _HEIGHT / 2 <= box.y <= bottom - _HEIGHT / 2
        ]
        if places and min(places)[0] < _COVERED:
            taken.append(box := min(places)[1])
            x, y = (box.x - across[0]) / np.ptp(across), (bottom - box.y) / (bottom - top)
            at = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "middle"}
            look = {"font": {"color": line.colour, "size": _SIZE}, "bgcolor": BACKING}
            labels.append(label(line.text, float(x), float(y), **at, **look))
    return labels


def _heights(line: Line, layout: dict[str, Any], across: Floats) -> Floats:
    """The line's height at each place across, or NaN where it has ended."""
    x, y = to_pixels(layout, "x", line.x), to_pixels(layout, "y", line.y)
    return np.asarray(np.interp(across, x, y, right=np.nan))


def _places(width: float, across: Floats, own: Floats, others: Floats) -> list[tuple[float, Box]]:
    """Boxes above and below the line, each with its cost."""
    places = []
    for x in np.linspace(across[0] + width / 2 + 4, across[-1] - width / 2, _PLACES).tolist():
        under = (abs(across - x) <= width / 2) & ~np.isnan(own)
        if not under.any():
            continue
        line, rest = own[under], others[:, under]
        for side, edge in ((-1, line.min()), (1, line.max())):
            for gap in (3, 3 + _HEIGHT):
                y = float(edge + side * (gap + _HEIGHT / 2))
                crossed = (abs(rest - y) < _HEIGHT / 2 + 2).sum()
                nearer = (abs(rest - y) < abs(line - y) + 6).sum()
                cost = abs(line - y).mean() + (_CROSSED * crossed + _CROWDED * nearer) / len(line)
                places.append((float(cost), Box(x, y, width)))
    return places
