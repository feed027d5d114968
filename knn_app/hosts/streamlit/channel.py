"""The lab's own websocket, whose other end is `web/websocket.js`.

A Streamlit rerun, and the redraw of its page, would cost more than most frames do. To each of the
engine's messages it answers with:

    {task, done}        any number of times, while long work goes on
    {coming}            the length of a large reply, which a slow line takes a while to bring
    the engine's reply, or {applied, failed} if no frame could be made
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.websockets import WebSocket, WebSocketDisconnect

from knn_app import scheduling
from knn_app.engine import Abandoned, Message, Parts, Visit, read_message
from knn_app.hosts.streamlit import memory
from knn_app.hosts.streamlit.scheduler import Scheduler, Share
from knn_app.memo import KEPT_SECONDS
from knn_app.session.edits import Malformed

PATH = "knn-channel"
MALFORMED, UNKNOWN_VISIT = 4400, 4404  # close codes; after the second, the tab starts a new visit
_PAGE_CLOSED = 1001
_KEPT_SECONDS = 600  # a closed laptop finds all its undo history again for this long
_QUIET_SECONDS = 0.5  # work that is done sooner shows no progress
_BEAT_SECONDS = 0.2
_DRAG_RATE = 5  # a drag takes all the frames that it can get, so its time counts for more
_LARGE_REPLY = 50_000

_log = logging.getLogger(__name__)


@dataclass
class _Seat:
    """A visit, as this server holds it."""

    visit: Visit
    share: Share = field(default_factory=Share)
    socket: WebSocket | None = None  # the latest
    expiry: asyncio.TimerHandle | None = None


class Channel:
    def __init__(self, new_visit: Callable[[], Visit]) -> None:
        self._new_visit, self._scheduler = new_visit, Scheduler()
        self._seats: dict[str, _Seat] = {}

    async def serve(self, socket: WebSocket) -> None:
        """Answer each message with one frame, which holds only the parts that have changed."""
        await socket.accept()
        name, sent, seconds = "", Parts(), _KEPT_SECONDS
        try:
            while True:
                message = read_message(await _next_text(socket))
                if name not in ("", message.visit):
                    raise Malformed("a connection serves one visit")
                if not (seat := self._seat(message, socket)):
                    return await socket.close(UNKNOWN_VISIT)
                name = message.visit
                sent = await self._answer(seat, message, socket, sent)
                del message  # it may hold a file, and the next may be long in coming
        except Malformed as error:
            with suppress(WebSocketDisconnect):
                await socket.close(MALFORMED, ascii(str(error))[1:-1][:120])
        except WebSocketDisconnect as ending:
            seconds = 0 if ending.code == _PAGE_CLOSED else seconds
        finally:
            if (seat := self._seats.get(name)) and seat.socket is socket:
                seat.expiry = asyncio.get_running_loop().call_later(seconds, self._seats.pop, name)
            asyncio.get_running_loop().call_later(KEPT_SECONDS + 1, memory.tidy)

    def _seat(self, message: Message, socket: WebSocket) -> _Seat | None:
        if message.visit not in self._seats and message.opens_a_visit:
            self._seats[message.visit] = _Seat(self._new_visit())
        if seat := self._seats.get(message.visit):
            if seat.expiry:
                seat.expiry.cancel()
            seat.socket = socket
        return seat

    async def _answer(self, seat: _Seat, message: Message, socket: WebSocket, sent: Parts) -> Parts:
        """Returns the parts that the browser has afterwards."""
        try:
            parts = await _Job(seat, message).finish(self._scheduler, socket)
            reply = seat.visit.reply(parts, sent)
        except WebSocketDisconnect:
            raise
        except Exception:  # the connection stays, so that the visitor can undo or go elsewhere
            _log.exception("A frame could not be made.")
            parts, reply = sent, seat.visit.failure()
        if len(reply) > _LARGE_REPLY:
            await socket.send_json({"coming": len(reply)})
        await socket.send_text(reply)
        return parts


async def _next_text(socket: WebSocket) -> str:
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(event["code"])
    return str(event.get("text") or "")


class _Job:
    """One frame in the making."""

    def __init__(self, seat: _Seat, message: Message) -> None:
        self._seat, self._edits, self._wanted = seat, message.edits, True
        self._progress: dict[str, object] = {"task": ""}

    async def finish(self, scheduler: Scheduler, socket: WebSocket) -> Parts:
        """Tells the browser of its progress, and stops the work if the browser has gone."""
        drags = any(getattr(edit, "live", False) for edit in self._edits.values())
        self._seat.share.rate = _DRAG_RATE if drags else 1
        making = asyncio.create_task(scheduler.take(self._work, self._seat.share))
        patience = _QUIET_SECONDS
        try:
            while not (await asyncio.wait([making], timeout=patience))[0]:
                await socket.send_json(self._progress)
                patience = _BEAT_SECONDS
            return making.result()
        finally:
            self._wanted = False
            making.cancel()

    def _work(self) -> Parts:
        self._report("", 0)
        return self._seat.visit.answer(self._edits, self._report)

    def _report(self, task: str, done: float) -> None:
        if not self._wanted:
            raise Abandoned
        self._progress = {"task": task, "done": done} if task else self._progress
        scheduling.give_way()
