"""What each edit does to a visitor's state."""

from dataclasses import replace

import numpy as np

from knn_app.files.grid import check_size
from knn_app.lessons.place import find_place
from knn_app.problems import Problem
from knn_app.scene.links import Ignored
from knn_app.scene.pen import Stroke, placed, spot
from knn_app.scene.scene_files import looks_like_a_scene, read_scene
from knn_app.scene.viewport import Window
from knn_app.session import edits
from knn_app.session.resuming import resume
from knn_app.session.state import State
from knn_app.settings import MAX_COORDINATE, Number
from knn_core.arrays import Floats


class Workspace(State):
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
            case edits.Query(index, at, unit):
                if index < len(self.scene.queries):  # the data may have changed meanwhile
                    to = at and spot(self._snapped(placed(np.array([at]), self.scene, unit))[0])
                    self.scene, self.view.nudging = self.scene.with_query(index, to), False
            case edits.TypeQuery(name, value):
                self._type_query(name, value)
            case Stroke():
                placing = edit.op in ("add", "move")
                stroke = replace(edit, path=self._snapped(edit.path)) if placing else edit
                self.history.record(self.pen.use(self.scene, stroke), edit.gesture)
                self.notices, self.view.nudging = [], False
            case edits.Command(op):
                self._obey(op)
            case edits.Reopen(key):
                self.reopen(key)
            case edits.GoToStep() | edits.Guess() | edits.LeaveLesson():
                self._teach(edit)
                self.preferences = self.preferences.after(self.place)
            case edits.Upload() | edits.ChooseColumn() | edits.Reread():
                self._use_file(edit)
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
        if scene.points is before.points and scene.settings.recipe == before.settings.recipe:
            if scene.settings.page != before.settings.page:
                self.view.window, self.view.pointer = Window.around(scene), None
            if scene.settings.present and not before.settings.present:
                self.view.tool = None
            self.scene, self.notices = scene, []
        elif name == "data":
            self.replace_scene(scene)
        else:
            viewport = self.view.viewport(before.settings.page)
            self.replace_scene(scene, gesture="dials")  # all their turning is one undo step
            if viewport and viewport.shows(scene.points.X):
                self.view.window = viewport.window

    def _snapped(self, places: Floats) -> Floats:
        return np.round(places) + 0.0 if self.view.snap else places

    def _type_query(self, name: str, text: str) -> None:
        scene, coordinate = self.scene, Number(-MAX_COORDINATE, MAX_COORDINATE)
        x, y = scene.queries[scene.active]
        try:
            to = (coordinate.parse(text), y) if name == "x" else (x, coordinate.parse(text))
        except ValueError:
            raise Problem("not_a_number", text=text) from None
        self.scene, self.notices, self.view.nudging = scene.with_query(scene.active, to), [], False
        viewport = self.view.viewport(scene.settings.page)
        if viewport and not viewport.shows(np.array(to)):
            self.view.window = Window.around(self.scene)

    def _obey(self, command: str) -> None:
        match command:
            case "undo" | "redo":
                self.travel(back=command == "undo")
            case "clear":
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
                    shown = replace(taught.settings, page="playground", regions=True, circle=True)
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
            if self.tables.draft:
                self.set("page", "data")
            raise
        if scene:
            # Other columns of a table that is still open take nothing away.
            keep = isinstance(edit, edits.Upload) or before.edited or drafted
            self.replace_scene(scene.with_setting("page", "data"), keep=keep)
        else:
            self.notices = []
