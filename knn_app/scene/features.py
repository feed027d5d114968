"""Choosing the model's features, and the two directions from which they are drawn."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from knn_app.files import defaults
from knn_app.problems import Problem
from knn_app.scene.datasets import Dataset, Points, Probe, Source
from knn_app.scene.packaged import PACKAGED
from knn_app.scene.scene import Scene
from knn_core.arrays import Floats

_flat = WeakKeyDictionary[Points, Dataset]()  # so that the same points are packed only once


def all_features(source: Source) -> tuple[int, ...]:
    """The columns that "all" stands for. The two on screen are always among them."""
    table, (x, y, label) = source.table, source.choice
    if source.private:
        columns = defaults.features(table, label)
    else:
        columns = [table.names.index(name) for name in PACKAGED[source.name].features]
    return tuple(sorted(c for c in {*columns, x, y} if c is not None and c != label))


def ticked(source: Source) -> set[int]:
    return {c for c in (*source.features, source.choice.x, source.choice.y) if c is not None}


def with_features(source: Source, columns: set[int]) -> Source:
    """An axis that is no longer a feature gives way to one that is."""
    if len(columns) < 2:
        raise Problem("too_few_features")
    x, y, _ = source.choice
    spare = iter(sorted(columns - {x, y}))
    x, y = (axis if axis in columns else next(spare) for axis in (x, y))
    features = tuple(sorted(columns)) if len(columns) > 2 else ()
    return replace(source, choice=source.choice._replace(x=x, y=y), features=features)


def seen_from(scene: Scene, axes: tuple[str, str], principal: bool) -> Scene:
    """The same projected points and query, drawn on other axes."""
    dataset, points = replace(scene.dataset, axes=axes), scene.points
    if source := dataset.source:
        x, y = map(source.table.names.index, axes)
        dataset = replace(dataset, source=replace(source, choice=source.choice._replace(x=x, y=y)))
    seen = scene.with_dataset(dataset.with_values(points.features, points.y, principal))
    return seen.with_probe(scene.probe) if scene.probe else seen


def with_axis(scene: Scene, role: str, feature: str) -> Scene:
    """`role` is x or y. A feature that is on the other axis trades places."""
    x, y = scene.dataset.axes
    axes = (
        (feature, x if y == feature else y) if role == "x" else (y if x == feature else x, feature)
    )
    return seen_from(scene, axes, principal=False)


def flattened(scene: Scene) -> Scene:
    """The same rows, with no features but the two axes and no table."""
    if scene.points not in _flat:
        dataset = replace(scene.dataset, more_features=(), source=None)
        _flat[scene.points] = dataset.with_values(axis_values(scene), scene.points.y)
    return scene.with_dataset(_flat[scene.points])


def axis_values(scene: Scene) -> Floats:
    """(n, 2): the two features that are the axes, even while principal components are drawn."""
    return replace(scene.dataset, components=None).project(scene.points.features)


def carrying_over(scene: Scene, before: Scene) -> Scene:
    """With the query and the kind of picture that other features of the same table had."""
    if not (scene.probe and before.probe):
        return scene
    if bool(scene.dataset.components) != (principal := bool(before.dataset.components)):
        scene = seen_from(scene, scene.dataset.axes, principal)
    if before.probe.row is not None:
        same_rows = np.array_equal(scene.points.y, before.points.y)
        return scene.picking(before.probe.row) if same_rows else scene
    typed = dict(zip(before.dataset.features, before.probe.values, strict=True))
    values = map(typed.get, scene.dataset.features, scene.query, strict=False)
    return scene.with_probe(Probe(tuple(values)))
