"""The points that a scene's settings do not give, as JSON for a file and as text for a link.

See "Formats" in docs/files.md. What has been released must always be read.
"""

import base64
import json
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from knn_app.problems import Problem
from knn_app.scene.datasets import NO_POINTS, Dataset, Points
from knn_app.scene.scene import Scene
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS, OWN_FILE

Drawing = dict[str, Any]

_MAX_UNPACKED = 3 * 2**20  # 20,000 points need about 1 MB


def describe(dataset: Dataset, points: Points, data: str) -> Drawing | None:
    """None if the settings already say it all."""
    if data == OWN_FILE:
        names = {"classes": dataset.named_classes, "axes": dataset.axes, "stretch": dataset.stretch}
        return names | {"rows": _rows(points, NO_POINTS)}
    return None if points is dataset.points else {"rows": _rows(points, dataset.points)}


def redraw(scene: Scene, drawing: Any, private: bool) -> Scene:
    """The scene of some settings, with a drawing's points in it."""
    try:
        points = _points(drawing["rows"], scene.dataset.points)
        if scene.settings.data != OWN_FILE:
            return scene.with_points(points)
        classes, (x, y) = tuple(drawing["classes"]), drawing["axes"]
        wide, high = map(float, drawing["stretch"])
        "".join([*classes, x, y]).encode()  # all are text
        sensible = 1e-100 <= min(wide, high) <= max(wide, high) <= MAX_COORDINATE
        if not (sensible and wide * high > 0 and len(set(classes)) == len(classes) <= MAX_CLASSES):
            raise ValueError
    except Problem:
        raise
    except (ValueError, TypeError, LookupError, OverflowError):
        raise Problem("damaged_points") from None
    dataset = Dataset(points, classes, (x, y), stretch=(wide, high), private=private)
    return replace(scene, dataset=dataset, points=points, queries=dataset.first_queries())


def to_text(drawing: Drawing) -> str:
    packed = zlib.compress(json.dumps(drawing, separators=(",", ":"), ensure_ascii=False).encode())
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_text(text: str) -> Any:
    try:
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MAX_UNPACKED)
        if unpacker.eof:
            return json.loads(unpacked)
    except (ValueError, zlib.error, RecursionError):
        raise Problem("damaged_points") from None
    if len(unpacked) == _MAX_UNPACKED:
        raise Problem("unpacks_too_large", limit=_MAX_UNPACKED // 2**20)
    raise Problem("damaged_points")


def _rows(points: Points, base: Points) -> list[list[float]]:
    """[x, y, class] for each point, but [start, stop] for a run of the base's own rows."""
    originals = _triples(base)
    first_row = {triple: row for row, triple in reversed(list(enumerate(originals)))}
    rows: list[list[Any]] = []
    for triple in _triples(points):
        run = rows[-1] if rows and len(rows[-1]) == 2 else None
        if run and originals[run[1] : run[1] + 1] == [triple]:
            run[1] += 1
        elif triple in first_row:
            rows.append([first_row[triple], first_row[triple] + 1])
        else:
            rows.append(list(triple))
    return rows


def _triples(points: Points) -> list[tuple[float, float, int]]:
    return list(zip(*points.X.T.tolist(), points.y.tolist(), strict=True))


def _points(rows: list[list[Any]], base: Points) -> Points:
    originals, triples = _triples(base), list[tuple[float, ...]]()
    for row in rows:
        if len(row) == 2 and not 0 <= row[0] < row[1] <= len(originals):
            raise ValueError(row)
        triples += originals[row[0] : row[1]] if len(row) == 2 else [tuple(row)]
        if len(triples) > MAX_POINTS:
            raise Problem("too_many_rows", limit=MAX_POINTS)
    table = np.array(triples, dtype=np.float64).reshape(len(triples), 3)
    X, y = table[:, :2].copy(), table[:, 2]
    if not ((np.abs(X) <= MAX_COORDINATE).all() and np.isin(y, range(MAX_CLASSES)).all()):
        raise ValueError(rows)
    return Points(X, y.astype(np.intp))
