"""One visitor's work: the scene, its undo history and the view, and the edits that change them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from knn_app.files.grid import check_size
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import Place, find_place
from knn_app.lessons.reading import read_lessons
from knn_app.problems import Problem
from knn_app.scene.history import History, UndoStep
from knn_app.scene.links import Fault, Ignored, Link, link_to, parse
from knn_app.scene.pen import Pen, Stroke, placed, spot
from knn_app.scene.scene import Scene
from knn_app.scene.scene_files import looks_like_a_scene, read_scene
from knn_app.scene.viewport import Window
from knn_app.session import edits
from knn_app.session.earlier import Earlier
from knn_app.session.preferences import Preferences
from knn_app.session.snapshot import SWITCHES, Snapshot, StoredHistory
from knn_app.session.tables import Tables
from knn_app.session.view import View
from knn_app.session.work import Work, read_work
from knn_app.settings import LANGUAGES, MAX_COORDINATE, Number
from knn_core.arrays import Floats

KEPT = "notice.kept"


class Workspace:
    def __init__(
        self, link: Mapping[str, str], lang: str = "en", lessons: Mapping[str, Lesson] | None = None
    ) -> None:
        self.usual_lang, self.lessons = lang, lessons or read_lessons()
        work, faults = read_work(link, lang, self.lessons)
        self.notices: list[Fault | str] = [*faults]  # a string is a key of the text catalogue
        self.place, self.history = work.place, History(work.scene)
        self.outside: History | None = None  # the work that waits during a lesson
        self.earlier, self.tables, self.pen = Earlier(), Tables(), Pen()
        self.view = View(self._first_window())
        self.preferences = Preferences()
        self.unstored = False  # the tab cannot store its snapshot, and the visitor is to be told

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self.history.scene = scene

    @property
    def work(self) -> Work:
        return Work(self.place, self.scene)

    @property
    def tool(self) -> str | None:
        """None while the tools are out of sight, so that no hidden tool is ever in use."""
        settings = self.scene.settings
        asked = self.place.step.draws if self.place else settings.data == "blank"
        return self.view.tool or ("add" if asked or not (settings.present or self.pared) else None)

    @property
    def pared(self) -> bool:
        """Whether a lesson's step has named the only controls that it needs."""
        return self.place is not None and self.place.step.shown is not None

    def shows(self, control: str) -> bool:
        """Whether the page is to have this one of a lesson's CONTROLS."""
        return not self.place or self.place.shows(control)

    @property
    def at_rest(self) -> bool:
        return not (self.view.live or self.pen.lifted)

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
                self._reopen(key)
            case edits.GoToStep() | edits.Guess() | edits.LeaveLesson():
                self._teach(edit)
                self.preferences = self.preferences.after(self.place)
            case edits.Upload() | edits.ChooseColumn() | edits.Reread():
                self._use_file(edit)
            case edits.Follow(link, small):
                self._follow(link, small)
            case edits.Prefer(name, value):
                self.preferences = self.preferences.with_value(name, value)
            case edits.Resume(locale, snapshot, preferences):
                self.preferences = preferences or self.preferences
                self._resume(locale, snapshot)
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
            self._replace(scene)
        else:
            viewport = self.view.viewport(before.settings.page)
            self._replace(scene, gesture="dials")  # all their turning is one undo step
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
                self._travel(back=command == "undo")
            case "clear":
                with self._switching(tell=False, fit=False):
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

    @contextmanager
    def _switching(self, tell: bool = True, fit: bool = True, keep: bool = True) -> Iterator[None]:
        """Other points come on screen only inside this, which keeps a drawing that they replace."""
        before = self.work
        yield
        keep = keep and before.is_drawing and not before.is_same_drawing(self.work)
        if keep:
            self.earlier.keep(before)
        self.earlier.discard(self.work)
        still_told = KEPT in self.notices and self.earlier.drawings
        self.notices = [KEPT] if tell and (keep or still_told) else []
        if dropped := self.earlier.make_room():
            self.notices.append(Problem("oldest_dropped", count=dropped))
        self.pen.let_go()
        self.tables.follow(self.scene)
        if fit:
            self.view.window, self.view.pointer = self._first_window(before.step), None
            self.view.label *= self.view.label < len(self.scene.dataset.named_classes)

    def _first_window(self, step_before: object = None) -> Window:
        step = self.place and self.place.step
        framed = step and (step is not step_before or step.sets(self.scene))
        return (step and framed and step.window) or Window.around(self.scene)

    def _replace(self, scene: Scene, gesture: object = None, keep: bool = True) -> None:
        """Make other data current, in a way that can be undone."""
        with self._switching(keep=keep):
            self.history.record(scene, gesture, replaces=True)

    def _travel(self, back: bool) -> None:
        if step := self.history.next_step(back):
            if step.replaces:  # whoever undoes a whole drawing is looking for the one before it
                self.earlier.keep(Work(self.place, self.history.furthest()))
            fit = not step.scene.shares_plane_with(self.scene)
            with self._switching(tell=False, fit=fit, keep=False):
                self.history.travel(back)

    def _enter(self, work: Work) -> None:
        """Start a new history. One that is left for a lesson waits until the lesson is over."""
        self.outside = (self.outside if self.place else self.history) if work.place else None
        self.place, self.history = work.place, History(work.scene)
        self.view.introducing = self.view.nudging = False

    def _leave_lesson(self) -> None:
        if self.place:
            visitor = self.scene.settings
            self.history = self.outside or History(read_work({}, visitor.lang, {})[0].scene)
            self.place, self.outside, self.scene = None, None, self.scene.for_visitor(visitor)

    def _teach(self, edit: edits.LessonEdit) -> None:
        match edit:
            case edits.GoToStep(name, part, revealed):
                given = {"lesson": name, "part": str(part), "revealed": str(int(revealed))}
                place, faults = find_place(given, self.lessons)
                if place:
                    self._go_to(place)
                self.notices += faults
                self.view.panel = edits.Panel()
            case edits.Guess(choice) if self.place:
                answered = replace(self.place, revealed=True, guess=choice)
                if answered.step.ask:
                    self._go_to(answered)
                else:  # the student has finished drawing, and the result stays on screen
                    self.place = answered
            case edits.LeaveLesson(keep) if self.place:
                taught = self.scene
                with self._switching():
                    self._leave_lesson()
                if keep:
                    self.notices = []
                    self._replace(taught)

    def _go_to(self, place: Place) -> None:
        """A step that asks for a drawing goes on with the one that was last made for it."""
        visitor, step = self.scene.settings, place.step
        begun = self.work if self.work.step is step else self.earlier.made_in(step)
        resumes = begun and begun.is_drawing and step.goals and not step.ask
        scene = begun.scene.for_visitor(visitor) if begun and resumes else place.scene(visitor)
        with self._switching(tell=bool(self.place)):
            self._enter(Work(place, scene))
        self.view.tool = None

    def _reopen(self, key: str) -> None:
        self.view.panel, self.notices = edits.Panel(), []
        if not (drawing := self.earlier.with_key(key)):
            return
        scene = drawing.scene.for_visitor(self.scene.settings)
        with self._switching():
            if drawing.place:
                self._enter(Work(drawing.place, scene))
                return
            self._leave_lesson()
            if not self.scene.has_points_of(scene):
                self.history.record(scene, replaces=True)
            self.scene = self.scene.with_setting("page", "playground")

    def _use_file(self, edit: edits.TableEdit) -> None:
        before, drafted = self.scene, bool(self.tables.draft)
        if isinstance(edit, edits.Upload):
            check_size(edit.length)
            if edit.op == "open" and looks_like_a_scene(edit.content):
                saved, faults = read_scene(edit.content, before.settings.lang)
                self._replace(saved.with_setting("present", before.settings.present))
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
            self._replace(scene.with_setting("page", "data"), keep=keep)
        else:
            self.notices = []

    def _follow(self, link: str, small: bool) -> None:
        work, faults = read_work(parse(link), self.usual_lang, self.lessons)
        # A link from a projector may say present=1, which a phone has no room for.
        scene = work.scene.with_setting("present", 0) if small else work.scene
        with self._switching(tell=False):
            self._enter(Work(work.place, scene))
        self.view.tool, self.view.label = None, 0
        self.view.introducing = self.view.nudging = set(parse(link)) <= {"lang"}
        self.notices += faults

    def snapshot(self) -> Snapshot:
        outside, window = self.outside, self.view.window
        return Snapshot(
            now=StoredHistory.of(self.work.link(self.usual_lang), self.history),
            outside=StoredHistory.of(link_to(outside.scene), outside) if outside else None,
            earlier=[drawing.own_link for drawing in self.earlier.drawings],
            centre=window.centre,
            size=window.size,
            tool=self.view.tool,
            label=self.view.label,
            guess=self.place.guess if self.place else None,
            switches=[name for name in SWITCHES if getattr(self.view, name)],
        )

    def _resume(self, locale: str, snapshot: Snapshot | None) -> None:
        self.usual_lang = locale[:2] if locale[:2] in LANGUAGES else "en"
        self.scene = self.scene.with_setting("lang", self.usual_lang)
        if not snapshot:
            return
        place, self.history = self._read_history(snapshot.now)
        self.place = place and replace(place, guess=snapshot.guess)
        self.outside = self._read_history(snapshot.outside)[1] if snapshot.outside else None
        self.earlier = Earlier(map(self._read, snapshot.earlier))
        self.view.window = Window(snapshot.centre, snapshot.size, self.scene.dataset.stretch)
        self.view.tool, self.view.label = snapshot.tool, snapshot.label
        for name in SWITCHES:
            setattr(self.view, name, name in snapshot.switches)

    def _read_history(self, stored: StoredHistory) -> tuple[Place | None, History]:
        work = self._read(stored.link)
        history = History(work.scene)
        for steps, way in ((history.past, stored.past), (history.future, stored.future)):
            steps.extend(UndoStep(self._read(link).scene, replaces) for link, replaces in way)
        return work.place, history

    def _read(self, link: Link) -> Work:
        return read_work(parse(str(link)), self.usual_lang, self.lessons)[0]
