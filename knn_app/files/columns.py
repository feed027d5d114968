"""A table's points, from its columns of features and one column for the label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_app.files import defaults
from knn_app.files.defaults import axes, label_candidates
from knn_app.files.rows import Row
from knn_app.files.table import Table, explained
from knn_app.files.writing import unguarded
from knn_app.problems import Problem
from knn_app.settings import MAX_CLASSES, MAX_POINTS, MAX_VALUES
from knn_core.arrays import Bools, Floats

type Column = str | int | None  # a name, a position from 0, or None for the default
type Features = Sequence[str | int] | None  # columns, "all", or None for the two axes

_LONGEST_LABEL = 200
_A_FEW = 10  # so few skipped rows can be looked up one by one


class ChosenColumns(NamedTuple):
    """Positions. Where nothing suits, or several columns could be the label, one is None."""

    x: int | None
    y: int | None
    label: int | None


@dataclass(frozen=True, eq=False)
class LabelledPoints:
    X: Floats  # (n, features)
    y: NDArray[np.str_]  # (n,) as typed
    x_name: str
    y_name: str
    label_name: str
    feature_names: list[str]  # of the columns of X
    skipped: list[int]  # the lines of totals, and of rows with a missing or unreadable value
    choice: ChosenColumns
    sheet: str | None  # of a workbook


def choose(
    table: Table,
    x: Column = None,
    y: Column = None,
    label: Column = None,
    among: Sequence[int] = (),
) -> ChosenColumns:
    """The columns that are asked for, and defaults for the rest, with axes from `among` if any."""
    x, y, label = (position(table, column) for column in (x, y, label))
    candidates = label_candidates(table, {x, y, *among}) if label is None else [label]
    label = candidates[0] if len(candidates) == 1 else None
    listed = [column for column in among if column not in (x, y)] + list(among)
    spare = iter(listed or axes(table, label, {x, y, *candidates}, count=[x, y].count(None)))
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
    table: Table,
    x: Column = None,
    y: Column = None,
    label: Column = None,
    features: Features = None,
) -> LabelledPoints:
    listed = _listed(table, features)
    choice = choose(table, x, y, label, listed)
    with explained(table.origin):
        if not table.rows:
            _check_not_most(table, [(row, None) for row in table.misfits], kept=0)
        if choice.label is None:
            if names := [table.names[column] for column in open_candidates(table, choice)]:
                raise Problem("which_label", names=", ".join(names))
            raise Problem("no_label", limit=MAX_CLASSES)
        if choice.x is None or choice.y is None:
            raise Problem("no_axes", label=table.names[choice.label])
        columns = listed or [choice.x, choice.y]
        if features is not None and not listed:
            columns = sorted({*columns, *defaults.features(table, choice.label)})
        if len({*columns, choice.label}) <= len(columns) or choice.label in (choice.x, choice.y):
            raise Problem("same_feature" if listed else "same_column")
        X, labels, skipped = _points(table, columns, choice.label)
    x_name, y_name, label_name = (table.names[each] for each in (choice.x, choice.y, choice.label))
    names = [table.names[column] for column in columns]
    return LabelledPoints(
        X, labels, x_name, y_name, label_name, names, skipped, choice, table.origin.sheet
    )


def _listed(table: Table, features: Features) -> list[int]:
    if features is None or (isinstance(features, str) and features == "all"):
        return []
    if isinstance(features, str | int) or not len(features):
        raise Problem("which_features", text=repr(features))
    return [position(table, str(c) if isinstance(c, str) else int(c)) or 0 for c in features]


def _points(
    table: Table, columns: list[int], label: int
) -> tuple[Floats, NDArray[np.str_], list[int]]:
    label_name = table.names[label]
    X, given = _read_values(table, columns)
    given[label] = np.array([cell not in table.missing for cell in table.cells(label)], dtype=bool)
    if not np.logical_and.reduce(list(given.values())).any():
        x_name, y_name = _emptiest(table, given, columns)
        raise Problem("no_whole_row", x=x_name, y=y_name, label=label_name)
    usable, skipped = _usable_rows(table, given)
    labels = list(map(unguarded, compress(table.cells(label), usable)))
    if (count := len(set(labels))) > MAX_CLASSES:
        raise Problem("too_many_classes", column=label_name, found=count, limit=MAX_CLASSES)
    if max(map(len, labels)) > _LONGEST_LABEL:
        raise Problem("long_label", column=label_name, limit=_LONGEST_LABEL)
    return X[usable], np.array(labels), skipped


def pick_numbers(table: Table, x: int | None, y: int | None) -> tuple[Floats, list[int]]:
    """For regression: each row's input and its number to predict, and the lines that lack one."""
    with explained(table.origin):
        if x is None or y is None or x == y:
            raise Problem("no_input")
        X, usable, skipped = complete_rows(table, [x, y])
    return X[usable], skipped


def complete_rows(table: Table, columns: list[int]) -> tuple[Floats, Bools, list[int]]:
    """Each row's numbers, which rows have them all, and the lines of the others."""
    X, given = _read_values(table, columns)
    if not np.isfinite(X).all(axis=1).any():
        x_name, y_name = _emptiest(table, given, columns)
        raise Problem("no_whole_spot", x=x_name, y=y_name)
    return X, *_usable_rows(table, given)


def _emptiest(table: Table, given: dict[int, Bools], columns: list[int]) -> list[str]:
    """The names of the two columns that have the fewest numbers, in the order given."""
    worst = sorted(columns, key=lambda column: given[column].sum())[:2]
    names = [table.names[column] for column in columns if column in worst]
    return [names[0], names[-1]]


def _read_values(table: Table, columns: list[int]) -> tuple[Floats, dict[int, Bools]]:
    """Each row's numbers, and for each of the columns, which rows have a number there."""
    if len(table.rows) * len(columns) > MAX_VALUES:
        most = MAX_VALUES // len(table.rows)
        raise Problem("too_many_values", rows=len(table.rows), most=most, limit=MAX_VALUES)
    X = np.column_stack([table.numbers(column) for column in columns])
    return X, dict(zip(columns, np.isfinite(X).T, strict=True))


def _usable_rows(table: Table, given: dict[int, Bools]) -> tuple[Bools, list[int]]:
    """Which rows have all of these values, and the lines of the others, unless those are most."""
    usable = np.logical_and.reduce(list(given.values()))
    if usable.sum() > MAX_POINTS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    # Each lost row, with the first column that it lacks, or None if it has the wrong width.
    lost: list[tuple[Row, int | None]] = [(row, None) for row in table.misfits]
    for row in np.flatnonzero(~usable).tolist():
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
