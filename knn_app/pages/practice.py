"""Practice questions, a student's homework, and the form with which a lecturer sets it."""

from typing import Any

from knn_app.analysis.stepping import partition
from knn_app.exercises import answers, codes, pictures
from knn_app.exercises.homework import Assignment
from knn_app.exercises.question import Question, name_of
from knn_app.exercises.topics import TOPICS
from knn_app.figures import cells, overlays
from knn_app.figures.colours import INK
from knn_app.figures.question import question_figure, viewport_for
from knn_app.pages.frame import Frame
from knn_app.pages.worksheets import posed, worked
from knn_app.scene.viewport import Viewport
from knn_app.session.exercises import Attempt, homework_of, index_of
from knn_app.settings import TOPIC_NAMES


def compose(frame: Frame) -> None:
    modes = {"practise": _practise, "homework": _homework, "set": _setting}
    frame.write("practice", **modes[frame.settings.mode](frame))


def _practise(frame: Frame) -> dict[str, Any]:
    preferences, topic, say = frame.workspace.preferences, frame.settings.topic, frame.say
    attempt = Attempt.saved(preferences, topic, frame.settings.question)
    question = attempt.question(topic)
    checked = answers.read(attempt.checked, question)
    hint = answers.judge(checked, question).hint if checked else ""
    if attempt.unreadable and not attempt.outcome:
        feedback = say(f"unreadable.{TOPICS[topic].kind}")
    else:
        feedback = hint and say(f"hint.{hint}", k=question.k, p=posed(question, say)["p"])
    frame.result = say("practice.right") if attempt.outcome == "right" else feedback
    return _asked(frame, question, attempt.text, answerable=not attempt.outcome) | {
        "attempt": attempt,
        "feedback": feedback,
        "solution": worked(question, say, "") if attempt.outcome else None,
        "solved": {name: Attempt.saved(preferences, name).solved for name in TOPIC_NAMES},
    }


def _homework(frame: Frame) -> dict[str, Any]:
    work, index = homework_of(frame.workspace.preferences, frame.settings), index_of(frame.settings)
    values = {"work": work, "index": index, "question": None}
    if not work:
        return values
    questions = [work.assignment.question(work.student, i) for i in range(len(work.answers))]
    read = [bool(answers.read(*each)) for each in zip(work.answers, questions, strict=True)]
    if index == len(questions):
        return values | {"answered": read, "code": codes.write(work)}
    return values | {"answered": read} | _asked(frame, questions[index], work.answers[index], True)


def _setting(frame: Frame) -> dict[str, Any]:
    assignment = Assignment.of(frame.settings)
    sample = assignment.printed(1)[0]
    return _asked(frame, sample, "", False) | {"assignment": assignment, "topics": TOPIC_NAMES}


def _asked(frame: Frame, question: Question, text: str, answerable: bool) -> dict[str, Any]:
    kind, typed = TOPICS[question.topic].kind, answers.read(text, question)
    chosen = typed.value if typed and isinstance(typed.value, tuple) else ()
    frame.training_points, frame.names = len(question.points), question.classes
    if screen := frame.view.screen("question"):
        ticks, rows = pictures.ticks(question), range(len(question.points))
        same_scale = not question.standardize and question.topic != "regression"
        viewport, points = viewport_for(ticks, same_scale, screen), question.scene.points
        ringed, names = chosen if kind != "class" else (), [*map(name_of, rows)]
        drawn = question_figure(points, names, ringed, ticks, _given(question, viewport), viewport)
        taps = [
            dict(zip("xy", viewport.pixel_of(point), strict=True))
            | {"edit": {"op": "exercise", "name": "point", "value": row}}
            for row, point in enumerate(question.points)
            if answerable and kind in ("class", "point", "order")
        ]
        frame.draw("question", drawn | {"targets": {"tap": taps}})
    return {"question": posed(question, frame.say), "kind": kind, "text": text, "chosen": chosen}


def _given(question: Question, viewport: Viewport) -> list[overlays.Shape]:
    """The query, and the tree that is to be searched."""
    if not question.query:
        return []
    if question.topic == "regression":
        line = [(question.query[0], y) for y in viewport.corners[:, 1]]
        style = {"color": INK, "width": 2, "dash": "dash"}
        return [overlays.shape("input", overlays.path_of([line]), line=style)]
    shapes = [overlays.star(question.query, None, 13, active=True)]
    if question.topic == "search":
        parts = partition(question.scene.points, standardize=False)
        shapes += cells.splits(parts, parts.rows[parts.sizes[parts.rows] > 1], viewport)
    return shapes
