"""The card beside the page during a lesson."""

from functools import partial

from knn_app.lessons.lesson import Claim, Lesson, Staged
from knn_app.pages.frame import Frame


def card(frame: Frame) -> str:
    place, lessons = frame.workspace.place, list(frame.workspace.lessons.values())
    if not place:
        return ""
    step, lang, number = place.step, frame.settings.lang, lessons.index(place.lesson) + 1
    before, after = (
        partial(each.tell, lang=lang, say=frame.say) for each in (step.before, step.after)
    )
    return frame.render(
        "lesson",
        place=place,
        number=number,
        title=title(place.lesson, frame),
        following=lessons[number] if number < len(lessons) else None,
        back=place.before(frame.workspace.lessons),
        said=before(step.say),
        ask=step.ask and before(step.ask),
        choices=[before(choice.text) for choice in step.choices],
        right=step.right_choices if place.revealed else [],
        answer=after(step.answer) if step.answer and place.revealed else None,
        goals=_scored(step.goals, frame),
    )


def title(lesson: Lesson, frame: Frame) -> str:
    return lesson.steps[0].before.tell(lesson.title, frame.settings.lang, frame.say)


def _scored(goals: list[Claim], frame: Frame) -> list[tuple[str, bool]]:
    """Each goal's words with the student's own figures, and whether it is met."""
    now = frame.memo(Staged, frame.scene)
    return [
        (now.tell(goal.text, frame.settings.lang, frame.say), now.holds(goal.when))
        for goal in goals
    ]
