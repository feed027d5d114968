"""A second file, of points that are to be classified."""

import re
from dataclasses import dataclass

import numpy as np

from knn_app.files.columns import complete_rows, find_name
from knn_app.files.defaults import measurements
from knn_app.files.table import Table, explained
from knn_app.problems import Problem
from knn_core.arrays import Bools, Floats

type Names = tuple[str, ...]  # of the model's features


@dataclass(frozen=True, eq=False)
class SecondFile:
    table: Table
    stands_for: list[str]  # the feature that each column can serve as, settled when the file comes
    first: Table | None  # what the labelled points were read from


@dataclass(frozen=True, eq=False)
class Unlabelled:
    X: Floats  # of the usable rows
    usable: Bools
    columns: Names
    skipped: list[int]


def second_file(table: Table, wanted: Names, first: Table | None, label: int | None) -> SecondFile:
    """Columns go by name. Only where one of the two files gives no names do they go by place."""
    named = first.header if first else not re.fullmatch(r"x y|x\d+( x\d+)+", " ".join(wanted))
    numeric = measurements(table)
    if table.header and (named or any(find_name(table.names, n) is not None for n in wanted)):
        names = table.names
    elif len(numeric) == len(wanted):
        in_order = dict(zip(numeric, wanted, strict=True))
        names = [in_order.get(column, "") for column in range(len(table.names))]
    elif first and not first.header and not table.header:  # laid out alike, perhaps less the label
        layouts = first.names, [name for c, name in enumerate(first.names) if c != label]
        names = next((each for each in layouts if len(each) == len(table.names)), [])
    else:
        names = []
    return SecondFile(table, names, first)


def find_unlabelled(second: SecondFile, wanted: Names) -> Unlabelled:
    table = second.table
    found = [find_name(second.stands_for, name) for name in wanted]
    columns = [column for column in dict.fromkeys(found) if column is not None]
    with explained(table.origin):
        if len(columns) < len(wanted):
            names = ", ".join(filter(None, second.stands_for)) or ", ".join(table.names)
            if len(wanted) == 2:
                raise Problem("which_columns", x=wanted[0], y=wanted[1], names=names)
            lacking = [name for name, at in zip(wanted, found, strict=True) if at is None] or wanted
            raise Problem("lacks_features", features=len(wanted), names=", ".join(lacking))
        X, usable, skipped = complete_rows(table, columns)
    for name, column in zip(wanted, columns, strict=True):
        if second.first and name in second.first.names:
            _check_same_scale(second.first, second.first.names.index(name), table, column)
    return Unlabelled(X[usable], usable, tuple(table.names[c] for c in columns), skipped)


def _check_same_scale(first: Table, axis: int, second: Table, column: int) -> None:
    """39 mm is not 39 cm, and 35% is not 0.35. A bare number is otherwise taken at its word."""
    sides = (first, axis), (second, column)
    units = [table.unit(each).casefold() for table, each in sides]
    if sorted(units) == ["", "%"]:
        is_fraction = [np.nanmax(np.abs(table.numbers(each))) <= 1 for table, each in sides]
        differ = is_fraction[units.index("")] and not is_fraction[units.index("%")]
    else:
        differ = all(units) and units[0] != units[1]
    if differ:
        there, here = (table.example(each) for table, each in sides)
        raise Problem("other_unit", column=first.names[axis], there=there, here=here)
