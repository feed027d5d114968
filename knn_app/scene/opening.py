"""From a table to a scene, and to other columns of the same table."""

from dataclasses import replace

from knn_app.files.columns import Choice
from knn_app.files.grid import CODE_PAGES
from knn_app.files.table import read_table
from knn_app.scene.datasets import Source, from_table
from knn_app.scene.scene import Scene
from knn_app.settings import OWN_FILE


def scene_from(source: Source, before: Scene) -> Scene:
    """Raises Problem if the chosen columns cannot be used."""
    dataset = from_table(source.name, source.table, *source.choice, private=source.private)
    settings = before.settings
    if not shows_table_of(before, source):
        # With a short table, the usual k would let nearly every point vote.
        settings = settings.with_value("data", OWN_FILE)
        settings = replace(settings, k=min(settings.k, max(1, int(len(dataset.points) ** 0.5))))
    return replace(before, settings=settings).with_dataset(dataset)


def shows_table_of(scene: Scene, source: Source) -> bool:
    return scene.dataset.source is not None and scene.dataset.source.table is source.table


def with_column(source: Source, role: str, column: int) -> Source:
    """`role` is x, y or label. A column that is already in use trades places."""
    if column not in range(len(source.table.names)):
        raise ValueError(column)
    choice = source.choice._asdict()
    choice |= {other: choice[role] for other in choice if choice[other] == column}
    return replace(source, choice=Choice(**choice | {role: column}))


def with_encoding(source: Source, code_page: str) -> Source:
    if code_page not in CODE_PAGES:
        raise ValueError(code_page)
    return replace(source, table=read_table(source.table.content, [code_page]))
