"""The files that a browser needs, from this package and its dependencies, so all works offline."""

import base64
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from knn_app.figures.thumbnails import thumbnail
from knn_app.session.edits import KINDS
from knn_app.settings import DATA, LANGUAGES, OWN_FILE
from knn_app.text import catalogue
from knn_core.data.functions import FUNCTIONS

FOLDERS = "knn-assets"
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
    return folder_for(assets())


def folder_for(contents: Mapping[str, bytes]) -> str:
    """Where a page finds these files. It changes with them, so they are cached for good."""
    content = b"".join(body for _, body in sorted(contents.items()))
    return f"{FOLDERS}/{hashlib.sha256(content).hexdigest()[:12]}/"


def _about_the_engine() -> dict[str, object]:
    """The kinds of edit, and the words that the page needs while the engine cannot be reached."""
    kinds = {op: kind._asdict() | {"type": kind.type.__name__} for op, kind in KINDS.items()}
    return {"kinds": kinds, "words": words_under("status")}


def words_under(section: str) -> dict[str, dict[str, str]]:
    """One section of the text, by language and then by name."""
    return {
        lang: {
            key.removeprefix(f"{section}."): text
            for key, text in catalogue(lang).entries.items()
            if key.startswith(f"{section}.")
        }
        for lang in LANGUAGES
    }


def _thumbnails() -> str:
    return "\n".join(
        f".knn-data-{data} {{ background-image: "
        f"url(data:image/svg+xml;base64,{base64.b64encode(thumbnail(data).encode()).decode()}) }}"
        for data in (*DATA, *FUNCTIONS, OWN_FILE)
    )
