"""Lesson files, with each mistake named by file and field."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knn_app.lessons.facts import Unknown
from knn_app.lessons.lesson import Claim, Lesson, Staged, Step, Text
from knn_app.lessons.prose import to_html
from knn_app.links import parse, read_link
from knn_app.pen import spots
from knn_app.scene import Scene
from knn_app.settings import LANGUAGES
from knn_app.text import catalogue
from knn_app.viewport import Window
from knn_app.views.wording.notices import notices

BUILT_IN = Path(__file__).with_name("builtin")

_MAX_BYTES = 2**20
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
)


class LessonError(ValueError):
    pass


@cache
def read_lessons(folder: Path = BUILT_IN) -> dict[str, Lesson]:
    """By name, in the order of their files. A lecturer's own are also checked against knn_core."""
    paths = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    if not paths:
        raise LessonError(f"{folder} has no lesson files. Each is a .toml file.")
    lessons: dict[str, Lesson] = {}
    for path in paths:
        with _naming(path.name):
            lesson = read_lesson(path)
            if lesson.name in lessons:
                raise Unknown(f"another file also has the name “{lesson.name}”")
            if folder != BUILT_IN:
                verify(lesson)
        lessons[lesson.name] = lesson
    return lessons


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise Unknown("it is larger than 1 MB")
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise Unknown("it is not UTF-8 text. Save it with that encoding") from None
    except (tomllib.TOMLDecodeError, OSError, RecursionError) as error:
        raise Unknown(f"it cannot be read as TOML: {error}") from None
    _known(fields, ("title", "step"), required=("title", "step"))
    steps = []
    for number, step in enumerate(_list(fields, "step", dict), start=1):
        with _naming(f"step {number}"):
            steps.append(_step(step))
    if not steps:
        raise Unknown("it has no [[step]]")
    return Lesson(re.sub(r"^\d+[-_ ]+(?=.)", "", path.stem).lower(), _text(fields, "title"), steps)


def verify(lesson: Lesson) -> None:
    """Works out every fact, and raises LessonError unless the lesson is true of them."""
    with _naming("title"):
        _tell(lesson.steps[0].before, lesson.title)
    for number, step in enumerate(lesson.steps, start=1):
        texts = [
            ("say", step.before, step.say),
            ("ask", step.before, step.ask),
            ("answer", step.after, step.answer),
        ]
        texts += [("choices", step.after, choice.text) for choice in step.choices]
        for name, staged, text in texts:
            with _naming(f"step {number}, {name}"):
                _tell(staged, text or {})
        with _naming(f"step {number}, choices"):
            if step.choices and len(step.right_choices) != 1:
                raise Unknown(f"exactly one must be true, but {len(step.right_choices)} are")
        with _naming(f"step {number}, check"):
            if false := [check for check in step.checks if not step.after.holds(check)]:
                raise Unknown(f"“{false[0]}” is not true of this scene")
        with _naming(f"step {number}, goals"):
            for goal in step.goals:
                step.before.holds(goal.when)
                _tell(step.before, goal.text, needed=False)


def _tell(staged: Staged, text: Text, needed: bool = True) -> None:
    def tell(question: str) -> str:
        if staged.ask(question).value is None and needed:
            raise Unknown(f"this scene has no “{question}”")
        return ""

    for words in text.values():
        to_html(words, tell)


def _step(fields: dict[str, Any]) -> Step:
    asks = ("ask", "choices", "answer") if {"ask", "choices", "answer"} & set(fields) else ()
    _known(fields, _STEP_FIELDS, required=("scene", "say", *asks))
    start = _link(fields, "scene")
    before = _scene(fields, "scene", start, ["points"])
    after = _scene(fields, "reveal", start | _link(fields, "reveal"), ["points", "reveal_points"])
    choices = _claims(fields, "choices")
    if asks and len(choices) < 2:
        raise LessonError("choices: give at least two")
    return Step(
        before=Staged(before),
        after=Staged(after),
        window=_window(fields, before),
        say=_text(fields, "say"),
        ask=_text(fields, "ask") if asks else None,
        choices=choices,
        answer=_text(fields, "answer") if asks else None,
        checks=_list(fields, "check", str),
        goals=_claims(fields, "goals"),
    )


def _link(fields: dict[str, Any], name: str) -> dict[str, str]:
    if not isinstance(link := fields.get(name, ""), str):
        raise LessonError(f'{name}: it must be text, such as "data=moons&k=5"')
    # A whole address can be pasted, even one that was copied during a lesson.
    given = parse(link.split("?", 1)[-1])
    return {key: given[key] for key in given if key not in ("lesson", "part", "revealed")}


def _scene(fields: dict[str, Any], name: str, link: dict[str, str], lists: list[str]) -> Scene:
    scene, faults = read_link(link)
    if faults:
        raise LessonError(f"{name}: {notices([faults[0]], catalogue('en'))[0].rstrip('.')}")
    for each in lists:
        for point in _list(fields, each, list):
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
    for number, claim in enumerate(_list(fields, name, dict), start=1):
        with _naming(f"{name}, number {number}"):
            _known(claim, ("when", "text", *LANGUAGES), required=("when",))
            words = claim.get("text") or {lang: claim[lang] for lang in LANGUAGES if lang in claim}
            claims.append(Claim(_text({"text": words}, "text"), str(claim["when"])))
    return claims


def _text(fields: dict[str, Any], name: str) -> Text:
    """One text for every language, or one for each."""
    given = fields[name]
    texts = given if isinstance(given, dict) else dict.fromkeys(LANGUAGES, given)
    with _naming(name):
        _known(texts, LANGUAGES)
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts.values()):
            raise Unknown("it must be some text, in quotation marks")
    return {lang: text.strip() for lang, text in texts.items()}


def _list(fields: dict[str, Any], name: str, kind: type) -> list[Any]:
    items = fields.get(name, [])
    if not (isinstance(items, list) and all(isinstance(item, kind) for item in items)):
        things = {"dict": "tables", "list": "lists", "str": "texts"}[kind.__name__]
        raise LessonError(f"{name}: it must be a list of {things}")
    return items


def _known(fields: dict[str, Any], names: tuple[str, ...], required: tuple[str, ...] = ()) -> None:
    if strange := [name for name in fields if name not in names]:
        raise LessonError(
            f"{strange[0]}: there is no such field. The fields are {', '.join(names)}"
        )
    if absent := [name for name in required if name not in fields]:
        raise LessonError(f"{absent[0]}: it is missing")


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except Unknown as error:
        raise LessonError(f"{place}: {error}") from None
    except LessonError as error:
        raise LessonError(f"{place}, {error}") from None
