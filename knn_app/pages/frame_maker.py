"""A workspace as a frame: named parts of HTML, figures and links."""

import secrets
from dataclasses import asdict
from typing import Any

from knn_app.files.grid import MAX_BYTES
from knn_app.pages import panels, sharing
from knn_app.pages.composing import compose
from knn_app.pages.downloads import download
from knn_app.pages.frame import Carried, Frame, Report
from knn_app.pages.nav import nav
from knn_app.pages.sidebar import sidebar
from knn_app.problems import Problem
from knn_app.scene.links import Fault
from knn_app.session.resuming import take_snapshot
from knn_app.session.state import KEPT
from knn_app.session.workspace import Workspace
from knn_app.settings import PAGES
from knn_app.text import glossary
from knn_app.wording.notices import notices


class FrameMaker:
    """Makes one visitor's frames."""

    def __init__(self, addresses: sharing.FindAddresses = sharing.only_its_own) -> None:
        self._addresses = addresses
        self._carried = Carried()
        self._at_rest: dict[str, Any] = {}  # parts that wait for the end of a drag
        self._download: dict[str, Any] = {}
        self._downloaded: object = None
        self._said = ""

    def make(
        self,
        workspace: Workspace,
        report: Report = lambda task, done: None,
        may_be_early: bool = False,
    ) -> dict[str, Any]:
        frame = Frame(workspace, self._carried, report, may_be_early)
        compose(frame)
        self._carried = frame.carried
        if workspace.at_rest:
            self._at_rest = take_snapshot(workspace).to_parts()
            self._at_rest["address"] = sharing.address(workspace)
            self._said = frame.result  # a screen reader would fall behind a drag
        told = [*workspace.notices, *self._make_download(frame), *_warnings(workspace)]
        kept = workspace.earlier.drawings[:1] if KEPT in told else []
        around = {
            "about": _about(frame),
            "preferences": workspace.preferences.stored(),
            "glossary": glossary(frame.settings.lang),
            "nav": nav(frame),
            "sidebar": sidebar(frame),
            "panel": panels.panel(frame, self._addresses),
            "notices": frame.render(
                "notices", notices=notices(told, frame.say), said=self._said, kept=kept
            ),
        }
        return frame.parts | self._at_rest | self._download | around

    def _make_download(self, frame: Frame) -> list[Problem]:
        wanted, problems = frame.view.download, []
        if wanted and wanted is not self._downloaded:
            try:
                # The token lets the browser save it once, however often the frame is sent.
                token = {"for": secrets.token_hex(8)}
                self._download = {"download": download(asdict(wanted), frame) | token}
            except Problem as problem:
                problems.append(problem)
            self._downloaded = wanted
        return problems


def _warnings(workspace: Workspace) -> list[Fault | str]:
    at_risk = workspace.work.is_drawing or workspace.earlier.drawings or workspace.preferences.saved
    return ["notice.unstored"] if workspace.unstored and at_risk else []


def _about(frame: Frame) -> dict[str, Any]:
    """What the browser's own code needs to know."""
    scene, workspace = frame.scene, frame.workspace
    idle = "query" if scene.probe else "pointer"
    return {
        "k": scene.settings.k,
        "points": frame.training_points,
        "queries": frame.queries,
        "active": scene.active,
        "names": frame.names,
        "figures": frame.figures,
        "tool": PAGES[scene.settings.page].tool or workspace.tool or idle,
        "label": frame.view.label,
        "snap": frame.view.snap,
        "pared": workspace.pared,
        "limit": MAX_BYTES,
        "lang": scene.settings.lang,
        "present": scene.settings.present,
        "early": frame.is_early,
    }
