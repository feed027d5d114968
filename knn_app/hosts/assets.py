"""The files that a browser needs, from this package and its dependencies, so all works offline."""

import base64
import hashlib
import json
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from knn_app.figures.thumbnails import thumbnail
from knn_app.session.edits import KINDS
from knn_app.settings import DATA, LANGUAGES, OWN_FILE
from knn_app.text import catalogue

_FONT = "fontpkg_source_sans_3/files/SourceSans3[wght].ttf"


@cache
def assets() -> dict[str, bytes]:
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    own = (files("knn_app") / "web").iterdir()
    font = Path(str(distribution("fontpkg-source-sans-3").locate_file(_FONT)))
    return {file.name: file.read_bytes() for file in [plotly, *own]} | {
        "sans.ttf": font.read_bytes(),
        "thumbnails.css": _thumbnails().encode(),
        "engine.json": json.dumps(_about_the_engine()).encode(),
    }


@cache
def folder() -> str:
    """Where a page finds the assets. It changes with their content, so they are cached for good."""
    content = b"".join(body for _, body in sorted(assets().items()))
    return f"knn-assets/{hashlib.sha256(content).hexdigest()[:12]}/"


def _about_the_engine() -> dict[str, object]:
    """The kinds of edit, and the words that the page needs while the engine cannot be reached."""
    kinds = {op: kind._asdict() | {"type": kind.type.__name__} for op, kind in KINDS.items()}
    words = {
        lang: {
            key.removeprefix("status."): text
            for key, text in catalogue(lang).entries.items()
            if key.startswith("status.")
        }
        for lang in LANGUAGES
    }
    return {"kinds": kinds, "words": words}


def _thumbnails() -> str:
    return "\n".join(
        f".knn-data-{data} {{ background-image: "
        f"url(data:image/svg+xml;base64,{base64.b64encode(thumbnail(data).encode()).decode()}) }}"
        for data in (*DATA, OWN_FILE)
    )
