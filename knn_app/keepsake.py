"""The copy of a scene that a browser tab keeps: its link, and any edited points as text."""

import base64
from urllib.parse import parse_qsl

import numpy as np

from knn_app.datasets import Points
from knn_app.links import read_link
from knn_app.scene import Scene
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE
from knn_core.checks import as_numbers, check_between

UNEDITED = "-"
_RECORD = np.dtype([("spot", "<f8", 2), ("label", "u1")])


def pack_points(points: Points) -> str:
    records = np.empty(len(points), _RECORD)
    records["spot"], records["label"] = points.X, points.y
    return base64.b64encode(records.tobytes()).decode()


def unpack_scene(link: str, points: str, lang: str) -> Scene:
    scene, _ = read_link(dict(parse_qsl(link)), lang)
    if points == UNEDITED:
        return scene
    records = np.frombuffer(base64.b64decode(points, validate=True), _RECORD)
    check_between("label", int(records["label"].max(initial=0)), 0, MAX_CLASSES - 1)
    X = as_numbers("points", records["spot"]).clip(-MAX_COORDINATE, MAX_COORDINATE)
    return scene.with_points(Points(X, records["label"].astype(np.intp)))
