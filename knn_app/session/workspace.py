"""What each edit does to a visitor's state."""

from dataclasses import replace

import numpy as np

from knn_app.files.grid import check_size
from knn_app.lessons.place import find_place
from knn_app.problems import Problem
from knn_app.scene.datasets import Probe
from knn_app.scene.features import seen_from, with_axis
from knn_app.scene.ink import with_path
from knn_app.scene.links import Ignored
from knn_app.scene.pen import Stroke, placed, spot
from knn_app.scene.scene_files import looks_like_a_scene, read_scene
from knn_app.scene.viewport import Window
from knn_app.session import edits, exercises
from knn_app.session.resuming import resume
from knn_app.session.state import State
from knn_app.settings import CHAPTERS, MAX_COORDINATE, PAGES, Number
from knn_core.arrays import Floats


class Workspace(State):
    _inking: int | None = None  # the gesture of the pad's latest stroke

    def apply(self, edit: edits.Edit) -> None:
        """Carry out one edit. One that cannot be done changes nothing, and says why."""
        self.view.live = getattr(edit, "live", False)
        try:
            self._apply(edit)
        except Problem as problem:
            self.notices = [problem]

    def _apply(self, edit: edits.Edit) -> None:
        match edit:
            case edits.Set(name, value):
                self.set(name, value)
            case edits.Nudge(name, by, top, end):
                step = max(1, min(getattr(self.scene.settings, name), top) + by)
                self.set(name, step if step < top else end or top)
            case edits.Query(_, at) if self.scene.probe:
                self.scene = self.scene.picking_at(at) if at else self.scene
            case edits.Query(index, at, unit):
                if index < len(self.scene.queries):  # the data may have changed meanwhile
                    to = at and spot(self._snapped(placed(np.array([at]), self.scene, unit))[0])
                    self.scene, self.view.nudging = self.scene.with_query(index, to), False
            case edits.TypeQuery(name, value):
                self._type_query(name, value)
            case edits.ChooseAxis(name, value):
                self._choose_axis(name, value)
            case edits.Ink():
                self._ink(edit)
            case Stroke():
                self._draw(edit)
            case edits.Command(op):
                self._obey(op)
            case edits.Reopen(key):
                self.reopen(key)
            case edits.GoToStep() | edits.Guess() | edits.LeaveLesson():
                self._teach(edit)
                self.preferences = self.preferences.after(self.place)
            case _ if isinstance(edit, edits.TableEdit):
                self._use_file(edit)
            case edits.Exercise():
                self.notices = []
                exercises.apply(self, edit)
            case edits.Follow(link, small, hosts):
                self.follow(link, small, hosts)
            case edits.Prefer(name, value):
                self.preferences = self.preferences.with_value(name, value)
            case edits.Resume(locale, snapshot, preferences):
                self.preferences = preferences or self.preferences
                resume(self, locale, snapshot)
            case _:
                self.view.apply(edit)

    def set(self, name: str, value: object) -> None:
        before = self.scene
        try:
            scene = before.with_setting(name, value)
        except ValueError:
            self.notices = [Ignored(name, str(value), before.settings.kind(name))]
            return
        if name == "page" and scene.settings.regressing != before.settings.regressing:
            # Classes and numbers to predict need different data, so each task returns to its own.
            own = self.history.latest_of_task(scene.settings.regressing) or scene
            self.replace_scene(own.for_visitor(before.settings).with_setting(name, value))
        elif scene.points is before.points and scene.settings.recipe == before.settings.recipe:
            if scene.settings.page != before.settings.page:
                self.view.window, self.view.pointer = Window.around(scene), None
            if scene.settings.present and not before.settings.present:
                self.view.tool = None
            self.scene, self.notices = scene, []
        elif name == "data":
            unseen = PAGES[scene.settings.page].own_data
            self.replace_scene(scene.with_setting("page", "playground") if unseen else scene)
        else:
            viewport = self.view.viewport(before.settings.page)
            self.replace_scene(scene, gesture="dials")  # all their turning is one undo step
            if viewport and viewport.shows(scene.points.X):
                self.view.window = viewport.window

    def _draw(self, stroke: Stroke) -> None:
        if self.scene.probe:  # a place in a projection does not say what the other features are
            return
        if stroke.op in ("add", "move"):
            stroke = replace(stroke, path=self._snapped(stroke.path))
        if self.scene.settings.regressing:
            stroke = replace(stroke, label=0)
        self.history.record(self.pen.use(self.scene, stroke), stroke.gesture)
        self.notices, self.view.nudging = [], False

    def _ink(self, edit: edits.Ink) -> None:
        settings, continues = self.scene.settings, edit.gesture == self._inking
        ink = with_path("" if settings.wrong else settings.ink, edit.path, continues)
        self.scene = replace(self.scene, settings=replace(settings, ink=ink, wrong=0))
        self._inking, self.notices, self.view.pointer = edit.gesture, [], None

    def _choose_axis(self, name: str, value: str) -> None:
        scene = self.scene
        features = {str(number): each for number, each in enumerate(scene.dataset.features)}
        if scene.probe and name == "pca":
            self.replace_scene(seen_from(scene, scene.dataset.axes, value == "1"), keep=False)
        elif scene.probe and value in features:
            self.replace_scene(with_axis(scene, name, features[value]), keep=False)

    def _snapped(self, places: Floats) -> Floats:
        return np.round(places) + 0.0 if self.view.snap else places

    def _type_query(self, name: str, text: str) -> None:
        scene = self.scene
        if scene.probe and name == "row":
            rows = Number(1, len(scene.points), whole=True)
            row = _parsed(rows, text, Problem("not_a_row", text=text, last=len(scene.points)))
            scene = scene.picking(int(row) - 1)
        else:
            coordinate = Number(-MAX_COORDINATE, MAX_COORDINATE)
            value = _parsed(coordinate, text, Problem("not_a_number", text=text))
            names = map(str, range(len(scene.query))) if scene.probe else "xy"
            to = tuple(
                value if n == name else old for n, old in zip(names, scene.query, strict=True)
            )
            scene = (
                scene.with_probe(Probe(to))
                if scene.probe
                else scene.with_query(scene.active, spot(to))
            )
        self.scene, self.notices, self.view.nudging = scene, [], False
        viewport = self.view.viewport(scene.settings.page)
        if viewport and not viewport.shows(np.array(scene.queries[scene.active])):
            self.view.window = Window.around(scene)

    def _obey(self, command: str) -> None:
        match command:
            case "undo" | "redo":
                self.travel(back=command == "undo")
            case "clear" if not self.scene.probe:
                with self.switching(tell=False, fit=False):
                    cleared = self.scene.erasing(np.ones(len(self.scene.points), dtype=bool))
                    self.history.record(cleared, replaces=True)
            case "fit":
                self.view.window = Window.around(self.scene)
            case "dismiss":
                self.notices, self.unstored = [], False
            case "skip":
                self.view.introducing = self.view.nudging = False
            case "unstored":
                self.unstored = True

    def _teach(self, edit: edits.LessonEdit) -> None:
        match edit:
            case edits.GoToStep(name, part, revealed):
                given = {"lesson": name, "part": str(part), "revealed": str(int(revealed))}
                place, faults = find_place(given, self.lessons)
                if place:
                    self.go_to(place)
                self.notices += faults
                self.view.panel = edits.Panel()
            case edits.Guess(choice) if self.place:
                answered = replace(self.place, revealed=True, guess=choice)
                if answered.step.ask:
                    self.go_to(answered)
                else:  # the student has finished drawing, and the result stays on screen
                    self.place = answered
            case edits.LeaveLesson(keep) if self.place:
                taught = self.scene
                with self.switching():
                    self.leave_lesson()
                if keep:
                    self.notices = []
                    # A step may have hidden these layers, to keep its answer back.
                    page = taught.settings.page
                    page = page if page in CHAPTERS["beyond"] else "playground"
                    shown = replace(taught.settings, page=page, regions=True, circle=True)
                    self.replace_scene(replace(taught, settings=shown))

    def _use_file(self, edit: edits.TableEdit) -> None:
        before, drafted = self.scene, bool(self.tables.draft)
        if isinstance(edit, edits.Upload):
            check_size(edit.length)
            if edit.op == "open" and looks_like_a_scene(edit.content):
                saved, faults = read_scene(edit.content, before.settings.lang)
                self.replace_scene(saved.with_setting("present", before.settings.present))
                self.notices += faults
                return
        try:
            scene = self.tables.apply(edit, before)
        except Problem:
            if self.tables.draft and not before.settings.regressing:
                self.set("page", "data")
            raise
        if scene:
            # Other columns of a table that is still open take nothing away.
            opens = isinstance(edit, edits.Upload | edits.Regress)
            stays = scene.settings.regressing or isinstance(edit, edits.ChooseFeatures)
            scene = scene if stays else scene.with_setting("page", "data")
            self.replace_scene(scene, keep=opens or before.edited or drafted)
        else:
            self.notices = []


def _parsed(kind: Number, text: str, otherwise: Problem) -> float:
    try:
        return kind.parse(text)
    except ValueError:
        raise otherwise from None
