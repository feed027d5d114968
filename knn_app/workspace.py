"""One visitor's work: the scene, its undo history and the view, and the edits that change them."""

import base64
from collections import deque
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from knn_app.datasets import Source, Spot, from_table
from knn_app.files.columns import Choice, choose
from knn_app.files.grid import CODE_PAGES, LIKELY_PAGES, check_size
from knn_app.files.table import Table, read_table
from knn_app.links import Fault, Ignored, parse, read_link
from knn_app.pen import TOOLS, Edit, Pen, placed, spot, spots
from knn_app.problems import Problem
from knn_app.scene import Scene
from knn_app.scene_files import looks_like_a_scene, read_scene
from knn_app.settings import OWN_FILE
from knn_app.unlabelled import find_unlabelled
from knn_app.viewport import Screen, Viewport, Window
from knn_core.arrays import Floats
from knn_core.checks import check_between

UNDO_STEPS = 200
_MOST_FIGURES = 60
_REPLACED = "notice.edits_replaced"


class Workspace:
    def __init__(self, link: Mapping[str, str], lang: str = "en") -> None:
        self.usual_lang = lang
        self.scene, faults = read_link(link, lang)
        self.notices: list[Fault | str] = [*faults]  # a string is a key of the text catalogue
        self.past: deque[Scene] = deque(maxlen=UNDO_STEPS)
        self.future: list[Scene] = []
        self.window = Window.around(self.scene)
        self.screens: dict[str, Screen] = {}  # the size of each figure, once the browser has said
        self.pointer: Spot | int | None = None  # the place or row pointed at, on pages that ask
        self.live = False  # something is being dragged
        self.draft: Source | None = None  # a table whose columns are still to be chosen
        self.unlabelled: Table | None = None
        self.panel: Edit = {}  # the edit that opened the panel which lies over the page
        self.wanted: Edit | None = None  # the latest download that was asked for
        self._pen = Pen()
        self._stroke: object = None  # the gesture that made the latest undo step

    @property
    def worth_keeping(self) -> list[Scene]:
        """The scene, after the visitor's latest own points if other data has replaced them."""
        own = [scene for scene in self.past if scene.is_own and not self.scene.is_own]
        return [*own[-1:], self.scene]

    def apply(self, edit: Edit) -> None:
        """Carry out one edit from the browser. One that cannot be done changes nothing."""
        self.live = bool(edit.get("live"))
        try:
            self._apply(edit)
        except Problem as problem:
            self.notices = [problem]
        except (ValueError, TypeError, LookupError, OverflowError):
            self.notices = ["notice.bad_edit"]

    def set(self, name: str, value: object) -> None:
        before = self.scene
        try:
            scene = before.with_setting(name, value)
        except ValueError:
            self.notices = [Ignored(name, str(value), before.settings.kind(name))]
            return
        if scene.points is before.points and scene.settings.recipe == before.settings.recipe:
            if scene.settings.page != before.settings.page:
                self.window, self.pointer = Window.around(scene), None
            self.scene, self.notices = scene, []
        elif name == "data":
            self._replace(scene)
        else:
            viewport = self._viewport
            # Turning a generator's dials is one undo step, so a drawing stays within reach.
            self._replace(scene, gesture="dials")
            if viewport and viewport.shows(scene.points.X):
                self.window = viewport.window

    def _apply(self, edit: Edit) -> None:
        match edit["op"]:
            case "set":
                self.set(edit["name"], edit["value"])
            case "nudge":  # relative, so that quick presses all count
                top, now = edit["top"], getattr(self.scene.settings, edit["name"], 0)
                value = max(1, min(now, top) + edit["by"])
                self.set(edit["name"], value if value < top else edit.get("end", top))
            case "query":
                index = range(len(self.scene.queries))[edit["index"]]
                at = placed(spots([edit["at"]]), self._pixel) if "at" in edit else None
                self.scene = self.scene.with_query(index, None if at is None else spot(at[0]))
            case tool if tool in TOOLS:
                self._record(self._pen.use(self.scene, edit, self._pixel), edit.get("gesture"))
                self.notices = []
            case "undo":
                self._travel(self.past, self.future)
            case "redo":
                self._travel(self.future, self.past)
            case "open":
                self._open(str(edit["name"]), _content(edit))
            case "column":
                self._choose_column(edit["name"], int(edit["value"]))
            case "encoding":
                self._choose_encoding(CODE_PAGES[CODE_PAGES.index(edit["value"])])
            case "classify":
                table = self._read(_content(edit))
                find_unlabelled(table, self.scene.dataset.axes)
                self.unlabelled, self.notices = table, []
            case "restore":
                self._restore(edit["links"])
            case _:
                self._look(edit)

    def _look(self, edit: Edit) -> None:
        """Edits that change how the scene is seen, and not the scene."""
        match edit["op"]:
            case "view":
                wide, high = (check_between("size", side, 1e-12, 1e18) for side in edit["size"])
                self.window = replace(self.window, centre=spot(edit["centre"]), size=(wide, high))
            case "fit":
                self.window = Window.around(self.scene)
            case "screen":
                check_between("figures", len({*self.screens, edit["figure"]}), 1, _MOST_FIGURES)
                width, height = (int(np.clip(edit[s], 100, 8000)) for s in ("width", "height"))
                density = check_between("density", edit["density"], 0.1, 20)
                self.screens[edit["figure"]] = Screen(width, height, density)
            case "point":
                at = edit["at"]
                self.pointer = at if at is None or isinstance(at, int) else spot(at)
            case "panel":
                self.panel = edit
            case "download":
                self.wanted = edit
            case "dismiss":
                self.notices = []
            case "wait":
                pass
            case unknown:
                raise ValueError(unknown)

    @property
    def _viewport(self) -> Viewport | None:
        screen = self.screens.get(self.scene.settings.page)
        return Viewport(self.window, screen) if screen else None

    @property
    def _pixel(self) -> Floats | None:
        return self._viewport.pixel if self._viewport else None

    def _open(self, name: str, content: bytes) -> None:
        if looks_like_a_scene(content):
            scene, faults = read_scene(content, self.scene.settings.lang)
            self._replace(scene)
            self.notices += faults
            return
        table = self._read(content)
        self.set("page", "data")
        self._load(Source(name, table, choose(table), [], private=True))

    def _read(self, content: bytes) -> Table:
        return read_table(content, LIKELY_PAGES[self.scene.settings.lang])

    def _choose_encoding(self, code_page: str) -> None:
        if source := self.draft or self.scene.dataset.source:
            self._load(replace(source, table=read_table(source.table.content, [code_page])))

    def _choose_column(self, name: str, column: int) -> None:
        source = self.draft or self.scene.dataset.source
        if not source or column not in range(len(source.table.names)):
            raise ValueError(column)
        choice = source.choice._asdict()
        # A column that is already in use trades places.
        choice |= {other: choice[name] for other in choice if choice[other] == column}
        self._load(replace(source, choice=Choice(**choice | {name: column})))

    def _load(self, source: Source) -> None:
        """If these columns cannot be used, the table stays as a draft for others to be tried."""
        self.draft, settings, current = source, self.scene.settings, self.scene.dataset.source
        dataset = from_table(source.name, source.table, *source.choice, private=source.private)
        if not current or current.table is not source.table:
            settings = settings.with_value("data", OWN_FILE)
            # With a short table, the usual k would let nearly every point vote.
            settings = replace(settings, k=min(settings.k, max(1, int(len(dataset.points) ** 0.5))))
        self._replace(replace(self.scene, settings=settings).with_dataset(dataset))

    def _replace(self, scene: Scene, gesture: object = None) -> None:
        """Make other data current, in a way that can be undone."""
        self.notices = [_REPLACED] if self.scene.edited or _REPLACED in self.notices else []
        self._pen.let_go()
        self._record(scene, gesture)
        self.window, self.draft = Window.around(scene), None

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
        self.scene = replace(then, settings=now.settings.with_data_of(then.settings))
        if (then.settings.data, then.dataset.stretch) == (now.settings.data, now.dataset.stretch):
            self.scene = replace(self.scene, queries=now.queries, active=now.active)
        else:
            self.window = Window.around(then)
        self.notices, self._stroke, self.draft = [], None, None
        self._pen.let_go()

    def _restore(self, links: list[str]) -> None:
        """Take up what only the browser has: a link's points, or what was `worth_keeping`."""
        *earlier, (scene, faults) = [read_link(parse(link), self.usual_lang) for link in links[-2:]]
        self.past.extend(each for each, _ in earlier)
        self.scene, self.window, self.notices = scene, Window.around(scene), [*faults]


def _content(edit: Edit) -> bytes:
    """A file that is too large arrives as its size alone."""
    check_size(edit.get("size", 0))
    return base64.b64decode(edit["content"])
