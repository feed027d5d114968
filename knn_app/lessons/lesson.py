"""A lesson is a few steps. Each sets a scene, asks what a change will do, and then makes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from markupsafe import Markup

from knn_app.lessons.facts import Unknown
from knn_app.lessons.prose import to_html
from knn_app.lessons.questions import NO_ANSWER, Answer, answer, holds
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Window
from knn_app.text import Catalogue

Text = Mapping[str, str]  # by language


@dataclass(frozen=True, eq=False)
class Staged:
    """A scene that remembers its facts, so that a class works each out once."""

    scene: Scene
    # Whether a question that does not fit the scene is a mistake. In a student's scene it is not:
    # they may have picked data without the class that a goal names, and the goal is just not met.
    strict: bool = False
    _answers: dict[str, Answer] = field(default_factory=dict)

    def ask(self, question: str) -> Answer:
        if question not in self._answers:
            try:
                self._answers[question] = answer(question, self.scene)
            except Unknown:
                if self.strict:
                    raise
                self._answers[question] = NO_ANSWER
        return self._answers[question]

    def holds(self, condition: str) -> bool:
        try:
            return holds(condition, self.scene, self.ask)
        except Unknown:
            if self.strict:
                raise
            return False

    def tell(self, text: Text, lang: str, say: Catalogue) -> Markup:
        """In another language, if the lesson lacks this one."""
        return to_html(text.get(lang) or next(iter(text.values())), partial(self._fact, say))

    def _fact(self, say: Catalogue, question: str) -> str:
        return self.ask(question).tell(self.scene, say)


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
    say: Text
    ask: Text | None
    choices: list[Claim]
    answer: Text | None
    checks: list[str]  # conditions that the words rely on
    goals: list[Claim]  # scored on whatever the student has drawn
    draws: bool  # the step asks for drawing, so the tools show even while presenting
    shown: frozenset[str] | None  # of the CONTROLS; None for all of them
    shown_after: frozenset[str]  # those that join them once the student has answered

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
    steps: list[Step]
