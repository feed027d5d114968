"""A visitor's tables: the one whose columns are being chosen, and a second one to classify."""

import threading
from contextlib import nullcontext
from dataclasses import replace

from knn_app.files.grid import ENCODINGS, LIKELY_PAGES
from knn_app.files.rows import Origin
from knn_app.files.table import Table, read_table, unread_table
from knn_app.files.unlabelled import SecondFile, find_unlabelled, second_file
from knn_app.files.workbook import SheetProblem
from knn_app.memo import memo
from knn_app.problems import Problem
from knn_app.scene.datasets import Source
from knn_app.scene.features import all_features, flattened, ticked, with_features
from knn_app.scene.opening import for_regression, scene_from, source_of, with_column
from knn_app.scene.scene import Scene
from knn_app.scheduling import holding
from knn_app.session.edits import ChooseColumn, ChooseFeatures, Regress, Reread, TableEdit, Upload

_LARGE, _reading = 2**20, threading.Lock()


class Tables:
    def __init__(self) -> None:
        self.draft: Source | None = None  # a table whose points are not on screen yet
        self.unlabelled: SecondFile | None = None
        self._classifying_with: object = None  # the data that it was opened beside

    def source(self, scene: Scene) -> Source | None:
        """The table whose columns can be chosen."""
        return self.draft or scene.dataset.source

    def apply(self, edit: TableEdit, scene: Scene) -> Scene | None:
        """The scene that is to take this one's place, if any.

        Raises Problem if there can be none. The table then stays as a draft, for other columns.
        """
        match edit:
            case Upload("classify") | Reread("second_sheet" | "second_encoding"):
                self._classify(edit, scene)
                return None
            case Upload() | Reread():
                self.draft = self._open(edit, scene)
            case ChooseColumn(role, column):
                self.draft = self._with_column(role, column, scene)
            case ChooseFeatures("pair") if scene.probe and not self.source(scene):
                return flattened(scene)
            case ChooseFeatures(name, value):
                # The table stays as it is on screen if these features cannot be used.
                return scene_from(self._with_features(name, value, scene), scene)
            case Regress():
                numbers = scene.with_setting("page", "regression")
                return scene_from(for_regression(self._open_source(scene)), numbers)
        return scene_from(self.draft, scene)

    def follow(self, scene: Scene) -> None:
        """Other points have come on screen. A second file stays only with its own first one."""
        self.draft = None
        if _data_of(scene) != self._classifying_with:
            self.unlabelled = self._classifying_with = None

    def _open(self, edit: Upload | Reread, scene: Scene) -> Source:
        before = self.source(scene)
        name = before.name if before and isinstance(edit, Reread) else edit.name
        try:
            table = _read(edit, before, LIKELY_PAGES[scene.settings.lang])
        except SheetProblem as problem:
            self.draft = source_of(name, unread_table(problem.origin))
            raise
        same_cells = isinstance(edit, Reread) and edit.name == "encoding"
        if same_cells and before and len(table.names) == len(before.table.names):
            return replace(before, table=table)
        return source_of(name, table, scene.settings.regressing)

    def _open_source(self, scene: Scene) -> Source:
        if not (source := self.source(scene)):
            raise Problem("table_gone")  # the page was a frame behind, or the server has restarted
        return source

    def _with_column(self, role: str, column: str, scene: Scene) -> Source:
        source = self._open_source(scene)
        if role not in source.choice._fields[: 2 if scene.settings.regressing else 3]:
            raise Problem("table_gone")
        return with_column(source, role, _column(source, column))

    def _with_features(self, name: str, value: str, scene: Scene) -> Source:
        source = self._open_source(scene)
        if self.draft or scene.settings.regressing:
            raise Problem("table_gone")
        if name == "all":
            return with_features(source, set(all_features(source)))
        if name == "pair":
            pair = {_column(source, each) for each in value.split()}
            return with_features(source, pair) if pair else replace(source, features=())
        column = {_column(source, name)} - {source.choice.label}
        now = ticked(source)
        return with_features(source, now | column if value == "1" else now - column)

    def _classify(self, edit: Upload | Reread, scene: Scene) -> None:
        """A file that does not fit is kept only if another sheet or encoding of it might."""
        first = scene.dataset.source
        encoding = first.table.origin.encoding if first else None
        like_first = (encoding,) if encoding and not encoding.startswith("utf") else None
        try:
            table = _read(edit, self.unlabelled, like_first or LIKELY_PAGES[scene.settings.lang])
        except SheetProblem as problem:
            self._keep(unread_table(problem.origin), scene)
            raise
        if table.origin.content:
            self._keep(table, scene)
        find_unlabelled(_matched(table, scene), scene.dataset.features)
        self._keep(table, scene)

    def _keep(self, table: Table, scene: Scene) -> None:
        self.unlabelled, self._classifying_with = _matched(table, scene), _data_of(scene)


def _column(source: Source, text: str) -> int:
    if text not in map(str, range(len(source.table.names))):
        raise Problem("table_gone")
    return int(text)


def _read(edit: Upload | Reread, file: Source | SecondFile | None, pages: tuple[str, ...]) -> Table:
    """A new file, or the one that is open in another way."""
    if isinstance(edit, Upload):
        # A copy, as opening a file again starts afresh. All copies share their cells.
        return replace(memo(_read_upload, edit.content, pages))
    origin = file.table.origin if file else Origin()
    if origin.content and edit.name.endswith("sheet") and edit.value in origin.sheets:
        return read_table(origin.content, sheet=edit.value)
    if origin.encoding and edit.name.endswith("encoding") and edit.value in ENCODINGS:
        return read_table(origin.content, encoding=edit.value)
    raise Problem("table_gone")


def _read_upload(content: bytes, pages: tuple[str, ...]) -> Table:
    """While it is being read, a file takes ten times its size. So large ones come one by one."""
    with holding(_reading) if len(content) > _LARGE else nullcontext():
        return read_table(content, pages)


def _matched(table: Table, scene: Scene) -> SecondFile:
    if first := scene.dataset.source:
        return second_file(table, scene.dataset.features, first.table, first.choice.label)
    return second_file(table, scene.dataset.features, None, None)


def _data_of(scene: Scene) -> object:
    """What stays the same when other columns are chosen, or a generator's dials are turned."""
    dataset = scene.dataset
    if dataset.source:
        return dataset.source.table
    return scene.settings.data if dataset.population else dataset
