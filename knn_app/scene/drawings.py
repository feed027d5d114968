"""The points that a scene's settings do not give, as JSON for a file and as text for a link.

See "Formats" in docs/sharing.md. What has been released must always be read.
"""

import base64
import json
import zlib
from dataclasses import replace
from itertools import groupby, islice
from operator import index
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from knn_app.files.rows import MAX_COLUMNS
from knn_app.problems import Problem
from knn_app.scene.datasets import NO_POINTS, Dataset, Points
from knn_app.scene.features import axis_values
from knn_app.scene.packing import Digits, pack, packable, unpack
from knn_app.scene.scene import Scene
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS, MAX_VALUES, OWN_FILE, spell

type Drawing = dict[str, Any]

_MAX_UNPACKED = 3 * 2**20  # 20,000 points need about 1 MB
_FEWEST_PACKED = 4  # fewer points are shorter as they are
_texts = WeakKeyDictionary[Points, str]()  # points never change, so each set is packed once


def describe(scene: Scene) -> Drawing | None:
    """None if the settings already say it all."""
    dataset, points = scene.dataset, scene.points
    if scene.settings.data == OWN_FILE:
        names = {"classes": dataset.named_classes, "axes": dataset.axes, "stretch": dataset.stretch}
        rows = _rows(Points(axis_values(scene), points.y), NO_POINTS)
        return names | {"rows": rows} | (_other_features(scene) if points.projected else {})
    return {"rows": _rows(points, dataset.points)} if scene.edited else None


def _other_features(scene: Scene) -> Drawing:
    features, axes = scene.dataset.features, scene.dataset.axes
    others = scene.points.features[:, [name not in axes for name in features]]
    return {"features": features, "values": " ".join(map(spell, others.ravel().tolist()))}


def _with_other_features(dataset: Dataset, names: list[str], text: str) -> Dataset:
    points, on_axes = dataset.points, [names.index(axis) for axis in dataset.axes]
    "".join(names).encode()  # all are text
    if not 2 < len(set(names)) == len(names) <= MAX_COLUMNS or on_axes[0] == on_axes[1]:
        raise ValueError(names)
    if text.count(" ") >= MAX_VALUES or not len(points):
        raise ValueError(len(text))
    others = np.array(text.split(" "), dtype=np.float64).reshape(len(points), len(names) - 2)
    if not (np.abs(others) <= MAX_COORDINATE).all():
        raise ValueError(others)
    values = np.empty((len(points), len(names)))
    values[:, on_axes], values[:, [name not in dataset.axes for name in names]] = points.X, others
    return replace(dataset, more_features=tuple(names)).with_values(values, points.y)


def redraw(scene: Scene, drawing: Any, private: bool) -> Scene:
    """The scene of some settings, with a drawing's points in it."""
    try:
        points = _points(drawing["rows"], scene.dataset.points)
        if scene.points.projected or (scene.settings.regressing and points.y.any()):
            raise ValueError
        if scene.settings.data != OWN_FILE:
            return scene.with_points(points)
        classes, (x, y) = tuple(drawing["classes"]), drawing["axes"]
        wide, high = map(float, drawing["stretch"])
        "".join([*classes, x, y]).encode()  # all are text
        sensible = 1e-100 <= min(wide, high) <= max(wide, high) <= MAX_COORDINATE
        if not (sensible and wide * high > 0 and len(set(classes)) == len(classes) <= MAX_CLASSES):
            raise ValueError
        dataset = Dataset(points, classes, (x, y), stretch=(wide, high), private=private)
        if "features" in drawing and not scene.settings.regressing:
            dataset = _with_other_features(dataset, list(drawing["features"]), drawing["values"])
    except Problem:
        raise
    except ValueError, TypeError, LookupError, OverflowError, AttributeError:
        raise Problem("damaged_points") from None
    return scene.with_dataset(dataset)


def text_of(scene: Scene) -> str | None:
    """What follows #points= in the scene's link, if anything."""
    if not scene.is_own:
        return None
    if scene.points not in _texts:
        _texts[scene.points] = to_text(describe(scene) or {})
    return _texts[scene.points]


def to_text(drawing: Drawing) -> str:
    """Version 2. Its alphabet is one that a QR code holds in 5.5 bits a character, not 8."""
    points = [row for row in drawing["rows"] if len(row) == 3]
    table = np.array(points, dtype=np.float64).reshape(-1, 3)
    chosen = packable(table) & (len(table) >= _FEWEST_PACKED)
    rows, is_packed = list[list[float]](), iter(chosen.tolist())
    for counted, group in groupby(drawing["rows"], lambda row: len(row) == 3 and next(is_packed)):
        alike = list(group)
        rows += [[len(alike)]] if counted else alike
    keys, packed = pack(table[chosen])
    outline: Drawing = drawing | {"rows": rows, "digits": keys}
    values = zlib.compress(outline.pop("values").encode()) if "values" in outline else b""
    head = json.dumps(outline, separators=(",", ":"), ensure_ascii=False).encode()
    return base64.b32encode(zlib.compress(head) + values + packed).decode().rstrip("=")


def from_text(text: str, version: int) -> Any:
    try:
        if version == 1:
            return json.loads(_inflated(base64.urlsafe_b64decode(text + "=="))[0])
        head, packed = _inflated(base64.b32decode(text + "=" * (-len(text) % 8), casefold=True))
        outline = json.loads(head)
        if "features" in outline:
            values, packed = _inflated(packed)
            outline["values"] = values.decode()
        return outline | {"rows": _with_points(outline["rows"], outline["digits"], packed)}
    except Problem:
        raise
    except ValueError, TypeError, LookupError, OverflowError, zlib.error, RecursionError:
        raise Problem("damaged_points") from None


def _inflated(content: bytes) -> tuple[bytes, bytes]:
    """The compressed text that these bytes start with, and the bytes after it."""
    unpacker = zlib.decompressobj()
    unpacked = unpacker.decompress(content, _MAX_UNPACKED)
    if unpacker.eof:
        return unpacked, unpacker.unused_data
    if len(unpacked) == _MAX_UNPACKED:
        raise Problem("unpacks_too_large", limit=_MAX_UNPACKED // 2**20)
    raise Problem("damaged_points")


def _with_points(rows: list[list[int]], keys: list[list[int]], packed: bytes) -> list[list[Any]]:
    """Each [count] gives way to that many of the packed points."""
    if (count := sum(row[0] for row in rows if len(row) == 1)) > MAX_POINTS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    drawn = iter(unpack(count, [Digits(*map(index, key)) for key in keys], packed).tolist())
    return [each for row in rows for each in (islice(drawn, row[0]) if len(row) == 1 else [row])]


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
