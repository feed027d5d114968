"""A second file, of points that are to be classified."""

from dataclasses import dataclass

from knn_app.files.columns import features, position, read_spots, skipped_lines
from knn_app.files.table import Table
from knn_app.problems import Problem
from knn_app.settings import MAX_POINTS
from knn_core.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Unlabelled:
    X: Floats  # of the usable rows
    usable: Bools
    columns: tuple[str, str]
    skipped: list[int]


def find_unlabelled(table: Table, axes: tuple[str, str]) -> Unlabelled:
    """From the columns that are named as the axes are, or else from the only two there are."""
    numeric = features(table, taken=set())
    named = [_named(table, name) for name in axes] if table.header or len(numeric) > 2 else []
    columns = [column for column in named if column is not None]
    if len(columns) < 2:
        # One axis in the other's place shows that the order cannot be trusted.
        misplaced = any(c not in (None, usual) for c, usual in zip(named, numeric, strict=False))
        if len(numeric) != 2 or misplaced:
            raise Problem("which_columns", x=axes[0], y=axes[1], names=", ".join(table.names))
        columns = numeric
    X, usable = read_spots(table, *columns)
    x_name, y_name = (table.names[column] for column in columns)
    if not usable.any():
        raise Problem("no_whole_spot", x=x_name, y=y_name)
    if usable.sum() > MAX_POINTS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    return Unlabelled(X[usable], usable, (x_name, y_name), skipped_lines(table, usable))


def _named(table: Table, name: str) -> int | None:
    try:
        return position(table, name)
    except Problem:
        return None
