"""Rows of text cells: what every format is first read into."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from knn_app.files.cells import as_quantity, is_number
from knn_app.problems import Problem
from knn_app.scheduling import give_way
from knn_app.settings import MAX_POINTS

MAX_BYTES = 10 * 2**20
MAX_COLUMNS = 1000
MAX_ROWS = MAX_POINTS + 5000  # titles and unusable rows are not points
_SAMPLE = 100  # rows that decide what kind each column is


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet counts
    cells: list[str]


class Declared(NamedTuple):
    """What a Weka or Orange file says of its own columns."""

    names: list[str]
    unmeasured: set[int]  # categories, text, and columns to be ignored
    label: int | None = None


@dataclass(frozen=True)
class Origin:
    """How a file was read, and what is needed to read it another way."""

    content: bytes = b""  # kept only where there is another way
    encoding: str | None = None  # of text that is not plain ASCII
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    uncalculated: str | None = None  # the first cell that holds a formula without its result


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # without blank ones
    separator: str | None  # None in a workbook
    declared: Declared | None = None  # then the rows are all data
    origin: Origin = Origin()


def limited(rows: Iterator[Row]) -> list[Row]:
    kept = list(chain.from_iterable(gradually(islice(rows, MAX_ROWS + 1))))
    if len(kept) > MAX_ROWS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    if any(len(row.cells) > MAX_COLUMNS for row in kept):
        raise Problem("too_many_columns", limit=MAX_COLUMNS)
    return kept


def gradually[Item](rows: Iterable[Item], few: int = 100) -> Iterator[list[Item]]:
    """A few at a time. In between, a server gets on with other visitors' frames."""
    remaining = iter(rows)
    while some := list(islice(remaining, few)):
        yield some
        give_way()


def sample(rows: Sequence[Row]) -> list[Row]:
    return list(rows[spread_over(rows)])


def spread_over(rows: Sequence[Row]) -> slice:
    return slice(None, None, len(rows) // _SAMPLE + 1)


def holds_numbers(cells: list[str]) -> bool:
    """Whether the row could be a point."""
    return len(list(islice(filter(is_number, cells[:MAX_COLUMNS]), 2))) == 2


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells among the rows that could be points; 0 if there are none."""
    widths = Counter(len(row.cells) for row in rows if holds_numbers(row.cells))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def with_units(rows: list[Row]) -> list[Row]:
    """Where nearly all of a column's numbers have the same unit after them, they become numbers."""
    columns = zip_longest(*(row.cells for row in sample(rows)), fillvalue="")
    units = {column: unit for column, cells in enumerate(columns) if (unit := _usual_unit(cells))}

    def measured(column: int, cell: str) -> str:
        quantity = as_quantity(cell) if column in units else None
        return quantity if quantity and quantity.unit == units[column] else cell

    if not units:
        return rows
    return [Row(line, [measured(*each) for each in enumerate(cells)]) for line, cells in rows]


def _usual_unit(cells: tuple[str, ...]) -> str | None:
    give_way()
    units = Counter(quantity.unit for quantity in map(as_quantity, cells) if quantity)
    for unit, count in units.most_common(1):
        if count >= 0.75 * (units.total() + sum(map(is_number, cells))):
            return unit
    return None
