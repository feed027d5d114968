"""One visitor's work: the scene, its undo history and the view, and the edits that change them."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from knn_app.datasets import Spot
from knn_app.keepsake import unpack_scene
from knn_app.links import Ignored, read_link
from knn_app.scene import Scene, TooManyPoints
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE, Number
from knn_app.viewport import Screen, Viewport, Window
from knn_core.arrays import Floats
from knn_core.checks import as_points, check_between
from knn_core.randomness import polar, uniforms

UNDO_STEPS = 200
_MOST_FIGURES = 40
_REPLACED = "notice.edits_replaced"

Edit = Mapping[str, Any]


class Workspace:
    def __init__(self, link: Mapping[str, str], lang: str = "en") -> None:
        self.usual_lang = lang
        self.scene, ignored = read_link(link, lang)
        self.notices: list[Ignored | str] = [*ignored]  # a string is a key of the text catalogue
        self.window = Window.around(self.scene)
        self.screens: dict[str, Screen] = {}  # the size of each figure, once the browser has said
        self.pointer: Spot | int | None = None  # the place or row pointed at, on pages that ask
        self.live = False  # something is being dragged
        self.past: deque[Scene] = deque(maxlen=UNDO_STEPS)
        self.future: list[Scene] = []
        self._stroke: object = None  # the gesture that made the latest undo step
        self._held: tuple[object, int | None] = (None, None)  # a drag, and the row that it holds

    @property
    def worth_keeping(self) -> list[Scene]:
        """The scene, after the latest drawing if new data has replaced that."""
        drawings = [scene for scene in self.past if scene.edited and not self.scene.edited]
        return [*drawings[-1:], self.scene]

    def apply(self, edit: Edit) -> None:
        """Carry out one edit from the browser. One that cannot be done changes nothing."""
        self.live = bool(edit.get("live"))
        try:
            self._apply(edit)
        except TooManyPoints:
            self.notices = ["notice.too_many_points"]
        except (ValueError, TypeError, LookupError, OverflowError):
            self.notices = ["notice.bad_edit"]

    def set(self, name: str, value: object) -> None:
        try:
            scene = self.scene.with_setting(name, value)
        except ValueError:
            self.notices = [Ignored(name, str(value), self.scene.settings.kind(name))]
            return
        if (
            scene.points is self.scene.points
            and scene.settings.recipe == self.scene.settings.recipe
        ):
            if scene.settings.page != self.scene.settings.page:
                self.window, self.pointer = Window.around(scene), None
            self.scene, self.notices = scene, []
            return
        self.notices = [_REPLACED] if self.scene.edited or _REPLACED in self.notices else []
        self._let_go()
        # Turning a generator's dials is one undo step, so it cannot push a drawing out of reach.
        self._record(scene, gesture=None if name == "data" else "dials")
        screen = self.screens.get(scene.settings.page)
        if name == "data" or not (screen and Viewport(self.window, screen).shows(scene.points.X)):
            self.window = Window.around(scene)

    def _apply(self, edit: Edit) -> None:
        match edit["op"]:
            case "set":
                self.set(edit["name"], edit["value"])
            case "nudge":  # relative, so that quick presses all count
                now = min(getattr(self.scene.settings, edit["name"], 0), edit["top"])
                value = max(1, now + edit["by"])
                self.set(
                    edit["name"], value if value < edit["top"] else edit.get("end", edit["top"])
                )
            case "point":
                at = edit["at"]
                self.pointer = at if at is None or isinstance(at, int) else _spot(at)
            case "query":
                self.scene = self.scene.with_query(edit["index"], _spot(edit["at"]))
            case "add" | "move" | "spray" | "erase" | "relabel" | "clear":
                self._record(self._drawn(edit), edit.get("gesture"))
                self.notices = []
            case "undo":
                self._travel(self.past, self.future)
            case "redo":
                self._travel(self.future, self.past)
            case "view":
                size = [check_between("size", side, 1e-12, 1e18) for side in edit["size"]]
                self.window = replace(
                    self.window, centre=_spot(edit["centre"]), size=(size[0], size[1])
                )
            case "fit":
                self.window = Window.around(self.scene)
            case "screen":
                self._measure(edit)
            case "restore":
                self._restore(edit["scenes"])
            case "dismiss":
                self.notices = []
            case unknown:
                raise ValueError(unknown)

    def _measure(self, edit: Edit) -> None:
        check_between("figures", len({*self.screens, edit["figure"]}), 1, _MOST_FIGURES)
        width, height = (int(np.clip(edit[side], 100, 8000)) for side in ("width", "height"))
        density = check_between("density", edit["density"], 0.1, 20)
        self.screens[edit["figure"]] = Screen(width, height, density)

    def _drawn(self, edit: Edit) -> Scene:
        """The scene after a drawing tool has been used."""
        scene, tool = self.scene, edit["op"]
        if tool == "clear":
            return scene.erasing(np.ones(len(scene.points), dtype=bool))
        path, reach = _spots(edit["path"]), check_between("reach", edit["reach"], 0, MAX_COORDINATE)
        label = _label(edit["label"])
        if tool == "add":
            return scene.adding(path, label)
        if tool == "spray":
            chance = uniforms(len(path), 2, len(scene.points), edit["gesture"])
            drops = polar(reach * np.sqrt(chance[:, 0]), 2 * np.pi * chance[:, 1])
            return scene.adding(path + drops * scene.dataset.stretch, label)
        if tool == "move":
            return self._dragged(edit, _spot(path[-1]), reach, label)
        if len(path) == 1:  # a click takes one point, and a stroke all that it touches
            chosen = np.arange(len(scene.points)) == scene.point_at(_spot(path[0]), reach)
        else:
            chosen = scene.points_along(path, reach)
        return scene.erasing(chosen) if tool == "erase" else scene.relabelling(chosen, label)

    def _dragged(self, edit: Edit, to: Spot, reach: float, label: int) -> Scene:
        # The point is chosen here, from the current scene: the browser's picture may be behind.
        scene = self.scene
        if self._held[0] != edit["gesture"]:
            row = scene.point_at(_spot(edit["start"]), reach)
            if row is None and edit["orAdd"]:
                row, scene = len(scene.points), scene.adding(np.array([to]), label)
            self._held = (edit["gesture"], row)
        row = self._held[1]
        return scene if row is None else scene.moving(row, to)

    def _record(self, scene: Scene, gesture: object) -> None:
        """Make `scene` current. All the edits of one gesture are a single undo step."""
        if scene is self.scene:
            return
        if gesture is None or gesture != self._stroke:
            self.past.append(self.scene)
        self.scene, self._stroke = scene, gesture
        self.future.clear()

    def _travel(self, source: deque[Scene] | list[Scene], to: deque[Scene] | list[Scene]) -> None:
        """Undo or redo. That is about points: k, p and the rest stay."""
        if not source:
            return
        now, then = self.scene, source.pop()
        to.append(now)
        settings = now.settings.with_data_of(then.settings)
        if then.settings.data == now.settings.data:
            self.scene = replace(now, settings=settings, dataset=then.dataset, points=then.points)
        else:
            self.scene = replace(then, settings=settings)
            self.window = Window.around(then)
        self.notices, self._stroke = [], None
        self._let_go()

    def _let_go(self) -> None:
        """Rows may have changed, so a drag that is still going must not move whatever is there."""
        self._held = (self._held[0], None)

    def _restore(self, packed: list[list[str]]) -> None:
        """Take up what was `worth_keeping` before a refresh or a lost connection."""
        *earlier, scene = [
            unpack_scene(link, points, self.usual_lang) for link, points in packed[-2:]
        ]
        self.past.extend(earlier)
        self.scene, self.window, self.notices = scene, Window.around(scene), []


def _spots(values: Any) -> Floats:
    return as_points("spots", values, features=2).clip(-MAX_COORDINATE, MAX_COORDINATE)


def _spot(value: Any) -> Spot:
    x, y = _spots([value])[0].tolist()
    return x, y


def _label(value: object) -> int:
    return int(Number(0, MAX_CLASSES - 1, whole=True).parse(str(value)))
