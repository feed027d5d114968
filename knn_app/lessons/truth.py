"""Checking what a lesson says against what knn_core finds."""

from collections.abc import Callable

import numpy as np

from knn_app.lessons.facts import Unknown
from knn_app.lessons.fields import naming
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.marks import Mark, find
from knn_app.lessons.prose import to_html, to_plain
from knn_app.lessons.staged import Staged, Text

_FEW_POINTS = 20


def verify(lesson: Lesson) -> None:
    """Works out every fact, and raises LessonError unless the lesson is true of them."""
    with naming("title"):
        _tell(lesson.steps[0].before, lesson.title)
    with naming("chapter"):
        _tell(lesson.steps[0].before, lesson.chapter or {})
    for number, step in enumerate(lesson.steps, start=1):
        texts = [
            ("say", step.before, step.say),
            ("ask", step.before, step.ask),
            ("answer", step.after, step.answer),
        ]
        texts += [("choices", step.after, choice.text) for choice in step.choices]
        texts += [("recap", step.before, point) for point in step.recap]
        for name, staged, text in texts:
            with naming(f"step {number}, {name}"):
                _tell(staged, text or {})
        _check_marks(f"step {number}, marks", step.marks, step.before)
        _check_marks(f"step {number}, reveal_marks", step.marks_after, step.after)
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


def _check_marks(field: str, marks: list[Mark], staged: Staged) -> None:
    for number, mark in enumerate(marks, start=1):
        with naming(f"{field}, number {number}"):
            needed = not mark.when or staged.holds(mark.when)
            _tell(staged, mark.text or {}, needed, write=to_plain)
            for where in filter(None, (mark.at, mark.start)):
                if not find(where, staged) and needed:
                    raise Unknown(f"this scene has no “{where}”")


def _drawn_on(staged: Staged) -> Staged:
    """With enough points to work a goal out. On a blank plane, its mistakes would not show yet."""
    scene = staged.scene
    if len(scene.points) >= _FEW_POINTS:
        return staged
    spots = np.column_stack([np.arange(_FEW_POINTS)] * 2).astype(float)
    return Staged(scene.adding(spots[::2], 0).adding(spots[1::2], 1), strict=True)


def _tell(
    staged: Staged, text: Text, needed: bool = True, write: Callable[..., str] = to_html
) -> None:
    def tell(question: str) -> str:
        if staged.ask(question).value is None and needed:
            raise Unknown(f"this scene has no “{question}”")
        return ""

    for words in text.values():
        write(words, tell)
