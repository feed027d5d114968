"""Labels, rings and paths that point things out in a plane."""

from typing import Any, NamedTuple

import numpy as np

from knn_app.figures.base import label, plain, to_pixels
from knn_app.figures.colours import AXIS, BACKING, INK, MARK
from knn_app.figures.overlays import Shape, path_of, shape
from knn_app.scene.datasets import Spot
from knn_app.text import is_wide
from knn_core.data.randomness import polar

SHAPES = ("ring", "line", "street")
SIDES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "on": (0, 0)}


class Placed(NamedTuple):
    at: Spot
    start: Spot  # of a line or a street; otherwise the same as `at`
    shape: str | None
    text: str
    side: str

    @property
    def corners(self) -> list[Spot]:
        """A street goes across, and then up or down."""
        turn = [(self.at[0], self.start[1])] if self.shape == "street" else []
        return [self.start, *turn, self.at]

    @property
    def anchor(self) -> Spot:
        """Where the text belongs: halfway along a line, and at the corner of a street."""
        x, y = self.corners[1] if self.shape == "street" else np.mean(self.corners, axis=0).tolist()
        return x, y


def marked(layout: dict[str, Any], marks: list[Placed], magnification: float) -> dict[str, Any]:
    """A plane's layout with these marks. A text takes the place of a point's coordinates."""
    worded = [mark for mark in marks if mark.text]
    taken = {mark.anchor for mark in worded}
    labels = [each for each in layout.get("annotations", []) if (each["x"], each["y"]) not in taken]
    labels += [_label(mark, layout, magnification) for mark in worded]
    shapes = [_shape(mark, magnification) for mark in marks if mark.shape]
    return layout | {"shapes": [*layout["shapes"], *shapes], "annotations": labels}


def _shape(mark: Placed, magnification: float) -> Shape:
    if mark.shape != "ring":
        line = {"color": MARK, "width": 4, "dash": "solid" if mark.shape == "street" else "7px,4px"}
        return shape(f"mark {mark.shape}", path_of([mark.corners]), line=line)
    ring = polar(_reach(magnification), np.linspace(0, 2 * np.pi, 32, endpoint=False))
    return shape(
        "mark ring",
        path_of([ring], closed=True, digits=4),
        xsizemode="pixel",
        ysizemode="pixel",
        xanchor=mark.at[0],
        yanchor=mark.at[1],
        line={"color": MARK, "width": 3},
        layer="above",
    )


def _reach(magnification: float) -> float:
    """In pixels from a place: clear of the largest marker."""
    return 5 + 11 * magnification


def _label(mark: Placed, layout: dict[str, Any], magnification: float) -> dict[str, Any]:
    """Beside its place, but moved as far as it must be to stay inside the plot."""
    size, (x, y), margin = round(9 + 8 * magnification), mark.anchor, layout["margin"]
    ems = sum(1 if is_wide(each) else 0.52 for each in mark.text)
    half = np.array([size * ems / 2 + 5, 0.65 * size + 4])
    pixel = np.array(to_pixels(layout, "x", [x]) + to_pixels(layout, "y", [y]))
    gap = 4 if mark.shape in ("line", "street") else _reach(magnification) + 2
    low = np.array([margin["l"], margin["t"]]) + half
    high = np.array([layout["width"] - margin["r"], layout["height"] - margin["b"]]) - half
    centre = pixel + SIDES[mark.side] * (half + gap)
    if (abs(centre.clip(low, high) - pixel) < half + gap / 2).all():  # it would hide its place
        centre = 2 * pixel - centre
    right, down = (centre.clip(low, high) - pixel).round().tolist()
    return label(
        plain(mark.text),
        x,
        y,
        name="mark",
        xanchor="center",
        yanchor="middle",
        xshift=right,
        yshift=-down,
        font={"size": size, "color": INK, "weight": 600},
        bgcolor=BACKING,
        bordercolor=MARK if mark.shape else AXIS,
        borderpad=2,
    )
