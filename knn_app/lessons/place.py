"""Where a visitor is in a lesson, and how a link says so: ?lesson=vote&part=2"""

from collections.abc import Mapping
from dataclasses import dataclass

from knn_app.lessons.lesson import Lesson, Step
from knn_app.lessons.marks import Mark
from knn_app.lessons.staged import Staged
from knn_app.scene.links import Fault, Ignored, read_link
from knn_app.scene.scene import Scene
from knn_app.settings import Choice, Number, Settings

LINK_NAMES = ("lesson", "part", "revealed")


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    part: int = 1
    revealed: bool = False
    guess: int | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.part - 1]

    @property
    def staged(self) -> Staged:
        return self.step.after if self.revealed else self.step.before

    @property
    def marks(self) -> list[Mark]:
        return self.step.marks_after if self.revealed else self.step.marks

    def scene(self, visitor: Settings) -> Scene:
        return self.staged.scene.for_visitor(visitor)

    @property
    def is_the_end(self) -> bool:
        """Nothing is left but a recap, which whoever hands in a drawing may never open."""
        waits = (self.step.ask or self.step.goals) and not self.revealed
        return self.part >= self.lesson.last_task and not waits

    def shows(self, control: str) -> bool:
        step = self.step
        answered = self.revealed and control in step.shown_after
        return step.shown is None or control in step.shown or answered

    def before(self, lessons: Mapping[str, Lesson]) -> Place | None:
        """Where Page Down came from."""
        if self.revealed:
            return Place(self.lesson, self.part)
        if self.part > 1:
            lesson, part = self.lesson, self.part - 1
        elif number := list(lessons).index(self.lesson.name):
            lesson = list(lessons.values())[number - 1]
            part = len(lesson.steps)
        else:
            return None
        step = lesson.steps[part - 1]
        handed_in = step.goals and part == lesson.last_task
        return Place(lesson, part, revealed=bool(step.ask or handed_in))

    def link_parts(self) -> dict[str, str]:
        parts = {"lesson": self.lesson.name, "part": str(self.part)}
        return parts | ({"revealed": "1"} if self.revealed else {})


def find_place(
    given: Mapping[str, str], lessons: Mapping[str, Lesson]
) -> tuple[Place | None, list[Fault]]:
    """A lesson is known by its name or by its number."""
    if "lesson" not in given:
        return None, []
    numbered = {str(number): lesson for number, lesson in enumerate(lessons.values(), start=1)}
    lesson = (numbered | dict(lessons)).get(given["lesson"].strip().lower())
    if not lesson:
        return None, [Ignored("lesson", given["lesson"], Choice(tuple(lessons)))]
    parts = Number(1, len(lesson.steps), whole=True)
    try:
        return Place(
            lesson, int(parts.parse(given.get("part", "1"))), given.get("revealed") == "1"
        ), []
    except ValueError:
        return Place(lesson), [Ignored("part", given["part"], parts)]


def read_scene_and_place(
    given: Mapping[str, str], lang: str, lessons: Mapping[str, Lesson]
) -> tuple[Place | None, Scene, list[Fault]]:
    """From a link to a lesson's step, to a scene or to both."""
    given = {name.strip().lower(): text for name, text in given.items()}
    place, missed = find_place(given, lessons)
    scene, faults = read_link({name: given[name] for name in given if name not in LINK_NAMES}, lang)
    if place and "data" not in given:
        scene = place.scene(scene.settings)
    return place, scene, [*missed, *faults]
