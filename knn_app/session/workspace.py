"""One visitor's work: the scene, its undo history and the view, and the edits that change them."""

import base64
from collections.abc import Mapping
from dataclasses import replace

from knn_app.files.columns import choose
from knn_app.files.grid import LIKELY_PAGES, check_size
from knn_app.files.table import Table, read_table
from knn_app.files.unlabelled import find_unlabelled
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import LINK_NAMES, Place, find_place
from knn_app.lessons.reading import read_lessons
from knn_app.problems import Problem
from knn_app.scene.datasets import Source
from knn_app.scene.history import History
from knn_app.scene.links import Fault, Ignored, parse, read_link
from knn_app.scene.opening import scene_from, shows_table_of, with_column, with_encoding
from knn_app.scene.pen import TOOLS, Edit, Pen, placed, spot, spots
from knn_app.scene.scene import Scene
from knn_app.scene.scene_files import looks_like_a_scene, read_scene
from knn_app.scene.viewport import Window
from knn_app.session.view import View
from knn_app.settings import Settings
from knn_core.arrays import Floats
from knn_core.checks import check_between

REPLACED = "notice.edits_replaced"


class Workspace:
    def __init__(
        self, link: Mapping[str, str], lang: str = "en", lessons: Mapping[str, Lesson] | None = None
    ) -> None:
        self.usual_lang, self.lessons = lang, lessons or read_lessons()
        self.notices: list[Fault | str]  # a string is a key of the text catalogue
        self.history: History
        self.place: Place | None
        self._parked: History | None  # the visitor's own work, during a lesson
        self.view = View(self._arrive(link))
        self.draft: Source | None = None  # a table whose columns are still to be chosen
        self.unlabelled: Table | None = None
        self.pen = Pen()

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self.history.scene = scene

    @property
    def settled(self) -> Scene:
        """The scene less an unfinished drag, which the browser would repeat from its start."""
        return self.scene.with_points(self.pen.lifted.before) if self.pen.lifted else self.scene

    @property
    def set_aside(self) -> list[Scene]:
        """Earlier scenes that a refresh must not lose, oldest first."""
        if self._parked:
            return [*self._parked.replaced, self._parked.scene]
        return self.history.replaced

    def apply(self, edit: Edit) -> None:
        """Carry out one edit from the browser. One that cannot be done changes nothing."""
        self.view.live = bool(edit.get("live"))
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
                self.view.window, self.view.pointer = Window.around(scene), None
            self.scene, self.notices = scene, []
        elif name == "data":
            self._replace(scene)
        else:
            viewport = self.view.viewport(before.settings.page)
            # Turning a generator's dials is one undo step, so a drawing stays within reach.
            self._replace(scene, gesture="dials")
            if viewport and viewport.shows(scene.points.X):
                self.view.window = viewport.window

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
                drawn = self.pen.use(self.scene, edit, self._pixel)
                self.history.record(drawn, edit.get("gesture"))
                self.notices = []
            case "undo" | "redo" | "bring_back" as way:
                self._travel(back=way != "redo")
                while way == "bring_back" and self.history.past and not self.scene.is_own:
                    self._travel(back=True)
            case "lesson" | "guess" | "leave":
                self._teach(edit)
            case "open" | "column" | "encoding" | "classify":
                self._use_file(edit)
            case "restore":
                self._restore(edit["links"])
            case "fit":
                self.view.window = Window.around(self.scene)
            case "dismiss":
                self.notices = []
            case _:
                self.view.apply(edit)

    def _travel(self, back: bool) -> None:
        if self.history.travel(back):
            self.view.window = Window.around(self.scene)
        self.notices, self.draft = [], None
        self.pen.let_go()

    def _use_file(self, edit: Edit) -> None:
        match edit["op"]:
            case "open":
                self._open(str(edit["name"]), _content(edit))
            case "column" if self.source:
                self._load(with_column(self.source, edit["name"], int(edit["value"])))
            case "encoding" if self.source:
                self._load(with_encoding(self.source, edit["value"]))
            case "classify":
                table = self._read(_content(edit))
                find_unlabelled(table, self.scene.dataset.axes)
                self.unlabelled, self.notices = table, []
            case needs_a_table:
                raise ValueError(needs_a_table)

    @property
    def _pixel(self) -> Floats | None:
        viewport = self.view.viewport(self.scene.settings.page)
        return viewport.pixel if viewport else None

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

    @property
    def source(self) -> Source | None:
        """The table whose columns can be chosen."""
        return self.draft or self.scene.dataset.source

    def _load(self, source: Source) -> None:
        """If these columns cannot be used, the table stays as a draft for others to be tried."""
        self.draft = source
        nothing_lost = shows_table_of(self.scene, source) and not self.scene.edited
        self._replace(scene_from(source, self.scene))
        self.notices = [] if nothing_lost else self.notices

    def _replace(self, scene: Scene, gesture: object = None) -> None:
        """Make other data current, in a way that can be undone."""
        self.notices = [REPLACED] if self.scene.is_own or REPLACED in self.notices else []
        self.pen.let_go()
        self.history.record(scene, gesture)
        self.view.window, self.draft = Window.around(scene), None

    def _teach(self, edit: Edit) -> None:
        if edit["op"] == "lesson":
            place = Place(self.lessons[edit["name"]], int(edit["part"]))
            check_between("part", place.part, 1, len(place.lesson.steps))
            self._parked, self.view.panel = self._parked or self.history, {}
            self._move_to(place, History(place.scene(self.scene.settings)))
        elif edit["op"] == "guess" and self.place:
            place = replace(self.place, revealed=True, guess=edit["choice"])
            self._move_to(place, History(place.scene(self.scene.settings)))
        elif edit["op"] == "leave" and self._parked:
            taught, own, self._parked = self.scene, self._parked, None
            own.scene = own.scene.for_visitor(taught.settings)
            self.place = None if edit.get("keep") else self.place
            self._move_to(None, own)
            if edit.get("keep"):
                self._replace(taught)

    def _move_to(self, place: Place | None, history: History) -> None:
        """Points that the visitor made during the step that ends can still be brought back."""
        made = self.place and self.scene.is_own and not self.place.step.sets(self.scene)
        history.past.extend([self.scene] if made else [])
        self.place, self.history, self.notices = place, history, [REPLACED] if made else []
        self.view.window = (place and place.step.window) or Window.around(self.scene)
        self.view.pointer = None
        self.pen.let_go()

    def _arrive(self, link: Mapping[str, str], *earlier: Scene) -> Window:
        """Start from a link to a lesson's step, a scene or both. Says where to look."""
        given = {name.strip().lower(): text for name, text in link.items()}
        self.place, missed = find_place(given, self.lessons)
        scene, faults = read_link(
            {name: given[name] for name in given if name not in LINK_NAMES}, self.usual_lang
        )
        self.notices, self._parked = [*missed, *faults], None
        if self.place:
            own = earlier or (Scene.of(Settings(lang=self.usual_lang)),)
            self._parked, earlier = History(own[-1], *own[:-1]), ()
            scene = scene if "data" in given else self.place.scene(scene.settings)
        self.history = History(scene, *earlier)
        return (self.place and self.place.step.window) or Window.around(scene)

    def _restore(self, links: list[str]) -> None:
        """Take up what only the browser has: a link's points, and scenes that were `set_aside`."""
        *earlier, latest = map(parse, links[-4:])
        self.view.window = self._arrive(
            latest, *(read_link(link, self.usual_lang)[0] for link in earlier)
        )


def _content(edit: Edit) -> bytes:
    """A file that is too large arrives as its size alone."""
    check_size(edit.get("size", 0))
    return base64.b64decode(edit["content"])
