"""Files that never change, each compressed once.

Streamlit would compress ours anew for every request, and sends its own scripts as they are.
"""

import gzip
import mimetypes
import threading
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from knn_app.hosts.assets import assets

_TYPES = mimetypes.MimeTypes()  # Python's own table: Windows' may call JavaScript plain text
_SCRIPTS = {file.name: file for file in (files("streamlit") / "static/static/js").iterdir()}
_one_at_a_time = threading.Lock()  # a whole class asks in the same second


def send_asset(request: Request) -> Response:
    name = request.path_params["name"]
    return _send(request, _asset, name) if name in assets() else Response(status_code=404)


class CompressedScripts:
    """Streamlit's own. They cannot have a route, as it takes none under /static."""

    def __init__(self, app: ASGIApp, root: str) -> None:
        self.app, self._folder = app, f"{root}/static/js/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = scope.get("path", "").removeprefix(self._folder)
        if scope.get("method") == "GET" and name in _SCRIPTS:
            answer = await run_in_threadpool(_send, Request(scope), _script, name)
            await answer(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _asset(name: str) -> bytes:
    return assets()[name]


def _script(name: str) -> bytes:
    return _SCRIPTS[name].read_bytes()


def _send(request: Request, read: Callable[[str], bytes], name: str) -> Response:
    kind = _TYPES.guess_type(name)[0] or "application/octet-stream"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(read(name), 200, headers, kind)
    with _one_at_a_time:
        return Response(_compressed(read, name), 200, headers | {"Content-Encoding": "gzip"}, kind)


@cache
def _compressed(read: Callable[[str], bytes], name: str) -> bytes:
    return gzip.compress(read(name), compresslevel=6)
