"""Tables of points, as people save them.

grid      bytes to rows of text cells
cells     text to numbers
table     which rows are the title, the header and the data
columns   which columns are the axes and the label
writing   and back out, as CSV
"""

from os import PathLike
from pathlib import Path

from knn_app.files.columns import Column, LabelledPoints, pick_points
from knn_app.files.grid import MAX_BYTES
from knn_app.files.table import read_table
from knn_app.problems import Problem

__all__ = ["LabelledPoints", "read_points"]


def read_points(
    path: str | PathLike[str], x: Column = None, y: Column = None, label: Column = None
) -> LabelledPoints:
    """Read a CSV, TSV, space-aligned or .xlsx file. A column is a name, or a position from 0."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Problem("unopened", path=str(path), reason=error.strerror) from None
    return pick_points(read_table(content), x, y, label)
