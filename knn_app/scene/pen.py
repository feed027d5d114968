"""The drawing tools. An edit names places, never rows: the browser's picture may be behind."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from knn_app.scene.datasets import Points, Spot, tidied
from knn_app.scene.scene import Scene
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE, Number
from knn_core.arrays import Floats
from knn_core.checks import as_points, check_between
from knn_core.data.randomness import polar, uniforms

Edit = Mapping[str, Any]

TOOLS = ("add", "move", "spray", "erase", "relabel", "clear")


class Lifted(NamedTuple):
    """A point that is being dragged."""

    before: Points  # as they were when the drag began
    among: Points  # the same, unless the drag began by adding it
    row: int


class Pen:
    def __init__(self) -> None:
        self._drag: object = None  # the latest gesture that moved a point, …
        self._held: Lifted | None = None  # … and that point
        self._in_the_air = False

    @property
    def lifted(self) -> Lifted | None:
        return self._held if self._in_the_air else None

    def use(self, scene: Scene, edit: Edit, pixel: Floats | None) -> Scene:
        """The scene after a tool has been used, on a screen whose pixels have this size."""
        tool = edit["op"]
        if tool != "move":
            self.let_go()
        if tool == "clear":
            return scene.erasing(np.ones(len(scene.points), dtype=bool))
        path, reach = spots(edit["path"]), check_between("reach", edit["reach"], 0, MAX_COORDINATE)
        label = int(Number(0, MAX_CLASSES - 1, whole=True).parse(str(edit["label"])))
        if tool == "spray":
            chance = uniforms(len(path), 2, len(scene.points), edit["gesture"])
            drops = polar(reach * np.sqrt(chance[:, 0]), 2 * np.pi * chance[:, 1])
            return scene.adding(placed(path + drops * scene.dataset.stretch, pixel), label)
        if tool == "add":
            return scene.adding(placed(path, pixel), label)
        if tool == "move":
            return self._dragged(scene, edit, spot(placed(path, pixel)[-1]), reach, label)
        if len(path) == 1:  # a click takes one point, and a stroke all that it touches
            chosen = np.arange(len(scene.points)) == scene.point_at(spot(path[0]), reach)
        else:
            chosen = scene.points_along(path, reach)
        return scene.erasing(chosen) if tool == "erase" else scene.relabelling(chosen, label)

    def let_go(self) -> None:
        """Rows may have changed, so a drag that is still going must not move whatever is there."""
        self._held = None

    def _dragged(self, scene: Scene, edit: Edit, to: Spot, reach: float, label: int) -> Scene:
        if self._drag != edit["gesture"]:
            before, row = scene.points, scene.point_at(spot(edit["start"]), reach)
            if row is None and edit["orAdd"]:
                row, scene = len(scene.points), scene.adding(np.array([to]), label)
            self._drag = edit["gesture"]
            self._held = None if row is None else Lifted(before, scene.points, row)
        self._in_the_air = bool(edit.get("live"))
        return scene.moving(self._held.row, to) if self._held else scene


def placed(places: Floats, pixel: Floats | None) -> Floats:
    """To a hundredth of a pixel: further digits mean nothing, and would lengthen links."""
    return spots(places if pixel is None else tidied(places, pixel / 100))


def spots(values: Any) -> Floats:
    return as_points("spots", values, features=2).clip(-MAX_COORDINATE, MAX_COORDINATE)


def spot(value: Any) -> Spot:
    x, y = spots([value])[0].tolist()
    return x, y
