"""What the app adds to Streamlit's server: the canvas's routes, and a check on websockets."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from knn_app.hosts.streamlit import assets, channel

PACKAGE = Path(__file__).parents[2]
PAGE = Path(__file__).with_name("page.py")


def streamlit_options() -> dict[str, object]:
    """`.streamlit/config.toml` by dotted name. It is in the package, or beside it in a checkout."""
    folder = PACKAGE if (PACKAGE / ".streamlit").exists() else PACKAGE.parent
    sections = tomllib.loads((folder / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    return dict(_flattened(sections))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{assets.folder()}{{name}}", assets.send),
        WebSocketRoute(f"{base}/{channel.PATH}", channel.serve),
    ]


class RefuseForeignOrigins:
    """Refuses a websocket opened by another site's page.

    Streamlit would refuse it for its own socket, but only after asking a public service for this
    machine's address, and this app contacts no other host.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "websocket" and _is_foreign(Headers(scope=scope))
        await (WebSocketClose(code=1008) if refused else self.app)(scope, receive, send)


def _is_foreign(headers: Headers) -> bool:
    origin = headers.get("origin")
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return False
    return urlsplit(origin).netloc != headers.get("host")


def middleware() -> list[Middleware]:
    return [Middleware(RefuseForeignOrigins)]
