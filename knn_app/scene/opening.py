"""From a table to a scene, and to other columns of the same table."""

import math
from dataclasses import replace

from knn_app.files import defaults
from knn_app.files.columns import ChosenColumns, choose
from knn_app.files.table import Table
from knn_app.scene.datasets import Dataset, Source, from_table, numbers_from_table
from knn_app.scene.features import carrying_over, ticked
from knn_app.scene.scene import Scene
from knn_app.settings import MAX_CLASSES, OWN_FILE


def source_of(name: str, table: Table, regressing: bool = False) -> Source:
    """A visitor's own table, with its default columns."""
    source = Source(name, table, choose(table), [], private=True)
    return for_regression(source) if regressing else source


def for_regression(source: Source) -> Source:
    """The target is the label if that is a measurement, and else the last one."""
    table, label = source.table, source.choice.label
    columns = defaults.features(table, None)
    columns = columns if len(columns) >= 2 else table.numeric
    fine = [column for column in columns if len(table.values(column)) > MAX_CLASSES] or columns
    target = label if label in fine else next(reversed(fine), None)
    x = next((column for column in (*fine, *columns) if column != target), None)
    return replace(source, choice=ChosenColumns(x, target, None), features=())


def dataset_from(source: Source, regressing: bool = False) -> Dataset:
    """Raises Problem if the chosen columns cannot be used."""
    name, table, (x, y, label) = source.name, source.table, source.choice
    if regressing:
        return numbers_from_table(name, table, x, y, source.private)
    features = sorted(ticked(source)) if source.features else None
    return from_table(name, table, x, y, label, features, source.private)


def scene_from(source: Source, before: Scene) -> Scene:
    dataset = dataset_from(source, before.settings.regressing)
    if shows_table_of(before, source):
        scene = before.with_dataset(replace(dataset, lowered_k=before.dataset.lowered_k))
        return carrying_over(scene, before)
    settings = before.settings.with_value("data", OWN_FILE)
    # With a short table, the usual k would let nearly every point vote.
    wanted = before.dataset.k_on_leaving(settings.k)
    k = min(wanted, math.isqrt(len(dataset.points)))
    scene = replace(before, settings=replace(settings, k=k))
    return scene.with_dataset(replace(dataset, lowered_k=(wanted, k)))


def shows_table_of(scene: Scene, source: Source) -> bool:
    return scene.dataset.source is not None and scene.dataset.source.table is source.table


def with_column(source: Source, role: str, column: int) -> Source:
    """`role` is x, y or label. A column that is already in use trades places."""
    if role == "label" and source.choice.label is None:  # the axes could only be guessed till now
        return replace(source, choice=choose(source.table, label=column))
    choice = source.choice._asdict()
    choice |= {other: choice[role] for other in choice if choice[other] == column}
    features = tuple(each for each in source.features if (role, each) != ("label", column))
    return replace(source, choice=ChosenColumns(**choice | {role: column}), features=features)
