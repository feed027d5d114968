"""What the lab adds to Streamlit's server: its routes, and its settings."""

import gc
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from knn_app.engine import Visit
from knn_app.hosts.assets import folder
from knn_app.hosts.streamlit import addresses, channel, memory, origins, sending
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.reading import BUILT_IN, read_lessons
from knn_app.pages.sharing import Address

_PACKAGE = Path(__file__).parents[2]

served_lessons: dict[str, Lesson] = {}  # empty unless this process serves the lab's routes


def hosting(lessons: str | Path = BUILT_IN, public_url: str | None = None) -> dict[str, Any]:
    """The arguments that `st.App` needs to serve the lab."""
    memory.arrange()
    threadpool_limits(1)  # the products are small, and idle BLAS threads spin
    sys.setswitchinterval(0.001)  # messages come and go while a frame is being made

    def find_addresses(base: str) -> list[Address]:
        host, port = st.get_option("server.address") or "::", st.get_option("server.port")
        return addresses.candidates(base, host, port, public_url)

    taught = read_lessons(Path(lessons))
    served_lessons.update(taught)
    gc.freeze()  # what has been loaded stays, so no collection need hold up a class to look at it
    socket = channel.Channel(lambda: Visit(taught, find_addresses))
    root = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return {
        "routes": [
            Route(f"{root}/{folder()}{{name}}", sending.send_asset),
            WebSocketRoute(f"{root}/{channel.PATH}", socket.serve),
        ],
        "middleware": [
            Middleware(origins.CheckOrigin),
            Middleware(_WithoutErrorDialogs),
            Middleware(sending.CompressedScripts, root),
        ],
    }


class _WithoutErrorDialogs:
    """Streamlit's dialog about a lost server would cover the lab, which still takes edits.

    Its page reads the switch from this route, which is Streamlit's own and has no option for it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config"):
            parents = list(st.get_option("client.allowedOrigins"))
            settings = {"allowedOrigins": parents, "metricsUrl": "", "blockErrorDialogs": True}
            answer = JSONResponse(settings, headers={"Cache-Control": "no-cache"})
            await answer(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def streamlit_options() -> dict[str, object]:
    """`.streamlit/config.toml` by dotted name. It is in the package, or beside it in a checkout."""
    home = _PACKAGE if (_PACKAGE / ".streamlit").exists() else _PACKAGE.parent
    sections = tomllib.loads((home / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    return dict(_flattened(sections))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
