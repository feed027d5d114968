"""Where a student is in practice and in homework. The browser keeps it from day to day."""

import contextlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Self

from knn_app.exercises import answers, codes
from knn_app.exercises.homework import Assignment, identity, tidy_name
from knn_app.exercises.question import Question
from knn_app.exercises.topics import generate
from knn_app.problems import Problem
from knn_app.session.edits import Exercise
from knn_app.session.preferences import Preferences
from knn_app.session.state import State
from knn_app.settings import TOPIC_NAMES, Settings

STUDENT = "student"
_TRIES = 2  # then the solution is shown


@dataclass(frozen=True)
class Attempt:
    """At one topic's current question."""

    number: int = 1
    text: str = ""  # the answer so far
    checked: str = ""  # the answer that was last checked
    unreadable: bool = False  # what was last checked was no answer at all
    tries: int = 0  # wrong ones
    outcome: str = ""  # right; or shown, once the solution was needed
    solved: int = 0  # questions on this topic

    @classmethod
    def saved(cls, preferences: Preferences, topic: str, number: int = 0) -> Self:
        """A `number` other than the saved one starts afresh."""
        try:
            given = json.loads(preferences.saved[f"practice {topic}"])
            # Another release may have saved this, so each field is made the kind that it must be.
            attempt = cls(**{name: type(usual)(given[name]) for name, usual in vars(cls()).items()})
        except ValueError, TypeError, LookupError, OverflowError:
            attempt = cls()
        return attempt if number in (0, attempt.number) else cls(number, solved=attempt.solved)

    def question(self, topic: str) -> Question:
        return generate(topic, "practice", self.number)

    def after_checking(self, question: Question) -> Self:
        """Text that is no answer, or the same as before, costs no try."""
        typed, before = (answers.read(each, question) for each in (self.text, self.checked))
        if not typed or typed == before:
            return replace(self, unreadable=not typed)
        checked = replace(self, checked=self.text, unreadable=False)
        if answers.judge(typed, question).right:
            return replace(checked, outcome="right", solved=self.solved + 1)
        return replace(checked, tries=self.tries + 1, outcome="shown" * (self.tries + 1 >= _TRIES))


def homework_of(preferences: Preferences, settings: Settings) -> codes.Homework | None:
    """None until the student has given a name."""
    if not (student := tidy_name(preferences.saved.get(STUDENT, ""))):
        return None
    assignment = Assignment.of(settings)
    with contextlib.suppress(codes.Unreadable):
        saved = codes.read(preferences.saved.get(_name_for(student, assignment), ""))
        if isinstance(saved, codes.Homework) and saved.assignment == assignment:
            return saved._replace(student=student)
    return codes.Homework(student, assignment, ("",) * assignment.length)


def _name_for(student: str, assignment: Assignment) -> str:
    return json.dumps([identity(student), *assignment], ensure_ascii=False)


def apply(state: State, edit: Exercise) -> None:
    if edit.name == STUDENT:
        state.preferences = state.preferences.saving(STUDENT, tidy_name(edit.value))
    elif edit.name in TOPIC_NAMES:
        _tick(state, edit.name, edit.value == "1")
    elif state.scene.settings.mode == "homework":
        _do_homework(state, edit)
    else:
        _practise(state, edit)


def _tick(state: State, topic: str, ticked: bool) -> None:
    now = set(Assignment.of(state.scene.settings).topics)
    chosen = now | {topic} if ticked else now - {topic}
    if not chosen:
        raise Problem("no_topic")
    listed = ",".join(name for name in TOPIC_NAMES if name in chosen)
    state.scene = state.scene.with_setting("topics", listed)


def _edited(text: str, edit: Exercise, question: Question) -> str:
    if edit.name == "point" and edit.value in map(str, range(len(question.points))):
        return answers.with_point(text, int(edit.value), question)
    return edit.value[: answers.LONGEST] if edit.name == "answer" else text


def _do_homework(state: State, edit: Exercise) -> None:
    work, index = (
        homework_of(state.preferences, state.scene.settings),
        index_of(state.scene.settings),
    )
    if work and index < work.assignment.length:
        given = list(work.answers)
        given[index] = _edited(given[index], edit, work.assignment.question(work.student, index))
        code = codes.write(work._replace(answers=tuple(given)))
        state.preferences = state.preferences.saving(_name_for(work.student, work.assignment), code)


def index_of(settings: Settings) -> int:
    """Of the homework's question that is on screen. Past the last, it is handed in."""
    return min(max(1, settings.question), settings.count + 1) - 1


def _practise(state: State, edit: Exercise) -> None:
    topic = state.scene.settings.topic
    attempt = Attempt.saved(state.preferences, topic, state.scene.settings.question)
    question = attempt.question(topic)
    if edit.name == "next":
        attempt = Attempt(attempt.number % 10**6 + 1, solved=attempt.solved)
        state.scene = state.scene.with_setting("question", 0)
    elif attempt.outcome:
        return
    elif edit.name == "check":
        attempt = attempt.after_checking(question)
    elif edit.name == "reveal":
        attempt = replace(attempt, outcome="shown")
    else:
        attempt = replace(attempt, text=_edited(attempt.text, edit, question))
    state.preferences = state.preferences.saving(f"practice {topic}", json.dumps(asdict(attempt)))
