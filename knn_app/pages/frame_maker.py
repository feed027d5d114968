"""Everything that the canvas shows, worked out from a workspace. No Streamlit."""

import secrets
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from knn_app.analysis.memo import Memos
from knn_app.analysis.tuning import can_tune
from knn_app.files.grid import MAX_BYTES
from knn_app.pages import lesson_card, sharing
from knn_app.pages.downloads import download
from knn_app.pages.frame import Frame, Report, templates
from knn_app.problems import Problem
from knn_app.session.workspace import REPLACED, Workspace
from knn_app.settings import DATA, OWN_FILE
from knn_app.text import catalogue
from knn_app.wording.notices import notices

_memos = Memos(most=80, seconds=300)


class FrameMaker:
    """Makes one visitor's frames. A frame has named parts; only those that change are sent."""

    def __init__(self, class_host: str | None = None) -> None:
        self._class_host = class_host
        self._visitor = object()
        self._lasting: dict[str, Any] = {}  # parts that stay until there are newer ones
        self._downloaded: object = None
        self._said = ""

    def make(
        self, workspace: Workspace, report: Report = lambda task, done: None
    ) -> dict[str, Any]:
        scene, frame = workspace.scene, Frame(workspace, _memos.take(self._visitor), report)
        compose = import_module(f"knn_app.pages.{scene.settings.page}").compose
        compose(frame)
        if links := sharing.links(workspace, frame.memo):
            self._lasting |= links
        told = notices([*workspace.notices, *self._download(frame, compose)], frame.say)
        if not workspace.view.live:  # a screen reader would fall behind a drag
            self._said = frame.result
        about = {
            "k": scene.settings.k,
            "points": frame.training_points,
            "queries": scene.queries,
            "active": scene.active,
            "names": frame.names,
            "figures": frame.figures,
            "limit": MAX_BYTES,
            "lang": scene.settings.lang,
            "inSidebar": scene.settings.in_sidebar,
            "present": scene.settings.present,
        }
        over = frame.render(
            "over",
            notices=told,
            said=self._said,
            can_undo=REPLACED in workspace.notices,
            **self._panel(frame),
        )
        return (
            frame.parts
            | self._lasting
            | _sidebar_buttons(scene.settings.data, scene.settings.lang)
            | {"about": about, "over": over, "lesson": lesson_card.card(frame)}
        )

    def _panel(self, frame: Frame) -> dict[str, Any]:
        name = frame.view.panel.get("name")
        if name == "lessons":
            listed = frame.workspace.lessons.items()
            return {
                "panel": name,
                "lessons": [(key, lesson_card.title(each, frame)) for key, each in listed],
            }
        if name != "share":
            return {"panel": "keys" if name == "keys" else None}
        share = sharing.share_panel(frame.workspace, frame.memo, self._class_host)
        tunable = can_tune(frame.scene, frame.memo)
        return {"panel": name, "share": share, "figures": frame.figures, "tunable": tunable}

    def _download(self, frame: Frame, compose: Callable[[Frame], None]) -> list[Problem]:
        wanted, problems = frame.view.download, []
        if wanted and wanted is not self._downloaded:
            try:
                # The token lets the browser save it once, however often the frame is sent.
                token = {"for": secrets.token_hex(8)}
                self._lasting["download"] = download(wanted, frame, compose) | token
            except Problem as problem:
                problems.append(problem)
            self._downloaded = wanted
        return problems


@cache
def _sidebar_buttons(data: str, lang: str) -> dict[str, str]:
    """These are the canvas's, because Streamlit can drop a press that another rerun follows."""
    values = {"names": DATA, "own": OWN_FILE, "chosen": data, "say": catalogue(lang)}
    return {
        part: templates.get_template(f"sidebar/{part}.html").render(values)
        for part in ("datasets", "columns")
    }
