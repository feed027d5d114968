"""The card beside the page during a lesson."""

from functools import partial

from knn_app.lessons.lesson import Claim, Lesson
from knn_app.lessons.staged import Staged, Text
from knn_app.memo import memo
from knn_app.pages.frame import Frame


def card(frame: Frame) -> str:
    if not (place := frame.workspace.place):
        return ""
    lessons = list(frame.workspace.lessons.values())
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
        said=step.say and before(step.say),
        recap=[before(point) for point in step.recap],
        ask=step.ask and before(step.ask),
        choices=[before(choice.text, links=False) for choice in step.choices],
        right=step.right_choices if place.revealed else [],
        answer=after(step.answer) if step.answer and place.revealed else None,
        goals=_scored(step.goals, frame),
    )


def title(lesson: Lesson, frame: Frame) -> str:
    return heading(lesson.title, lesson, frame)


def heading(text: Text, lesson: Lesson, frame: Frame) -> str:
    return lesson.steps[0].before.tell(text, frame.settings.lang, frame.say, links=False)


def _scored(goals: list[Claim], frame: Frame) -> list[tuple[str, bool]]:
    """Each goal's words with the student's own figures, and whether it is met."""
    now = memo(Staged, frame.scene)
    return [
        (now.tell(goal.text, frame.settings.lang, frame.say), now.holds(goal.when))
        for goal in goals
    ]
