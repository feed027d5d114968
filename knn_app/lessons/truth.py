"""Checking what a lesson says against what knn_core finds."""

import numpy as np

from knn_app.lessons.facts import Unknown
from knn_app.lessons.fields import naming
from knn_app.lessons.lesson import Lesson, Staged, Text
from knn_app.lessons.prose import to_html

_FEW_POINTS = 20


def verify(lesson: Lesson) -> None:
    """Works out every fact, and raises LessonError unless the lesson is true of them."""
    with naming("title"):
        _tell(lesson.steps[0].before, lesson.title)
    for number, step in enumerate(lesson.steps, start=1):
        texts = [
            ("say", step.before, step.say),
            ("ask", step.before, step.ask),
            ("answer", step.after, step.answer),
        ]
        texts += [("choices", step.after, choice.text) for choice in step.choices]
        for name, staged, text in texts:
            with naming(f"step {number}, {name}"):
                _tell(staged, text or {})
        with naming(f"step {number}, choices"):
            if step.choices and len(step.right_choices) != 1:
                raise Unknown(f"exactly one must be true, but {len(step.right_choices)} are")
        with naming(f"step {number}, check"):
            if false := [check for check in step.checks if not step.after.holds(check)]:
                raise Unknown(f"“{false[0]}” is not true of this scene")
        with naming(f"step {number}, goals"):
            drawn = _drawn_on(step.before)
            for goal in step.goals:
                drawn.holds(goal.when)
                _tell(drawn, goal.text, needed=False)


def _drawn_on(staged: Staged) -> Staged:
    """With enough points to work a goal out. On a blank plane, its mistakes would not show yet."""
    scene = staged.scene
    if len(scene.points) >= _FEW_POINTS:
        return staged
    spots = np.column_stack([np.arange(_FEW_POINTS)] * 2).astype(float)
    return Staged(scene.adding(spots[::2], 0).adding(spots[1::2], 1), strict=True)


def _tell(staged: Staged, text: Text, needed: bool = True) -> None:
    def tell(question: str) -> str:
        if staged.ask(question).value is None and needed:
            raise Unknown(f"this scene has no “{question}”")
        return ""

    for words in text.values():
        to_html(words, tell)
