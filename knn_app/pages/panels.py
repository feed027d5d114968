"""The panel that lies over the page, if one is open."""

from collections.abc import Callable
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from markupsafe import Markup

from knn_app.figures.previews import preview
from knn_app.figures.thumbnails import drawing_thumbnail
from knn_app.lessons.lesson import Lesson
from knn_app.pages import downloads, lesson_card, sharing
from knn_app.pages.frame import Frame
from knn_app.pages.listing import listing
from knn_app.session.earlier import MOST_DRAWINGS
from knn_app.text import glossary


def panel(frame: Frame, addresses: sharing.FindAddresses) -> str:
    """Each panel has a template of its name."""
    contents: dict[str, Callable[[Frame], dict[str, Any]]] = {
        "lessons": _lessons,
        "share": partial(_share, addresses=addresses),
        "drawings": _drawings,
        "code": lambda frame: listing(frame.settings.page),
        "glossary": lambda frame: {"terms": glossary(frame.settings.lang).values()},
        "challenge": lambda frame: {"code": downloads.entry_code(frame.workspace)},
        "keys": lambda frame: {},
    }
    name = frame.view.panel.name
    return frame.render("panel", panel=name, **contents[name](frame)) if name in contents else ""


def _lessons(frame: Frame) -> dict[str, Any]:
    """Lessons that follow each other under one chapter's name stand together."""
    workspace = frame.workspace
    lessons = [
        {
            "name": lesson.name,
            "number": number,
            "title": lesson_card.title(lesson, frame),
            "chapter": lesson.chapter and lesson_card.heading(lesson.chapter, lesson, frame),
            "picture": Markup(_picture(lesson, frame.view.dark)),
            "finished": lesson.name in workspace.preferences.finished,
        }
        for number, lesson in enumerate(workspace.lessons.values(), start=1)
    ]
    return {
        "groups": [(name, list(group)) for name, group in groupby(lessons, itemgetter("chapter"))],
        "finished": sum(bool(lesson["finished"]) for lesson in lessons),
    }


@cache
def _picture(lesson: Lesson, dark: bool) -> str:
    """Of the scene that the lesson ends on."""
    step = lesson.steps[-1]
    return preview(step.after.scene, step.window, dark)


def _share(frame: Frame, addresses: sharing.FindAddresses) -> dict[str, Any]:
    return {
        "share": sharing.share(frame.workspace, addresses),
        "figures": frame.figures,
        "files": downloads.offered(frame),
    }


def _drawings(frame: Frame) -> dict[str, Any]:
    drawings = [
        {
            "key": each.own_link.digest,
            "picture": Markup(drawing_thumbnail(each.scene)),
            "points": len(each.scene.points),
            "origin": lesson_card.title(each.place.lesson, frame)
            if each.place
            else frame.say(f"data.{each.scene.settings.data}"),
        }
        for each in frame.workspace.earlier.drawings
    ]
    return {"drawings": drawings, "most": MOST_DRAWINGS}
