"""The drawing tools. A stroke names places, never rows: the browser's picture may be behind."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from knn_app.scene.datasets import Points, Spot, tidied
from knn_app.scene.scene import Scene
from knn_app.settings import MAX_COORDINATE
from knn_core.arrays import Floats
from knn_core.checks import as_points
from knn_core.data.randomness import polar, uniforms

type Edit = dict[str, Any]

TOOLS = ("add", "move", "spray", "erase", "relabel")

# The finest part of a pixel that is kept, at least. More digits would only lengthen links.
_POINTED, _SPRAYED = 1 / 32, 1 / 3


@dataclass(frozen=True, eq=False)
class Stroke:
    """One use of a tool. Its lengths are in units of the data set's `stretch`."""

    op: str  # one of TOOLS
    path: Floats
    reach: float  # the radius of the brush
    label: int
    unit: float | None = None  # the length of one pixel
    corners: Floats | None = None  # of the view
    gesture: int | None = None  # the same for every stroke of one drag
    start: Spot | None = None  # where that drag began
    or_add: bool = False  # a drag from empty space places a new point
    live: bool = False


class Lifted(NamedTuple):
    """A point that is being dragged."""

    among: Points  # as they were when it was picked up
    row: int


class Pen:
    def __init__(self) -> None:
        self._drag: object = None  # the latest gesture that moved a point, …
        self._held: Lifted | None = None  # … and that point
        self._in_the_air = False

    @property
    def lifted(self) -> Lifted | None:
        return self._held if self._in_the_air else None

    def use(self, scene: Scene, stroke: Stroke) -> Scene:
        path, reach = stroke.path, stroke.reach
        if stroke.op == "move":
            return self._dragged(scene, stroke)
        self.let_go()
        if stroke.op == "spray":
            return scene.adding(_drops(scene, stroke), stroke.label)
        if stroke.op == "add":
            return scene.adding(placed(path, scene, stroke.unit), stroke.label)
        if len(path) == 1:  # a click takes one point, and a sweep all that it touches
            chosen = np.arange(len(scene.points)) == scene.point_at(spot(path[0]), reach)
        else:
            chosen = scene.points_along(path, reach)
        if stroke.op == "erase":
            return scene.erasing(chosen)
        return scene.relabelling(chosen, stroke.label)

    def let_go(self) -> None:
        """Rows may have changed, so a drag that is still going must not move whatever is there."""
        self._held = None

    def _dragged(self, scene: Scene, stroke: Stroke) -> Scene:
        to = spot(placed(stroke.path, scene, stroke.unit)[-1])
        if self._drag != stroke.gesture:
            row = scene.point_at(stroke.start or to, stroke.reach)
            if row is None and stroke.or_add:
                row, scene = len(scene.points), scene.adding(np.array([to]), stroke.label)
            self._drag = stroke.gesture
            self._held = None if row is None else Lifted(scene.points, row)
        self._in_the_air = stroke.live
        return scene.moving(self._held.row, to) if self._held else scene


def _drops(scene: Scene, stroke: Stroke) -> Floats:
    """One drop near each place on the path. One that would leave the view goes the other way."""
    chance = uniforms(len(stroke.path), 2, len(scene.points), stroke.gesture or 0)
    offsets = polar(stroke.reach * np.sqrt(chance[:, 0]), 2 * np.pi * chance[:, 1])
    offsets *= scene.dataset.stretch
    drops = stroke.path + offsets
    if stroke.corners is not None:
        edge = np.multiply(2 * (stroke.unit or 0), scene.dataset.stretch)
        low, high = stroke.corners[0] + edge, stroke.corners[-1] - edge
        outside = (drops < low) | (drops > high)
        drops = np.where(outside, stroke.path - offsets, drops).clip(low, high)
    return placed(drops, scene, stroke.unit, _SPRAYED)


def placed(places: Floats, scene: Scene, unit: float | None, finest: float = _POINTED) -> Floats:
    """New places, with no more decimals than a screen whose pixels are `unit` long can mean."""
    if unit:
        places = tidied(places, np.multiply(unit * finest, scene.dataset.stretch))
    return spots(places)


def spots(values: Any) -> Floats:
    return as_points("spots", values, features=2).clip(-MAX_COORDINATE, MAX_COORDINATE)


def spot(value: Any) -> Spot:
    x, y = spots([value])[0].tolist()
    return x, y
