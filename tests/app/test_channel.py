"""The canvas's websocket, and how visitors share the processor."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import uvicorn
from driver import free_port
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from knn_app.hosts.streamlit import channel
from knn_app.hosts.streamlit.scheduler import Scheduler
from knn_app.hosts.streamlit.visit import Visit
from knn_app.pages.frame_maker import FrameMaker
from knn_app.session.workspace import Workspace


@pytest.fixture(scope="module")
def address():
    port, app = free_port(), Starlette(routes=[WebSocketRoute("/", channel.serve)])
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_level="error"))
    threading.Thread(target=server.run, daemon=True).start()
    while not server.started:
        time.sleep(0.01)
    yield f"ws://127.0.0.1:{port}/"
    server.should_exit = True


@contextmanager
def talking(address, token):
    def ask(*edits):
        socket.send(json.dumps({"visit": token, "edits": edits}))
        while "task" in (answer := json.loads(socket.recv(timeout=60))):
            pass
        return answer

    with connect(address, proxy=None) as socket:
        yield ask


def blank_visit(frames=FrameMaker):
    return Visit(Workspace({"data": "blank"}), frames())


def click(number):
    return {"id": number, "op": "add", "path": [(number, 0)], "reach": 0, "label": 0}


def test_edits_that_come_again_on_a_new_connection_count_once(address):
    visit = blank_visit()
    for numbers in ([1], [1, 2], [1], [2, 3]):
        with talking(address, visit.token) as ask:
            frame = ask(*map(click, numbers))
    assert frame["applied"] == frame["parts"]["about"]["points"] == 3


def test_a_connection_gets_every_part_once_and_then_only_changes(address):
    visit = blank_visit()
    with talking(address, visit.token) as ask:
        first = ask()["parts"]
        assert ask()["parts"] == {}
        assert "html" in ask(click(1))["parts"].keys() < first.keys()
    with talking(address, visit.token) as ask:
        assert ask()["parts"].keys() == first.keys()


def test_a_visit_is_forgotten_with_its_session_and_then_gives_nothing(address):
    token = blank_visit().token
    with talking(address, token) as ask, pytest.raises(ConnectionClosed, match="4404"):
        ask()


def test_a_frame_that_fails_loses_no_edit_and_can_be_undone(address):
    class FailsOnTwoPoints(FrameMaker):
        def make(self, workspace, report):
            assert len(workspace.scene.points) != 2
            return super().make(workspace, report)

    visit = blank_visit(FailsOnTwoPoints)
    with talking(address, visit.token) as ask:
        assert ask(click(1), click(2)) == {"applied": 2, "failed": True}
        assert ask({"id": 3, "op": "undo"})["parts"]["about"]["points"] == 1


class Endless(FrameMaker):
    """Works for as long as k is 1."""

    def __init__(self):
        super().__init__()
        self.started = threading.Event()

    def make(self, workspace, report):
        while workspace.scene.settings.k == 1:
            self.started.set()
            report("counting", 0.5)
            time.sleep(0.01)
        return super().make(workspace, report)


def test_long_work_reports_progress_and_stops_when_the_browser_hangs_up(address):
    visit = blank_visit(Endless)
    with connect(address, proxy=None) as socket:
        socket.send(json.dumps({"visit": visit.token, "edits": []}))
        while (news := json.loads(socket.recv(timeout=60)))["task"] == "Working…":
            pass
        assert (news["task"], news["done"]) == ("counting", 0.5)
    with talking(address, visit.token) as ask:
        assert ask({"id": 1, "op": "set", "name": "k", "value": 2})["parts"]["about"]["k"] == 2


def test_the_sidebar_cuts_long_work_short(address):
    frames = Endless()
    visit = blank_visit(lambda: frames)
    threading.Thread(target=lambda: frames.started.wait() and visit.set("k", 3)).start()
    with talking(address, visit.token) as ask:
        assert ask()["parts"]["about"]["k"] == 3


def test_any_number_of_long_frames_leave_room_for_a_quick_one():
    turns, finish, in_lanes = Scheduler(seconds=0.01, lanes=2), threading.Event(), set()

    def long(checkpoint):
        time.sleep(0.02)
        checkpoint()
        in_lanes.add(threading.get_ident())
        return finish.wait(60)

    async def lesson():
        waiting = asyncio.gather(*(turns.take(long) for _ in range(12)))
        await asyncio.sleep(0)
        running = await asyncio.wait_for(turns.take(lambda checkpoint: len(in_lanes)), 30)
        finish.set()
        return running, await waiting

    with ThreadPoolExecutor() as other_thread:  # Playwright may have a loop running in this one
        running, results = other_thread.submit(asyncio.run, lesson()).result()
    assert (running <= 2, results) == (True, [True] * 12)
