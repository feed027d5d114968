"""The card beside the page during a lesson."""

from functools import partial

from knn_app.lessons.lesson import Claim, Lesson, Staged
from knn_app.views.sheet import Sheet


def card(sheet: Sheet) -> str:
    place, lessons = sheet.workspace.place, list(sheet.workspace.lessons.values())
    if not place:
        return ""
    step, lang, number = place.step, sheet.settings.lang, lessons.index(place.lesson) + 1
    before, after = (
        partial(each.tell, lang=lang, say=sheet.say) for each in (step.before, step.after)
    )
    return sheet.render(
        "lesson",
        place=place,
        number=number,
        title=title(place.lesson, sheet),
        following=lessons[number] if number < len(lessons) else None,
        said=before(step.say),
        ask=step.ask and before(step.ask),
        choices=[before(choice.text) for choice in step.choices],
        right=step.right_choices if place.revealed else [],
        answer=after(step.answer) if step.answer and place.revealed else None,
        goals=_scored(step.goals, sheet),
    )


def title(lesson: Lesson, sheet: Sheet) -> str:
    return lesson.steps[0].before.tell(lesson.title, sheet.settings.lang, sheet.say)


def _scored(goals: list[Claim], sheet: Sheet) -> list[tuple[str, bool]]:
    """Each goal's words with the student's own figures, and whether it is met."""
    now = sheet.memo(Staged, sheet.scene)
    return [
        (now.tell(goal.text, sheet.settings.lang, sheet.say), now.holds(goal.when))
        for goal in goals
    ]
