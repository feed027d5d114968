"""A visitor's tables: the one whose columns are being chosen, and a second one to classify."""

from knn_app.files.columns import choose
from knn_app.files.grid import CODE_PAGES, LIKELY_PAGES
from knn_app.files.table import Table, read_table
from knn_app.files.unlabelled import find_unlabelled
from knn_app.problems import Problem
from knn_app.scene.datasets import Source
from knn_app.scene.opening import scene_from, with_column, with_encoding
from knn_app.scene.scene import Scene
from knn_app.session.edits import ChooseColumn, Reread, TableEdit, Upload


class Tables:
    def __init__(self) -> None:
        self.draft: Source | None = None  # a table whose points are not on screen yet
        self.unlabelled: Table | None = None

    def source(self, scene: Scene) -> Source | None:
        """The table whose columns can be chosen."""
        return self.draft or scene.dataset.source

    def apply(self, edit: TableEdit, scene: Scene) -> Scene | None:
        """The scene that is to take this one's place, if any.

        Raises Problem if there can be none. The table then stays as a draft, for other columns.
        """
        source = self.source(scene)
        columns = [str(each) for each in range(len(source.table.names))] if source else []
        match edit:
            case Upload("classify", content=content):
                table = _read(content, scene)
                find_unlabelled(table, scene.dataset.axes)
                self.unlabelled = table
                return None
            case Upload(name=name, content=content):
                table = _read(content, scene)
                self.draft = Source(name, table, choose(table), [], private=True)
            case ChooseColumn("x" | "y" | "label" as role, column) if source and column in columns:
                self.draft = with_column(source, role, int(column))
            case Reread("encoding", code_page) if source and code_page in CODE_PAGES:
                self.draft = with_encoding(source, code_page)
            case _:  # the page was a frame behind, or the server has restarted
                raise Problem("table_gone")
        return scene_from(self.draft, scene)

    def follow(self, scene: Scene) -> None:
        """Other data has come on screen."""
        self.draft = None


def _read(content: bytes, scene: Scene) -> Table:
    return read_table(content, LIKELY_PAGES[scene.settings.lang])
