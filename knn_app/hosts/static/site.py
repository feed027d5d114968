"""Writing the site's folder.

index.html          the poster, and what starts the lab
service-worker.js   keeps the site for use offline
NOTICES.txt         other people's licences
knn-assets/HASH/    everything else, under a name that changes with it
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from knn_app.figures.colours import INK, NAVY, PAPER
from knn_app.figures.thumbnails import thumbnail
from knn_app.hosts.assets import FOLDERS, assets, folder_for, words_under
from knn_app.hosts.static.credits import notices
from knn_app.hosts.static.library import python_files
from knn_app.hosts.static.pins import PYODIDE, WHEELS, fetched
from knn_app.hosts.static.poster import poster
from knn_app.hosts.static.programs import BuildError, node
from knn_app.lessons.reading import BUILT_IN

MARK = ".knn-lab-site"
_MARK_TEXT = b"`knn-lab build` made this folder, and may replace its own files in it.\n"


def build(
    folder: Path, lessons: Path = BUILT_IN, tell: Callable[[str], object] = lambda news: None
) -> None:
    """Raises BuildError. Nothing in the folder changes until the whole site has been made."""
    try:
        _check_is_ours(folder)
        node()
        for pin in (PYODIDE, *WHEELS):
            fetched(pin, tell)
        tell("Compiling the lab for the browser")
        with tempfile.TemporaryDirectory() as scratch:
            first, later = python_files(Path(scratch), lessons)
        write(folder, site_files(first, later))
    except OSError as error:
        raise BuildError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


def _check_is_ours(folder: Path) -> None:
    if not folder.exists() or (folder / MARK).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise BuildError(
            f"{folder} already exists, and knn-lab build did not make it, so it is left as it is. "
            "Name a new or empty folder."
        )


def site_files(first: Mapping[str, bytes], later: Mapping[str, bytes]) -> dict[str, bytes]:
    """By path. The page comes after what it refers to, as the folder may be served meanwhile."""
    sizes = {name: len(content) for name, content in first.items() if not name.endswith(".js")}
    listing = json.dumps({"first": sizes, "later": sorted(later)}).encode()
    versioned = {**assets(), **first, **later, "python.json": listing}
    # The page is a part of the version, so that a change in it alone also reaches offline copies.
    folder = folder_for(versioned | {"index.html": _page("")})
    files = {folder + name: content for name, content in versioned.items()}
    about = json.dumps({"folder": folder, "files": sorted(files)})
    return files | {
        "NOTICES.txt": notices().encode("utf-8-sig"),
        "index.html": _page(folder),
        "service-worker.js": f"const BUILD = {about};\n".encode() + assets()["offline.js"],
    }


def _page(folder: str) -> bytes:
    loader = PackageLoader("knn_app.hosts.static", ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("index.html").render(
        folder=folder,
        icon=thumbnail("four-points"),
        colours={"ink": INK, "paper": PAPER, "accent": NAVY},
        posters={"light": poster(dark=False), "dark": poster(dark=True)},
        words=words_under("starting"),
        script=assets()["starting.js"].decode(),
    )
    return page.encode()


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier build's files, and leaves any that were added, such as CNAME."""
    for name, content in {MARK: _MARK_TEXT, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    current = {(folder / name).parent for name in files}
    for earlier in set((folder / FOLDERS).glob("[0-9a-f]" * 12)) - current:
        shutil.rmtree(earlier)
