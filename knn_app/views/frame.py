"""Everything that the canvas shows, worked out from a workspace. No Streamlit."""

import secrets
from collections.abc import Callable
from functools import cache
from typing import Any

from knn_app.analysis.memo import Shelf
from knn_app.analysis.tuning import can_tune
from knn_app.files.grid import MAX_BYTES
from knn_app.problems import Problem
from knn_app.settings import DATA, OWN_FILE
from knn_app.text import catalogue
from knn_app.views import choosing, kdtree, lessons, own_data, playground, sharing
from knn_app.views.downloads import download
from knn_app.views.sheet import Report, Sheet, templates
from knn_app.views.wording.notices import notices
from knn_app.workspace import REPLACED, Workspace

_PAGES: dict[str, Callable[[Sheet], None]] = {
    "playground": playground.compose,
    **choosing.PAGES,
    **kdtree.PAGES,
    "data": own_data.compose,
}
_memos = Shelf(most=80, seconds=300)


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
        scene, sheet = workspace.scene, Sheet(workspace, _memos.take(self._visitor), report)
        compose = _PAGES[scene.settings.page]
        compose(sheet)
        if links := sharing.links(workspace, sheet.memo):
            self._lasting |= links
        told = notices([*workspace.notices, *self._download(sheet, compose)], sheet.say)
        if not workspace.view.live:  # a screen reader would fall behind a drag
            self._said = sheet.result
        about = {
            "k": scene.settings.k,
            "points": sheet.training_points,
            "queries": scene.queries,
            "active": scene.active,
            "names": sheet.names,
            "figures": sheet.figures,
            "limit": MAX_BYTES,
            "lang": scene.settings.lang,
            "inSidebar": scene.settings.in_sidebar,
            "present": scene.settings.present,
        }
        over = sheet.render(
            "over",
            notices=told,
            said=self._said,
            can_undo=REPLACED in workspace.notices,
            **self._panel(sheet),
        )
        return (
            sheet.parts
            | self._lasting
            | _sidebar_buttons(scene.settings.data, scene.settings.lang)
            | {"about": about, "over": over, "lesson": lessons.card(sheet)}
        )

    def _panel(self, sheet: Sheet) -> dict[str, Any]:
        name = sheet.view.panel.get("name")
        if name == "lessons":
            listed = sheet.workspace.lessons.items()
            return {
                "panel": name,
                "lessons": [(key, lessons.title(each, sheet)) for key, each in listed],
            }
        if name != "share":
            return {"panel": "keys" if name == "keys" else None}
        share = sharing.share_panel(sheet.workspace, sheet.memo, self._class_host)
        tunable = can_tune(sheet.scene, sheet.memo)
        return {"panel": name, "share": share, "figures": sheet.figures, "tunable": tunable}

    def _download(self, sheet: Sheet, compose: Callable[[Sheet], None]) -> list[Problem]:
        wanted, problems = sheet.view.download, []
        if wanted and wanted is not self._downloaded:
            try:
                # The token lets the browser save it once, however often the frame is sent.
                token = {"for": secrets.token_hex(8)}
                self._lasting["download"] = download(wanted, sheet, compose) | token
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
