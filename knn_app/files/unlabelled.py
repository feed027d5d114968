"""A second file, of points that are to be classified."""

import re
from dataclasses import dataclass

import numpy as np

from knn_app.files.columns import find_name, read_spots, usable_rows
from knn_app.files.defaults import measurements
from knn_app.files.table import Table, explained
from knn_app.problems import Problem
from knn_core.arrays import Bools, Floats

Axes = tuple[str, str]


@dataclass(frozen=True, eq=False)
class SecondFile:
    table: Table
    stands_for: list[str]  # the axis that each column can serve as, settled when the file comes
    first: Table | None  # what the labelled points were read from


@dataclass(frozen=True, eq=False)
class Unlabelled:
    X: Floats  # of the usable rows
    usable: Bools
    columns: Axes
    skipped: list[int]


def second_file(table: Table, axes: Axes, first: Table | None, label: int | None) -> SecondFile:
    """Columns go by name. Only where one of the two files gives no names do they go by place."""
    named_axes = first.header if first else not re.fullmatch(r"x y|x\d+ x\d+", " ".join(axes))
    numeric = measurements(table)
    if table.header and (named_axes or any(find_name(table.names, a) is not None for a in axes)):
        names = table.names
    elif len(numeric) == 2:
        in_order = dict(zip(numeric, axes, strict=True))
        names = [in_order.get(column, "") for column in range(len(table.names))]
    elif first and not first.header and not table.header:  # laid out alike, perhaps less the label
        layouts = first.names, [name for c, name in enumerate(first.names) if c != label]
        names = next((each for each in layouts if len(each) == len(table.names)), [])
    else:
        names = []
    return SecondFile(table, names, first)


def find_unlabelled(second: SecondFile, axes: Axes) -> Unlabelled:
    table = second.table
    x, y = (find_name(second.stands_for, axis) for axis in axes)
    with explained(table.origin):
        if x is None or y is None or x == y:
            names = ", ".join(filter(None, second.stands_for)) or ", ".join(table.names)
            raise Problem("which_columns", x=axes[0], y=axes[1], names=names)
        X, given = read_spots(table, x, y)
        if not (given[x] & given[y]).any():
            raise Problem("no_whole_spot", x=table.names[x], y=table.names[y])
        usable, skipped = usable_rows(table, given)
    for axis, column in zip(axes, (x, y), strict=True):
        if second.first and axis in second.first.names:
            _check_same_scale(second.first, second.first.names.index(axis), table, column)
    return Unlabelled(X[usable], usable, (table.names[x], table.names[y]), skipped)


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
