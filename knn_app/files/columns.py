"""Choosing the two axes and the label from a table's columns."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_app.files.table import LABEL_NAMES, Table
from knn_app.files.writing import unguarded
from knn_app.problems import Problem
from knn_app.settings import MAX_CLASSES, MAX_POINTS
from knn_core.arrays import Bools, Floats

Column = str | int | None  # a name, a position from 0, or None for the default

_LONGEST_LABEL = 200
_ID_NAMES = re.compile(
    r"(?i:(row|sample|record|case|obs|serial|user|student|customer|patient|subject)?[ _.]?"
    r"(id|no\.?|nr\.?|index|idx|#)|(row|student)([ _.]?n(um|ame)\w*)?"
    r"|unnamed: 0|.*[ _.]id|.*(编号|序号|学号|行号|编码))|.*[a-z\u4e00-\u9fff](Id|ID|No)|"
)


class Choice(NamedTuple):
    """Positions of columns. Where nothing suits, one is None."""

    x: int | None
    y: int | None
    label: int | None


@dataclass(frozen=True, eq=False)
class LabelledPoints:
    X: Floats  # (n, 2)
    y: NDArray[np.str_]  # (n,) as typed
    x_name: str
    y_name: str
    label_name: str
    skipped: list[int]  # the lines of rows with a missing or unreadable value
    choice: Choice


def pick_points(
    table: Table, x: Column = None, y: Column = None, label: Column = None
) -> LabelledPoints:
    choice = choose(table, x, y, label)
    if choice.label is None:
        raise Problem("no_label", limit=MAX_CLASSES)
    if choice.x is None or choice.y is None:
        raise Problem("no_axes", label=table.names[choice.label])
    if len(set(choice)) < 3:
        raise Problem("same_column")
    X, usable = read_spots(table, choice.x, choice.y)
    usable &= [cell not in table.missing for cell in table.cells(choice.label)]
    labels = [unguarded(table.rows[row].cells[choice.label]) for row in np.flatnonzero(usable)]
    x_name, y_name, label_name = (table.names[i] for i in (choice.x, choice.y, choice.label))
    if not labels:
        raise Problem("no_whole_row", x=x_name, y=y_name, label=label_name)
    if len(labels) > MAX_POINTS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    if (count := len(set(labels))) > MAX_CLASSES:
        raise Problem("too_many_classes", column=label_name, found=count, limit=MAX_CLASSES)
    if max(map(len, labels)) > _LONGEST_LABEL:
        raise Problem("long_label", column=label_name, limit=_LONGEST_LABEL)
    skipped = skipped_lines(table, usable)
    return LabelledPoints(X[usable], np.array(labels), x_name, y_name, label_name, skipped, choice)


def read_spots(table: Table, x: int, y: int) -> tuple[Floats, Bools]:
    """Each row's place, and whether it has one."""
    X = np.column_stack([table.numbers(x), table.numbers(y)])
    return X, np.asarray(np.isfinite(X).all(axis=1))


def skipped_lines(table: Table, usable: Bools) -> list[int]:
    unusable = (table.rows[row] for row in np.flatnonzero(~usable))
    return sorted(row.line for row in (*table.misfits, *unusable))


def choose(table: Table, x: Column = None, y: Column = None, label: Column = None) -> Choice:
    """The columns that are asked for, and defaults for the rest."""
    x, y, label = (position(table, column) for column in (x, y, label))
    if label is None:
        label = _default_label(table, taken={x, y})
    spare = iter(features(table, taken={x, y, label}, wanted=[x, y].count(None)))
    return Choice(
        next(spare, None) if x is None else x, next(spare, None) if y is None else y, label
    )


def position(table: Table, column: Column) -> int | None:
    if column is None or (isinstance(column, int) and 0 <= column < len(table.names)):
        return column
    for spelling in (str, str.casefold):
        names = [spelling(name) for name in table.names]
        if (wanted := spelling(str(column).strip())) in names:
            return names.index(wanted)
    raise Problem("no_such_column", column=str(column), names=", ".join(table.names))


def features(table: Table, taken: set[int | None], wanted: int = 2) -> list[int]:
    """Numeric columns in order. Never ids, and 1, 2, 3, … only if there are too few without."""
    free = [column for column in table.numeric if column not in taken]
    unnamed = [c for c in free if not (table.header and _ID_NAMES.fullmatch(table.header[c]))]
    measured = [column for column in unnamed if not _counts_rows(table, column)]
    return measured if len(measured) >= wanted else unnamed


def _counts_rows(table: Table, column: int) -> bool:
    cells = [cell for cell in table.cells(column)[:100] if cell]
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    return bool(steps.min() >= 1 and np.mean(steps == 1) >= 0.8)


def _default_label(table: Table, taken: set[int | None]) -> int | None:
    last_first = [c for c in reversed(range(len(table.names))) if c not in taken]
    for column in last_first:
        if LABEL_NAMES.fullmatch(table.names[column]):
            return column
    few = {c: values for c in last_first if 2 <= len(values := _values(table, c)) <= MAX_CLASSES}

    def unlikely(column: int) -> tuple[bool, ...]:
        """In a very short file every column has few values."""
        numeric, values = column in table.numeric, few[column]
        return (
            numeric and len(table.numeric) < 3,
            2 * sum(cell in table.missing for cell in table.cells(column)) > len(table.rows),
            numeric and any(re.search("[.,]0*[1-9]", value) for value in values),
            numeric and len(values) == len(table.rows),
        )

    best = min(few, key=unlikely, default=None)
    if best is None or unlikely(best)[0]:  # one class is better than no answer
        return next((c for c in last_first if len(_values(table, c)) == 1), best)
    return best


def _values(table: Table, column: int) -> set[str]:
    """The column's distinct values, or at least more than a label can have."""
    for rows in (table.rows[:200], table.rows):
        values = {row.cells[column] for row in rows} - table.missing
        if len(values) > MAX_CLASSES:
            break
    return values
