"""A scene as a file: what its link says, as JSON, with no limit on length."""

import json

from knn_app.files.rows import MAX_BYTES
from knn_app.problems import Problem
from knn_app.scene import drawings
from knn_app.scene.links import Fault, Ignored, link_parts, read_link
from knn_app.scene.scene import Scene

_FORMAT = "knn-lab scene"
_VERSION = 2  # it adds more features and regression, so a file with neither still says 1


def looks_like_a_scene(content: bytes) -> bool:
    return content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def write_scene(scene: Scene) -> bytes:
    settings = link_parts(scene.with_setting("present", 0), scene.settings.lang)
    del settings["v"]
    saved = {
        "format": _FORMAT,
        "version": _VERSION if scene.probe or scene.settings.regressing else 1,
        "settings": settings,
    }
    if drawing := drawings.describe(scene):
        saved["points"] = drawing
    content = json.dumps(saved, ensure_ascii=False).encode()
    if len(content) > MAX_BYTES:
        raise Problem("scene_too_large", limit=MAX_BYTES // 2**20)
    return content


def read_scene(content: bytes, lang: str) -> tuple[Scene, list[Fault]]:
    """Raises Problem unless all of its points can be read."""
    try:
        saved = json.loads(content)
        if saved.get("format") != _FORMAT:
            raise Problem("not_a_scene")
        if saved["version"] not in range(1, _VERSION + 1):
            raise Problem("version", version=str(saved["version"]))
        settings = {name: str(value) for name, value in saved["settings"].items()}
    except Problem:
        raise
    except ValueError, KeyError, AttributeError, RecursionError:
        raise Problem("damaged_scene") from None
    scene, faults = read_link(settings | {"private": "1"}, lang, saved.get("points"))
    for fault in faults:
        if not isinstance(fault, Ignored):
            raise fault
    return scene, faults
