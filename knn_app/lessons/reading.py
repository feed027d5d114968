"""Lesson files, with each mistake named by file and field."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knn_app.figures.marks import SHAPES, SIDES
from knn_app.lessons.controls import CONTROLS
from knn_app.lessons.facts import Unknown
from knn_app.lessons.fields import LessonError, check_names, flag_in, list_in, naming, text_in
from knn_app.lessons.lesson import Claim, Lesson, Step
from knn_app.lessons.marks import Mark, Where
from knn_app.lessons.place import LINK_NAMES
from knn_app.lessons.quoting import check_formulas
from knn_app.lessons.staged import Staged, Text
from knn_app.lessons.truth import verify
from knn_app.scene.links import parse, read_link
from knn_app.scene.pen import spot, spots
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Window
from knn_app.settings import LANGUAGES, OWN_FILE
from knn_app.text import catalogue
from knn_app.wording.notices import notices

BUILT_IN = Path(__file__).with_name("builtin")

_MAX_BYTES = 2**20
_EMBEDDING = ("embed", "embed_options")
_MOST_MARKS = 40
_WORDS = ("text", *LANGUAGES)
_STEP_FIELDS = (
    "scene",
    "points",
    "view",
    "say",
    "ask",
    "choices",
    "reveal",
    "reveal_points",
    "answer",
    "check",
    "goals",
    "draw",
    "show",
    "reveal_show",
    "marks",
    "reveal_marks",
    "recap",
)


@cache
def read_lessons(folder: Path = BUILT_IN) -> dict[str, Lesson]:
    """By name, in the order of their files. A lecturer's own are also checked against knn_core."""
    paths = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"), key=_natural_order)
    if not paths:
        raise LessonError(f"{folder} has no lesson files. Each is a .toml file.")
    lessons: dict[str, Lesson] = {}
    for path in paths:
        with naming(path.name):
            lesson = read_lesson(path)
            if lesson.name in lessons:
                raise Unknown(f"another file also has the name “{lesson.name}”")
            if folder != BUILT_IN:
                verify(lesson)
        lessons[lesson.name] = lesson
    return lessons


def _natural_order(path: Path) -> list[int | str]:
    """Numbers count as numbers, so that 10 comes after 9."""
    runs = re.split(r"(\d+)", path.name.casefold())
    return [int(run) if run.isdecimal() else run for run in runs]


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise Unknown("it is larger than 1 MB")
        source = path.read_text(encoding="utf-8-sig")
        check_formulas(source)
        fields = tomllib.loads(source)
    except UnicodeDecodeError:
        raise Unknown("it is not UTF-8 text. Save it with that encoding") from None
    except (tomllib.TOMLDecodeError, OSError, RecursionError) as error:
        raise Unknown(f"it cannot be read as TOML: {error}") from None
    check_names(fields, ("title", "chapter", "step"), required=("title", "step"))
    steps = []
    for number, step in enumerate(list_in(fields, "step", dict), start=1):
        with naming(f"step {number}"):
            steps.append(_step(step))
    if not steps:
        raise Unknown("it has no [[step]]")
    name = re.sub(r"^\d+[-_ ]+(?=.)", "", path.stem).lower()
    chapter = text_in(fields, "chapter") if "chapter" in fields else None
    return Lesson(name, text_in(fields, "title"), chapter, steps)


def _step(fields: dict[str, Any]) -> Step:
    asks = ("ask", "choices", "answer") if {"ask", "choices", "answer"} & set(fields) else ()
    says = () if fields.get("recap") else ("say",)
    check_names(fields, _STEP_FIELDS, required=("scene", *says, *asks))
    revealing = ("reveal", "reveal_points", "reveal_marks")
    if not asks and (unseen := [name for name in revealing if name in fields]):
        raise LessonError(
            f"{unseen[0]}: it is shown once the student has answered, but this step asks nothing. "
            "Add ask, choices and answer, or make the change a step of its own"
        )
    start = _link(fields, "scene")
    before = _scene(fields, "scene", start, ["points"])
    choices, goals = _claims(fields, "choices"), _claims(fields, "goals")
    if asks and len(choices) < 2:
        raise LessonError("choices: give at least two")
    return Step(
        before=Staged(before, strict=True),
        after=Staged(_revealed(fields, start), strict=True),
        window=_window(fields, before),
        say=text_in(fields, "say") if "say" in fields else None,
        recap=_recap(fields),
        ask=text_in(fields, "ask") if asks else None,
        choices=choices,
        answer=text_in(fields, "answer") if asks else None,
        checks=list_in(fields, "check", str),
        goals=goals,
        draws=flag_in(fields, "draw") or bool(goals),
        shown=_controls(fields, "show") if "show" in fields else None,
        shown_after=_controls(fields, "reveal_show"),
        marks=_marks(fields, "marks"),
        marks_after=_marks(fields, "reveal_marks" if "reveal_marks" in fields else "marks"),
    )


def _controls(fields: dict[str, Any], name: str) -> frozenset[str]:
    listed = list_in(fields, name, str)
    if strange := [each for each in listed if each not in CONTROLS]:
        raise LessonError(f"{name}: there is no “{strange[0]}”. There are {', '.join(CONTROLS)}")
    return frozenset(listed)


def _revealed(fields: dict[str, Any], start: dict[str, str]) -> Scene:
    changes = _link(fields, "reveal")
    # An address from the app leaves out the settings that have their defaults, so it stands alone.
    link = changes if {"data", "v"} <= set(changes) else start | changes
    # Another drawing holds all the points that are wanted.
    redrawn = changes.get("points") not in (None, start.get("points"))
    return _scene(
        fields, "reveal", link, ["reveal_points"] if redrawn else ["points", "reveal_points"]
    )


def _link(fields: dict[str, Any], name: str) -> dict[str, str]:
    if not isinstance(link := fields.get(name, ""), str):
        raise LessonError(f'{name}: it must be text, such as "data=moons&k=5"')
    # A whole address can be pasted, even one that was copied during a lesson.
    given = parse(link.strip().split("?", 1)[-1])
    if "lesson" in given and "data" not in given:
        raise LessonError(
            f"{name}: this address names the lesson “{given['lesson']}”, but holds no scene. "
            f"Open it, press “{catalogue('en')('lessons.keep')}”, and copy the address again"
        )
    return {key: given[key] for key in given if key not in (*LINK_NAMES, *_EMBEDDING)}


def _scene(fields: dict[str, Any], name: str, link: dict[str, str], lists: list[str]) -> Scene:
    scene, faults = read_link(link)
    if faults:
        raise LessonError(f"{name}: {notices([faults[0]], catalogue('en'))[0].rstrip('.')}")
    if scene.settings.data == OWN_FILE and "points" not in link and not fields.get("points"):
        raise LessonError(f"{name}: this address lacks your file's rows. Copy the link under Share")
    for each in lists:
        for point in list_in(fields, each, list):
            try:
                x, y, label = point
                scene = scene.adding(spots([(x, y)]), scene.dataset.class_names.index(str(label)))
            except ValueError:
                raise LessonError(
                    f'{each}: {point} must be x, y and a class, as in [2, 3.5, "A"]'
                ) from None
    return scene


def _window(fields: dict[str, Any], scene: Scene) -> Window | None:
    if "view" not in fields:
        return None
    try:
        low, high = spots(np.reshape(fields["view"], (2, 2)))
        size = (high - low) / scene.dataset.stretch
        if size.min() < 1e-9:
            raise ValueError
    except ValueError:
        raise LessonError("view: it must be [left, bottom, right, top]") from None
    return replace(
        Window.around(scene), centre=tuple(((low + high) / 2).tolist()), size=tuple(size.tolist())
    )


def _claims(fields: dict[str, Any], name: str) -> list[Claim]:
    claims = []
    for number, claim in enumerate(list_in(fields, name, dict), start=1):
        with naming(f"{name}, number {number}"):
            check_names(claim, ("when", *_WORDS), required=("when",))
            claims.append(Claim(_words(claim), str(claim["when"])))
    return claims


def _words(fields: dict[str, Any]) -> Text:
    """A `text` for every language, or one under each language's name."""
    words = text_in(fields, "text") if "text" in fields else {}
    words = {**words, **{lang: fields[lang] for lang in LANGUAGES if lang in fields}}
    return text_in({"text": words}, "text")


def _recap(fields: dict[str, Any]) -> list[Text]:
    if not isinstance(points := fields.get("recap", []), list):
        raise LessonError('recap: it must be a list of texts, as in ["This.", "And that."]')
    return [text_in({"recap": point}, "recap") for point in points]


def _marks(fields: dict[str, Any], name: str) -> list[Mark]:
    if len(listed := list_in(fields, name, dict)) > _MOST_MARKS:
        raise LessonError(f"{name}: a picture can have at most {_MOST_MARKS}")
    marks = []
    for number, mark in enumerate(listed, start=1):
        with naming(f"{name}, number {number}"):
            marks.append(_mark(mark))
    return marks


def _mark(fields: dict[str, Any]) -> Mark:
    check_names(fields, ("at", "from", "shape", "side", "when", *_WORDS), required=("at",))
    worded = bool(set(_WORDS) & set(fields))
    shape = fields.get("shape", "line" if "from" in fields else None if worded else "ring")
    side = fields.get("side", "above")
    if shape not in (None, *SHAPES):
        raise LessonError(f"shape: it must be one of {', '.join(SHAPES)}")
    if side not in tuple(SIDES):
        raise LessonError(f"side: it must be one of {', '.join(SIDES)}")
    if ("from" in fields) != (shape in ("line", "street")):
        raise LessonError("from: a line or a street needs it, and no other shape takes it")
    return Mark(
        at=_where(fields, "at"),
        start=_where(fields, "from") if "from" in fields else None,
        shape=shape,
        text=_words(fields) if worded else None,
        side=side,
        when=str(fields["when"]) if "when" in fields else None,
    )


def _where(fields: dict[str, Any], name: str) -> Where:
    given = fields[name]
    try:
        return given if given and isinstance(given, str) else spot(given)
    except ValueError:
        raise LessonError(f'{name}: it must be [x, y], or a fact such as "point row=1"') from None
