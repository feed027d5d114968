"""What the engine answers, as JSON. It is run both here and under Pyodide, to compare the two."""

import json

from knn_app.exercises.homework import Assignment
from knn_app.exercises.topics import generate, solve
from knn_app.hosts.static.rehearsal import verify_lessons
from knn_app.lessons.reading import read_lessons
from knn_app.scene.links import read_link
from knn_app.settings import DATA, TOPIC_NAMES
from knn_app.text import catalogue


def points():
    """Of every data set."""
    found = {data: read_link({"data": data})[0].points for data in DATA}
    return {data: [each.X.tolist(), each.y.tolist()] for data, each in found.items()}


def lessons():
    """Every step's words with their figures filled in, and its right choice."""
    verify_lessons()
    return {
        f"{name} {number}": [
            step.say and step.before.tell(step.say, "en", catalogue("en")),
            [step.before.tell(point, "en", catalogue("en")) for point in step.recap],
            step.ask and step.before.tell(step.ask, "en", catalogue("en")),
            step.answer and step.after.tell(step.answer, "en", catalogue("en")),
            step.right_choices,
        ]
        for name, lesson in read_lessons().items()
        for number, step in enumerate(lesson.steps, start=1)
    }


def _some_questions():
    assignment = Assignment(2027, 8, TOPIC_NAMES)
    practice = [generate(topic, "practice", number) for topic in TOPIC_NAMES for number in (1, 2)]
    homework = [assignment.question(name, i) for name in ("学生 01", "Straße") for i in range(8)]
    return [*practice, *homework, *assignment.printed(3)]


def questions():
    return [
        [q.topic, [*map(list, q.points)], [*q.labels], q.query and [*q.query], q.k, str(q.p)]
        for q in _some_questions()
    ]


def solutions():
    return [repr(solve(question, catalogue("en"))) for question in _some_questions()]


if __name__ == "__main__":
    found = (points, lessons, questions, solutions)
    print(json.dumps({each.__name__: each() for each in found}))
