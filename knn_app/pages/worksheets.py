"""Questions and their worked solutions, for the page and as HTML files that print on A4."""

from collections.abc import Sequence
from typing import Any

from knn_app.exercises import pictures
from knn_app.exercises.question import Question, name_of, written
from knn_app.exercises.topics import asking, solve
from knn_app.figures.style import LOOKS
from knn_app.pages.frame import templates
from knn_app.scene.links import link_to
from knn_app.text import Catalogue, catalogue

MAKER = '<meta name="generator" content="kNN Lab">'


def posed(question: Question, say: Catalogue) -> dict[str, Any]:
    """All that a student is given."""
    return {
        "topic": question.topic,
        "text": asking(question, say),
        "p": written(question.p),
        "points": [(name_of(row), *map(written, at)) for row, at in enumerate(question.points)],
        "labels": question.labels,
        "classes": question.classes,
        "tree": pictures.tree(question) if question.topic == "search" else None,
    }


def worked(question: Question, say: Catalogue, base: str) -> dict[str, Any]:
    """`base` is the address of the lab that the solution links to."""
    tree = pictures.tree(question) if question.topic == "build" else None
    scene = question.scene.with_setting("lang", say.lang)
    return solve(question, say)._asdict() | {"tree": tree, "link": f"{base}?{link_to(scene)}"}


def sheets(
    variants: Sequence[Sequence[Question]], number: int | None, lang: str, base: str | None
) -> bytes:
    """The questions of a set with this number; or with a `base`, their solutions."""
    say = catalogue(lang)
    pages = [
        [
            posed(each, say)
            | {"picture": pictures.plane(each)}
            | {"solution": None if base is None else worked(each, say, base)}
            for each in questions
        ]
        for questions in variants
    ]
    values = {"variants": pages, "number": number, "solved": base is not None, "maker": MAKER}
    looks = [look._asdict() | {"colour": "#000"} for look in LOOKS]
    return templates.get_template("worksheet.html").render(say=say, looks=looks, **values).encode()
