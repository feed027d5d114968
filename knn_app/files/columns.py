"""A table's points, from two columns for the axes and one for the label."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_app.files.defaults import axes, label_candidates
from knn_app.files.rows import Row
from knn_app.files.table import Table, explained
from knn_app.files.writing import unguarded
from knn_app.problems import Problem
from knn_app.settings import MAX_CLASSES, MAX_POINTS
from knn_core.arrays import Bools, Floats

Column = str | int | None  # a name, a position from 0, or None for the default

_LONGEST_LABEL = 200
_A_FEW = 10  # so few skipped rows can be looked up one by one


class ChosenColumns(NamedTuple):
    """Positions. Where nothing suits, or several columns could be the label, one is None."""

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
    skipped: list[int]  # the lines of totals, and of rows with a missing or unreadable value
    choice: ChosenColumns
    sheet: str | None  # of a workbook


def choose(table: Table, x: Column = None, y: Column = None, label: Column = None) -> ChosenColumns:
    """The columns that are asked for, and defaults for the rest."""
    x, y, label = (position(table, column) for column in (x, y, label))
    candidates = label_candidates(table, {x, y}) if label is None else [label]
    label = candidates[0] if len(candidates) == 1 else None
    spare = iter(axes(table, label, {x, y, *candidates}, count=[x, y].count(None)))
    return ChosenColumns(
        next(spare, None) if x is None else x, next(spare, None) if y is None else y, label
    )


def open_candidates(table: Table, choice: ChosenColumns) -> list[int]:
    """The columns that could be the label, while that is still to be settled."""
    return label_candidates(table, {choice.x, choice.y}) if choice.label is None else []


def position(table: Table, column: Column) -> int | None:
    if column is None or (isinstance(column, int) and 0 <= column < len(table.names)):
        return column
    if (found := find_name(table.names, str(column))) is None:
        raise Problem("no_such_column", column=str(column), names=", ".join(table.names))
    return found


def find_name(names: list[str], wanted: str) -> int | None:
    for spelling in (str, str.casefold):
        if (name := spelling(wanted.strip())) in (spelt := list(map(spelling, names))):
            return spelt.index(name)
    return None


def pick_points(
    table: Table, x: Column = None, y: Column = None, label: Column = None
) -> LabelledPoints:
    choice = choose(table, x, y, label)
    with explained(table.origin):
        if not table.rows:
            _check_not_most(table, [(row, None) for row in table.misfits], kept=0)
        if choice.label is None:
            if names := [table.names[column] for column in open_candidates(table, choice)]:
                raise Problem("which_label", names=", ".join(names))
            raise Problem("no_label", limit=MAX_CLASSES)
        if choice.x is None or choice.y is None:
            raise Problem("no_axes", label=table.names[choice.label])
        if len(set(choice)) < 3:
            raise Problem("same_column")
        return _points(table, choice.x, choice.y, choice.label)


def _points(table: Table, x: int, y: int, label: int) -> LabelledPoints:
    x_name, y_name, label_name = (table.names[column] for column in (x, y, label))
    X, given = read_spots(table, x, y)
    given[label] = np.array([cell not in table.missing for cell in table.cells(label)], dtype=bool)
    if not (given[x] & given[y] & given[label]).any():
        raise Problem("no_whole_row", x=x_name, y=y_name, label=label_name)
    usable, skipped = usable_rows(table, given)
    labels = [unguarded(table.rows[row].cells[label]) for row in np.flatnonzero(usable)]
    if (count := len(set(labels))) > MAX_CLASSES:
        raise Problem("too_many_classes", column=label_name, found=count, limit=MAX_CLASSES)
    if max(map(len, labels)) > _LONGEST_LABEL:
        raise Problem("long_label", column=label_name, limit=_LONGEST_LABEL)
    choice, sheet = ChosenColumns(x, y, label), table.origin.sheet
    return LabelledPoints(
        X[usable], np.array(labels), x_name, y_name, label_name, skipped, choice, sheet
    )


def read_spots(table: Table, x: int, y: int) -> tuple[Floats, dict[int, Bools]]:
    """Each row's place, and for each of the two columns, which rows have a number there."""
    X = np.column_stack([table.numbers(x), table.numbers(y)])
    return X, {x: np.isfinite(X[:, 0]), y: np.isfinite(X[:, 1])}


def usable_rows(table: Table, given: dict[int, Bools]) -> tuple[Bools, list[int]]:
    """Which rows have all of these values, and the lines of the others, unless those are most."""
    usable = np.logical_and.reduce(list(given.values()))
    if usable.sum() > MAX_POINTS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    # Each lost row, with the first column that it lacks, or None if it has the wrong width.
    lost: list[tuple[Row, int | None]] = [(row, None) for row in table.misfits]
    for row in np.flatnonzero(~usable):
        lost.append((table.rows[row], next(column for column in given if not given[column][row])))
    _check_not_most(table, [each for each in lost if not _is_a_note(each[0])], int(usable.sum()))
    return usable, sorted(row.line for row in (*table.summaries, *(row for row, _ in lost)))


def _is_a_note(row: Row) -> bool:
    """Such as "Source: the market", which nobody meant as a point."""
    filled = [cell for cell in row.cells if cell]
    return len(filled) == 1 and not re.match(r"[-+.]?\d", filled[0])


def _check_not_most(table: Table, lost: list[tuple[Row, int | None]], kept: int) -> None:
    """If most rows are lost, the file is not what it was taken for."""
    if len(lost) <= kept:
        return
    [(column, count)] = Counter(column for _, column in lost).most_common(1)
    if count > kept or len(lost) >= _A_FEW:
        line, cells = next(row for row, cause in lost if cause == column)
        counts = {"lost": len(lost), "rows": len(lost) + kept, "line": line}
        if column is None:
            raise Problem("mostly_misfits", **counts, cells=len(cells), width=len(table.names))
        raise Problem("mostly_unreadable", **counts, column=table.names[column], text=cells[column])
