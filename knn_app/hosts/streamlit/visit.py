"""One visitor on the server. The sidebar and the canvas both edit their workspace through this."""

import secrets
import threading
from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

from knn_app.pages.frame import Report
from knn_app.pages.frame_maker import FrameMaker
from knn_app.scene.pen import Edit
from knn_app.session.workspace import Workspace

# A visit lasts for as long as Streamlit's session or the canvas's connection holds it.
_visits: WeakValueDictionary[str, "Visit"] = WeakValueDictionary()


class Interrupted(Exception):
    """A long frame has made way for an edit from the sidebar."""


class Visit:
    def __init__(self, workspace: Workspace, frames: FrameMaker) -> None:
        self.workspace, self._frames = workspace, frames
        self.token = secrets.token_hex(16)  # only this visitor's page is told it
        self.applied = 0  # the number of the canvas's latest edit
        self.sidebar_edits = 0
        self._lock, self._sidebar_waits = threading.Lock(), False
        _visits[self.token] = self

    @staticmethod
    def find(token: str) -> "Visit | None":
        return _visits.get(token)

    def set(self, name: str, value: object) -> None:
        """An edit from the sidebar. It cuts a long frame short rather than wait for it."""
        self._sidebar_waits = True
        with self._lock:
            self._sidebar_waits = False
            self.workspace.set(name, value)
            self.sidebar_edits += 1

    def answer(self, edits: Iterable[Edit], report: Report) -> dict[str, Any]:
        """Make the next frame. Edits may come twice after a lost connection, but count once."""

        def report_or_yield(task: str, done: float) -> None:
            if self._sidebar_waits:
                raise Interrupted
            report(task, done)

        with self._lock:
            for edit in edits:
                if edit["id"] > self.applied:
                    self.applied = edit["id"]
                    self.workspace.apply(edit)
            return self._frames.make(self.workspace, report_or_yield)
