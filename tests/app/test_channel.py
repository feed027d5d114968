"""The lab's websocket, and how visitors share the processor."""

import json
import secrets
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from driver import free_port
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from knn_app.engine import Visit
from knn_app.hosts.streamlit.channel import Channel
from knn_app.pages.frame_maker import FrameMaker
from knn_app.scene.pen import Pen

OPENING = [
    {"id": 1, "op": "resume", "locale": "en"},
    {"id": 2, "op": "follow", "link": "data=blank"},
]


class Awkward(FrameMaker):
    """Fails on seven points, and works for as long as k is 99."""

    def make(self, workspace, report, may_be_early):
        assert len(workspace.scene.points) != 7
        while workspace.scene.settings.k == 99:
            report("counting", 0.5)
            time.sleep(0.01)
        return super().make(workspace, report, may_be_early)


def awkward_visit():
    visit = Visit()
    visit.frames = Awkward()
    return visit


@pytest.fixture(scope="module")
def address():
    port, routes = free_port(), [WebSocketRoute("/", Channel(awkward_visit).serve)]
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes), port=port, log_config=None))
    threading.Thread(target=server.run, daemon=True).start()
    while not server.started:
        time.sleep(0.01)
    yield f"ws://127.0.0.1:{port}/"
    server.should_exit = True


@pytest.fixture
def talking(address):
    """Connections that all belong to one visit."""
    visit = secrets.token_hex(16)

    @contextmanager
    def connection(code=4000):
        def ask(*edits, until="applied"):
            socket.send(json.dumps({"visit": visit, "edits": edits}))
            while until not in (answer := json.loads(socket.recv(timeout=60))):
                pass
            return answer

        with connect(address, proxy=None, max_size=None) as socket:
            yield ask
            socket.close(code)

    return connection


def click(number):
    return {"id": number, "op": "add", "path": [(number, 0)], "reach": 0, "label": 0}


def test_edits_that_come_again_on_a_new_connection_count_once(talking):
    for numbers in ([3], [3, 4], [3], [4, 5]):
        with talking() as ask:
            frame = ask(*OPENING, *map(click, numbers))
    assert (frame["applied"], frame["parts"]["about"]["points"]) == (5, 3)


def test_a_connection_gets_every_part_once_and_then_only_changes(talking):
    with talking() as ask:
        first = ask(*OPENING, click(3))["parts"]
        assert ask()["parts"] == {}
        assert (
            "html"
            in ask({"id": 4, "op": "set", "name": "k", "value": 2})["parts"].keys()
            < first.keys()
        )
    with talking() as ask:
        assert ask()["parts"].keys() == first.keys()
        [points] = [name for name in ask(click(5))["parts"] if name.startswith("snapshot.")]
        assert points not in ask({"id": 6, "op": "undo"})["gone"]  # it can be redone
        assert points in ask(click(7))["gone"]


def test_a_visit_that_the_server_does_not_know_is_told_so(talking):
    with talking() as ask, pytest.raises(ConnectionClosed, match="4404"):
        ask(click(1))


def test_a_closed_page_is_forgotten_at_once(talking):
    with talking(code=1001) as ask:
        ask(*OPENING)
    time.sleep(0.5)
    with talking() as ask, pytest.raises(ConnectionClosed, match="4404"):
        ask()


def test_a_frame_that_fails_loses_no_edit_and_can_be_undone(talking):
    with talking() as ask:
        assert ask(*OPENING, *map(click, range(3, 10))) == {"applied": 9, "failed": True}
        assert ask({"id": 10, "op": "undo"})["parts"]["about"]["points"] == 6


@pytest.mark.parametrize("bug", [TypeError, KeyError, ValueError])
def test_a_bug_in_an_edit_is_logged_and_not_blamed_on_the_visitor(
    talking, monkeypatch, caplog, bug
):
    def use(*arguments):
        raise bug("a real bug")

    monkeypatch.setattr(Pen, "use", use)
    with talking() as ask:
        assert ask(*OPENING, click(3)) == {"applied": 3, "failed": True}
        assert "could not be read" not in ask()["parts"]["notices"]
    assert caplog.records[-1].exc_info[0] is bug


@pytest.mark.parametrize(
    "message",
    [
        "",
        b"\xff",
        "[]",
        "[" * 100_000,
        '{"visit": "short", "edits": []}',
        '{"visit": "%s", "edits": 3}',
        '{"visit": "%s", "edits": [{"op": "undo"}]}',
        '{"visit": "%s", "edits": [{"id": "1", "op": "undo"}]}',
        '{"visit": "%s", "edits": [{"id": 1, "op": "\\ud800甲"}]}',
        '{"visit": "%s", "edits": [{"id": 1, "op": "resume", "locale": "en", "snapshot": []}]}',
    ],
    ids=lambda message: ascii(message[-30:]),
)
def test_a_malformed_message_gets_a_close_code_and_no_traceback(address, caplog, message):
    with connect(address, proxy=None) as socket, pytest.raises(ConnectionClosed, match="4400"):
        socket.send(message.replace("%s", "v" * 32) if isinstance(message, str) else message)
        socket.recv(timeout=60)
    assert [record for record in caplog.records if record.exc_info] == []


def test_long_work_reports_progress_and_stops_when_the_browser_hangs_up(talking):
    with talking() as ask:
        endless = {"id": 3, "op": "set", "name": "k", "value": 99}
        assert ask(*OPENING, endless, until="done") == {"task": "counting", "done": 0.5}
    with talking() as ask:
        assert ask({"id": 4, "op": "set", "name": "k", "value": 2})["parts"]["about"]["k"] == 2


def test_a_large_reply_is_announced_so_that_a_slow_line_is_not_taken_for_a_dead_one(talking):
    with talking() as ask:
        ask(*OPENING, {"id": 3, "op": "follow", "link": "n=20000"})
        assert ask({"id": 4, "op": "download", "kind": "points"}, until="coming")["coming"] > 10**6


def test_long_work_comes_second_to_a_first_picture(talking):
    size = {"op": "screen", "width": 300, "height": 300, "density": 1}
    panels = [f"variance-{name}" for name in ("small", "chosen", "large")]
    screens = [size | {"id": number, "figure": name} for number, name in enumerate(panels, start=4)]
    with talking() as ask:
        first = ask(*OPENING, {"id": 3, "op": "follow", "link": "page=variance"}, *screens)["parts"]
        rest = ask()["parts"]
        assert (
            ask({"id": 7, "op": "set", "name": "k", "value": 9})["parts"]["about"]["early"] is False
        )
    assert (first["about"]["early"], rest["about"]["early"]) == (True, False)
    assert ["of new points" in parts["html"] for parts in (first, rest)] == [False, True]
    for name in panels:
        assert [len(parts[f"{name}.images"]) for parts in (first, rest)] == [1, 1]
