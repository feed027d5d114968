"""Having a frame's page and lesson card written: for one visitor, or once for a class in step."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import Place
from knn_app.memo import memo
from knn_app.pages import lesson_card
from knn_app.pages.frame import Carried, Frame, Report
from knn_app.scene.viewport import Screen, Window
from knn_app.session.preferences import CHOICES, Preferences
from knn_app.session.view import View
from knn_app.session.workspace import Workspace

_WRITTEN = ("parts", "figures", "result", "queries", "training_points", "is_early", "carried")


class _Viewing(NamedTuple):
    """All that the page of an untouched step depends on. None of it is a visitor's own."""

    place: Place
    lang: str
    present: bool
    dark: bool
    window: Window
    screens: frozenset[tuple[str, Screen]]
    choices: tuple[tuple[str, Any], ...]


def compose_page(frame: Frame) -> None:
    import_module(f"knn_app.pages.{frame.settings.page}").compose(frame)


def compose(frame: Frame) -> None:
    if not (viewing := _viewing_of(frame.workspace)):
        _compose_alone(frame)
        return
    early = frame.may_be_early and not memo.knows(_for_the_class, viewing, False)
    written = memo(
        _for_the_class, viewing, early, lessons=frame.workspace.lessons, report=frame.report
    )
    vars(frame).update(written, carried=replace(written["carried"], mappers=frame.carried.mappers))


def _compose_alone(frame: Frame) -> None:
    compose_page(frame)
    frame.parts["lesson"] = lesson_card.card(frame)


def _viewing_of(workspace: Workspace) -> _Viewing | None:
    """None once the visitor has changed anything in the step."""
    place, view, now = workspace.place, workspace.view, workspace.scene.settings
    if not place or workspace.scene != place.scene(now) or now.page in ("data", "practice"):
        return None
    chosen = view.tool or view.label or view.snap or view.pointer is not None
    if chosen or workspace.history.past or workspace.history.future or not workspace.at_rest:
        return None
    choices = tuple((name, getattr(workspace.preferences, name)) for name in CHOICES)
    screens = frozenset(view.screens.items())
    return _Viewing(place, now.lang, now.present, view.dark, view.window, screens, choices)


def _for_the_class(
    viewing: _Viewing, early: bool, lessons: Mapping[str, Lesson], report: Report
) -> dict[str, Any]:
    """From a workspace of its own, so that nothing of whoever asks first can get into it."""
    workspace = Workspace({"present": str(viewing.present)}, viewing.lang, lessons)
    workspace.go_to(viewing.place)
    workspace.view = View(viewing.window, dict(viewing.screens), dark=viewing.dark)
    workspace.preferences = Preferences(**dict(viewing.choices))
    frame = Frame(workspace, Carried(), report, early)
    _compose_alone(frame)
    return {name: getattr(frame, name) for name in _WRITTEN}
