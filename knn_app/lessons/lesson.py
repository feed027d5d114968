"""A lesson is a few steps. Each sets a scene, asks what a change will do, and then makes it."""

from dataclasses import dataclass

import numpy as np

from knn_app.lessons.marks import Mark
from knn_app.lessons.staged import Staged, Text
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Window


@dataclass(frozen=True)
class Claim:
    """A choice or a goal: its words, and the condition under which they are true."""

    text: Text
    when: str


@dataclass(frozen=True, eq=False)
class Step:
    before: Staged
    after: Staged
    window: Window | None
    say: Text | None  # a recap needs none
    recap: list[Text]
    ask: Text | None
    choices: list[Claim]
    answer: Text | None
    checks: list[str]  # conditions that the words rely on
    goals: list[Claim]  # scored on whatever the student has drawn
    draws: bool  # the step asks for drawing, so the tools show even while presenting
    shown: frozenset[str] | None  # of the CONTROLS; None for all of them
    shown_after: frozenset[str]  # those that join them once the student has answered
    marks: list[Mark]
    marks_after: list[Mark]

    def sets(self, scene: Scene) -> bool:
        """Whether the scene's points are this step's, and not the student's."""
        return any(
            np.array_equal(scene.points.X, own.X) and np.array_equal(scene.points.y, own.y)
            for own in (self.before.scene.points, self.after.scene.points)
        )

    @property
    def right_choices(self) -> list[int]:
        return [i for i, choice in enumerate(self.choices) if self.after.holds(choice.when)]


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: Text
    chapter: Text | None
    steps: list[Step]

    @property
    def last_task(self) -> int:
        """The number of the last step that is not a recap."""
        return max((i for i, step in enumerate(self.steps, start=1) if not step.recap), default=1)
