"""The canvas's files, and plotly.js from the installed package, so that all works offline."""

import hashlib
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response


@cache
def _assets() -> dict[str, bytes]:
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    own = (files("knn_app") / "web").iterdir()
    return {file.name: file.read_bytes() for file in [plotly, *own]}


@cache
def folder() -> str:
    """Where a page finds the assets. It changes with their content, so they are cached for good."""
    content = b"".join(body for _, body in sorted(_assets().items()))
    return f"knn-assets/{hashlib.sha256(content).hexdigest()[:12]}/"


async def send(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _assets():
        return Response(status_code=404)
    return Response(
        _assets()[name],
        media_type="text/css" if name.endswith(".css") else "text/javascript",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )
