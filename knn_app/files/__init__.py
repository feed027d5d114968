"""Tables of points, as people save them.

grid        bytes to rows of text cells, by way of delimited, declared or workbook
rows        what those three give
packed      the same in little memory
cells       text to numbers
table       which rows are the title, the header and the data; summaries finds totals
defaults    the rules for which columns are the label and the axes
columns     the points in the chosen columns
unlabelled  a second file, matched to those columns
writing     and back out, as CSV
"""

from os import PathLike
from pathlib import Path

from knn_app.files.columns import Column, Features, LabelledPoints, pick_points
from knn_app.files.rows import MAX_BYTES
from knn_app.files.table import read_table
from knn_app.problems import Problem

__all__ = ["LabelledPoints", "read_points"]


def read_points(
    path: str | PathLike[str],
    x: Column = None,
    y: Column = None,
    label: Column = None,
    *,
    features: Features = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> LabelledPoints:
    """Read a CSV, TSV, space-aligned, ARFF or .xlsx file.

    A column or a sheet is a name, or a position from 0. Text's `encoding` is guessed unless given.
    `features` is a list of columns, or "all". Without it, the features are x and y.
    """
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Problem("unopened", path=str(path), reason=error.strerror) from None
    return pick_points(read_table(content, encoding=encoding, sheet=sheet), x, y, label, features)
