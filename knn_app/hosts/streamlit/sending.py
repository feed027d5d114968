"""Files that never change, each compressed once.

Streamlit would compress ours anew for every request, and sends its own scripts as they are.
"""

import gzip
import mimetypes
import threading
from collections.abc import Callable, Container
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response

from knn_app.hosts.assets import assets

_TYPES = mimetypes.MimeTypes()  # Python's own table: Windows' may call JavaScript plain text
_SCRIPTS = {file.name: file for file in (files("streamlit") / "static/static/js").iterdir()}
_one_at_a_time = threading.Lock()  # a whole class asks in the same second


def send_asset(request: Request) -> Response:
    return _send(request, assets(), _asset)


def send_streamlit_script(request: Request) -> Response:
    return _send(request, _SCRIPTS, _script)


def _asset(name: str) -> bytes:
    return assets()[name]


def _script(name: str) -> bytes:
    return _SCRIPTS[name].read_bytes()


def _send(request: Request, names: Container[str], read: Callable[[str], bytes]) -> Response:
    if (name := request.path_params["name"]) not in names:
        return Response(status_code=404)
    kind = _TYPES.guess_type(name)[0] or "application/octet-stream"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(read(name), 200, headers, kind)
    with _one_at_a_time:
        return Response(_compressed(read, name), 200, headers | {"Content-Encoding": "gzip"}, kind)


@cache
def _compressed(read: Callable[[str], bytes], name: str) -> bytes:
    return gzip.compress(read(name), compresslevel=6)
