"""All that one visitor has, and the ways in which other points come on screen."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import Place
from knn_app.lessons.reading import read_lessons
from knn_app.problems import Problem
from knn_app.scene.history import History
from knn_app.scene.links import Fault, parse
from knn_app.scene.pen import Pen
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Window
from knn_app.session import edits
from knn_app.session.earlier import Earlier
from knn_app.session.preferences import Preferences
from knn_app.session.tables import Tables
from knn_app.session.view import View
from knn_app.session.work import Work, read_work

KEPT = "notice.kept"


class State:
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
        self._hosts_points: object = None  # a host's script can give these again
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
        if self.scene.probe:
            return None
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

    @contextmanager
    def switching(self, tell: bool = True, fit: bool = True, keep: bool = True) -> Iterator[None]:
        """Other points come on screen only inside this, which keeps a drawing that they replace."""
        before, offered = self.work, self.earlier.drawings[:1]
        yield
        keep = keep and self._is_visitors(before) and not before.is_same_drawing(self.work)
        if keep:
            self.earlier.keep(before)
        self.earlier.discard(self.work)
        still_told = KEPT in self.notices and offered and self.earlier.drawings[:1] == offered
        self.notices = [KEPT] if tell and (keep or still_told) else []
        if dropped := self.earlier.make_room():
            self.notices.append(Problem("oldest_dropped", count=dropped))
        self.pen.let_go()
        self.view.panel = replace(
            self.view.panel, rows=False
        )  # the visitor agreed to share other rows
        self.tables.follow(self.scene)
        if fit:
            self.view.window, self.view.pointer = self._first_window(before.step), None
            self.view.label *= self.view.label < len(self.scene.dataset.named_classes)

    def _is_visitors(self, work: Work) -> bool:
        return work.is_drawing and work.scene.points is not self._hosts_points

    def _first_window(self, step_before: object = None) -> Window:
        step = self.place and self.place.step
        framed = step and (step is not step_before or step.sets(self.scene))
        return (step and framed and step.window) or Window.around(self.scene)

    def replace_scene(self, scene: Scene, gesture: object = None, keep: bool = True) -> None:
        """Make other data current, in a way that can be undone."""
        with self.switching(keep=keep):
            self.history.record(scene, gesture, replaces=True)

    def travel(self, back: bool) -> None:
        if not (step := self.history.next_step(back)):
            return
        whole = Work(self.place, self.history.furthest())
        fit = not step.scene.shares_plane_with(self.scene)
        with self.switching(tell=False, fit=fit, keep=False):
            self.history.travel(back)
            # Whoever undoes all of a drawing may be looking for an older one, or have gone too far.
            if (step.replaces or not self.work.is_drawing) and self._is_visitors(whole):
                self.earlier.keep(whole)

    def enter(self, work: Work) -> None:
        """Start a new history. One that is left for a lesson waits until the lesson is over."""
        self.outside = (self.outside if self.place else self.history) if work.place else None
        self.place, self.history = work.place, History(work.scene)
        self.view.introducing = self.view.nudging = self.view.snap = False

    def leave_lesson(self) -> None:
        if self.place:
            visitor = self.scene.settings
            self.history = self.outside or History(read_work({}, visitor.lang, {})[0].scene)
            self.place, self.outside, self.scene = None, None, self.scene.for_visitor(visitor)

    def go_to(self, place: Place) -> None:
        """A step that asks for a drawing goes on with the one that was last made for it."""
        visitor, step = self.scene.settings, place.step
        begun = self.work if self.work.step is step else self.earlier.made_in(step)
        resumes = begun and begun.is_drawing and step.goals and not step.ask
        scene = begun.scene.for_visitor(visitor) if begun and resumes else place.scene(visitor)
        with self.switching(tell=bool(self.place)):
            self.enter(Work(place, scene))
        self.view.tool = None

    def reopen(self, key: str) -> None:
        self.view.panel, self.notices = edits.Panel(), []
        if not (drawing := self.earlier.with_key(key)):
            return
        scene = drawing.scene.for_visitor(self.scene.settings)
        with self.switching():
            if drawing.place:
                self.enter(Work(drawing.place, scene))
                return
            self.leave_lesson()
            if not self.scene.has_points_of(scene):
                self.history.record(scene, replaces=True)
            if not self.scene.settings.regressing:
                self.scene = self.scene.with_setting("page", "playground")

    def follow(self, link: str, small: bool, hosts: bool) -> None:
        work, faults = read_work(parse(link), self.usual_lang, self.lessons)
        # A link from a projector may say present=1, which a phone has no room for.
        scene = work.scene.with_setting("present", 0) if small else work.scene
        with self.switching(tell=False):
            self.enter(Work(work.place, scene))
        self._hosts_points = scene.points if hosts else None
        self.view.tool, self.view.label = None, 0
        self.view.introducing = self.view.nudging = set(parse(link)) <= {"lang"}
        self.notices += faults
