"""From what was handed in to one row a student. Every answer is worked out afresh."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from knn_app.exercises import answers
from knn_app.exercises.codes import Challenge, Homework
from knn_app.exercises.entries import Entry, Unused
from knn_app.exercises.homework import Assignment, identity
from knn_app.exercises.topics import answer_to
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import read_scene_and_place
from knn_app.lessons.staged import Staged
from knn_app.scene.links import parse


@dataclass
class _Student:
    name: str
    handed_in: dict[type, Entry] = field(default_factory=dict)  # the last entry of each kind
    marks: dict[type, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Marks:
    rows: list[list[object]]  # with a header
    unused: list[Unused]
    assignment: Assignment | None


def mark(
    findings: Iterable[Entry | Unused], lessons: Mapping[str, Lesson], assignment: Assignment | None
) -> Marks:
    """Unless the `assignment` is given, it is the one that most students answered."""
    found = list(findings)
    assignment = assignment or _commonest(found)
    students: dict[str, _Student] = {}
    unused: list[Unused] = []
    for entry in found:
        marks = entry if isinstance(entry, Unused) else _marked(entry, lessons, assignment)
        if isinstance(marks, Unused):
            unused.append(marks)
        elif isinstance(entry, Entry):
            name, kind = entry.content.student, type(entry.content)
            student = students.setdefault(identity(name), _Student(name))
            if earlier := student.handed_in.get(kind):
                same = earlier.content[1:] == entry.content[1:]
                how = "is repeated in" if same else "is replaced by other answers in"
                unused.append(
                    Unused(earlier.where, f"has an entry of {name} that {how} {entry.where}")
                )
                student.notes.append(
                    f"Also handed in: {earlier.where}, with {sum(student.marks[kind])}."
                )
            student.handed_in[kind], student.marks[kind] = entry, marks
    return Marks(_rows([students[key] for key in sorted(students)], assignment), unused, assignment)


def describe(assignment: Assignment) -> str:
    number, length, topics = assignment
    return f"set {number}, with {length} question{'s' * (length != 1)} on {', '.join(topics)}"


def _commonest(found: list[Entry | Unused]) -> Assignment | None:
    contents = (each.content for each in found if isinstance(each, Entry))
    answered = dict.fromkeys(
        (identity(each.student), each.assignment) for each in contents if isinstance(each, Homework)
    )
    return next((each for each, _ in Counter(a for _, a in answered).most_common(1)), None)


def _marked(
    entry: Entry, lessons: Mapping[str, Lesson], assignment: Assignment | None
) -> list[int] | Unused:
    """1 or 0 for each question or goal."""
    content = entry.content
    if isinstance(content, Challenge):
        place, scene, faults = read_scene_and_place(parse(content.link), "en", lessons)
        if faults or not (place and place.step.goals):
            return Unused(
                entry.where, f"has a drawing by {content.student} for an unknown challenge"
            )
        drawn = Staged(scene)
        return [int(drawn.holds(goal.when)) for goal in place.step.goals]
    if content.assignment != assignment:
        other = describe(content.assignment)
        return Unused(entry.where, f"has answers by {content.student} to other homework: {other}")
    questions = (assignment.question(content.student, i) for i in range(assignment.length))
    return [
        int(bool((typed := answers.read(text, each)) and answers.matches(typed, answer_to(each))))
        for text, each in zip(content.answers, questions, strict=True)
    ]


def _rows(students: list[_Student], assignment: Assignment | None) -> list[list[object]]:
    length = assignment.length if assignment else 0
    has_drawings = any(Challenge in student.marks for student in students)
    header = ["student", *["score", "out_of"] * bool(length), *(f"q{i + 1}" for i in range(length))]
    header += ["goals_met", "goals"] * has_drawings
    rows: list[list[object]] = [[*header, "source", "notes"]]
    for student in students:
        row: list[object] = [student.name]
        if length:
            marks = student.marks.get(Homework)
            row += [sum(marks), length, *marks] if marks else [""] * (length + 2)
        if has_drawings:
            goals = student.marks.get(Challenge)
            row += [sum(goals), len(goals)] if goals else ["", ""]
        sources = dict.fromkeys(entry.where for entry in student.handed_in.values())
        rows.append([*row, "; ".join(sources), " ".join(student.notes)])
    return rows
