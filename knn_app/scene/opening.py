"""From a table to a scene, and to other columns of the same table."""

import math
from dataclasses import replace

from knn_app.files.columns import ChosenColumns, choose
from knn_app.files.table import Table
from knn_app.scene.datasets import Source, from_table
from knn_app.scene.scene import Scene
from knn_app.settings import OWN_FILE


def source_of(name: str, table: Table) -> Source:
    """A visitor's own table, with its default columns."""
    return Source(name, table, choose(table), [], private=True)


def scene_from(source: Source, before: Scene) -> Scene:
    """Raises Problem if the chosen columns cannot be used."""
    dataset = from_table(source.name, source.table, *source.choice, private=source.private)
    if shows_table_of(before, source):
        return before.with_dataset(replace(dataset, lowered_k=before.dataset.lowered_k))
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
    return replace(source, choice=ChosenColumns(**choice | {role: column}))
