"""The canvas's websocket: numbered edits come in, and frames go out. See `static/channel.js`.

A Streamlit rerun, and the redraw of its page, would cost more than most frames do.

    browser   {visit, edits}
    server    {task, done, inSidebar}   any number of times, while long work goes on
              {applied, parts}          a frame, with the number of the last edit in it
              {applied, failed}         instead, if it could not be made
"""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from knn_app.hosts.streamlit.scheduler import Checkpoint, Scheduler
from knn_app.hosts.streamlit.visit import Interrupted, Visit
from knn_app.scene.pen import Edit
from knn_app.text import catalogue

PATH = "knn-channel"
_UNKNOWN_VISIT = 4404  # as after a restart: the page then asks Streamlit for a new one
_QUIET_SECONDS = 0.5  # work that is done sooner shows no progress
_BEAT_SECONDS = 0.2

_turns = Scheduler()


async def serve(socket: WebSocket) -> None:
    """Answer each message with one frame, which holds only the parts that have changed."""
    await socket.accept()
    sent: dict[str, Any] = {}
    with suppress(WebSocketDisconnect):
        while True:
            message = await socket.receive_json()
            if not (visit := Visit.find(message["visit"])):
                return await socket.close(_UNKNOWN_VISIT)
            try:
                parts = await _Job(visit, message["edits"]).finish(socket)
            except WebSocketDisconnect:
                raise
            except Exception:  # the connection stays, so that the visitor can undo or go elsewhere
                logging.getLogger(__name__).exception("A frame could not be made.")
                await socket.send_json({"applied": visit.applied, "failed": True})
                continue
            await socket.send_json({"applied": visit.applied, "parts": _changed(parts, sent)})
            sent = parts


def _changed(parts: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    return {
        name: part
        for name, part in parts.items()
        if part is not before.get(name) and part != before.get(name)
    }


class _Abandoned(Exception):
    """The browser has hung up."""


class _Job:
    """One frame in the making."""

    def __init__(self, visit: Visit, edits: list[Edit]) -> None:
        self._visit, self._edits, self._wanted = visit, edits, True
        say = catalogue(visit.workspace.scene.settings.lang)
        self._progress: dict[str, object] = {"task": say("tool.working")}

    async def finish(self, socket: WebSocket) -> dict[str, Any]:
        """Tells the browser of its progress, and stops the work if the browser has gone."""
        making, patience = asyncio.create_task(self._make()), _QUIET_SECONDS
        try:
            while not (await asyncio.wait([making], timeout=patience))[0]:
                settings = self._visit.workspace.scene.settings
                await socket.send_json(self._progress | {"inSidebar": settings.in_sidebar})
                patience = _BEAT_SECONDS
            return making.result()
        finally:
            self._wanted = False
            making.cancel()

    async def _make(self) -> dict[str, Any]:
        while True:
            with suppress(Interrupted):  # by the sidebar, whose edit the next try will show
                return await _turns.take(self._work)

    def _work(self, checkpoint: Checkpoint) -> dict[str, Any]:
        def report(task: str, done: float) -> None:
            if not self._wanted:
                raise _Abandoned
            checkpoint()
            self._progress = {"task": task, "done": done}

        if not self._wanted:
            raise _Abandoned
        return self._visit.answer(self._edits, report)
