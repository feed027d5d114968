"""What the app adds to Streamlit's server: its own static files, and a check on websockets."""

import hashlib
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PACKAGE = Path(__file__).parent
PAGE = PACKAGE / "page.py"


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


@cache
def _assets() -> dict[str, bytes]:
    """The canvas's files, and plotly.js from the installed package, so that all works offline."""
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    return {file.name: file.read_bytes() for file in [plotly, *PACKAGE.glob("canvas/static/*")]}


@cache
def assets_folder() -> str:
    """Where a page finds the assets. It changes with their content, so they are cached for good."""
    content = b"".join(body for _, body in sorted(_assets().items()))
    return f"knn-assets/{hashlib.sha256(content).hexdigest()[:12]}/"


async def _send_asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _assets():
        return Response(status_code=404)
    return Response(
        _assets()[name],
        media_type="text/css" if name.endswith(".css") else "text/javascript",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )


def routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [Route(f"{base}/{assets_folder()}{{name}}", _send_asset)]


class RefuseForeignOrigins:
    """Refuses a websocket opened by another site's page.

    Streamlit would refuse it too, but only after asking a public service for this machine's
    address, and this app contacts no other host.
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
