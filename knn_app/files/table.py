"""Finding the header and the data among a file's rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np

from knn_app.files.cells import (
    MISSING,
    SPREADSHEET_ERRORS,
    decimal_mark,
    is_number,
    is_word,
    plain_numbers,
    readings,
    unit_of,
    value_of,
)
from knn_app.files.grid import LIKELY_PAGES, read_grid
from knn_app.files.packed import PackedRows
from knn_app.files.rows import (
    Declared,
    Grid,
    Origin,
    Row,
    gradually,
    holds_numbers,
    sample,
    spread_over,
    usual_width,
)
from knn_app.files.summaries import summary_lines
from knn_app.files.workbook import in_its_sheet
from knn_app.files.writing import unguarded
from knn_app.problems import Problem
from knn_app.scheduling import give_way
from knn_app.settings import MAX_CLASSES
from knn_core.arrays import Floats

LABEL_NAMES = re.compile(
    r"(class|target|true)?[ _.]?(labels?|class(es)?|species|category|target|outcome)([ _.]?name)?"
    r"|类别|类|分类|标签|标记|类标记?|种类|品种|物种",
    re.IGNORECASE,
)
# What follows when cells are empty, as those of formulas without results are.
_FROM_GAPS = re.compile("empty|no_(numbers|label|axes|whole_.*)|mostly_unreadable")


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]  # all different; x1, x2, … where the file gives none
    header: list[str] | None  # as the file has it
    rows: PackedRows  # each with a cell for every name
    misfits: list[Row]  # with more or fewer cells
    summaries: list[Row]  # totals and the like
    separator: str | None
    declared: Declared | None
    origin: Origin
    numeric: list[int]  # the columns that hold mostly numbers
    missing: set[str]  # what this file writes for a missing number; elsewhere, NA is just a name
    _decimal_mark: str | None
    _values: dict[int, set[str]] = field(default_factory=dict)
    _gaps: dict[int, int] = field(default_factory=dict)
    _numbers: dict[int, Floats] = field(default_factory=dict)

    def cells(self, column: int) -> list[str]:
        give_way()
        return self.rows.column(column)

    def some_cells(self, column: int) -> list[str]:
        return self.rows.column(column, spread_over(self.rows))

    def values(self, column: int) -> set[str]:
        """The column's distinct values, or at least more than a label can have."""
        if column not in self._values:
            found = set(self.rows.column(column, slice(200))) - self.missing
            few = len(found) <= MAX_CLASSES
            self._values[column] = set(self.cells(column)) - self.missing if few else found
        return self._values[column]

    def is_mostly_missing(self, column: int) -> bool:
        if column not in self._gaps:
            self._gaps[column] = sum(map(MISSING.__contains__, self.cells(column)))
        return 2 * self._gaps[column] > len(self.rows)

    def unit(self, column: int) -> str:
        """What most of the column's numbers have after them, such as mm or %."""
        cells = filter(is_number, self.some_cells(column))
        return next((unit for unit, _ in Counter(map(unit_of, cells)).most_common(1)), "")

    def example(self, column: int) -> str:
        return next(filter(is_number, self.cells(column)), "")

    def numbers(self, column: int) -> Floats:
        """NaN where a cell is missing or unreadable."""
        if column not in self._numbers:
            self._numbers[column] = self._read_numbers(column)
        return self._numbers[column]

    def _read_numbers(self, column: int) -> Floats:
        cells = self.cells(column)
        give_way()
        has_points = self.separator not in (None, ";") and self._decimal_mark != ","
        if has_points and (plain := plain_numbers(cells)) is not None:
            return plain
        read = {cell: readings(cell) for cell in cells}
        mark = decimal_mark(read.values()) or self._decimal_mark
        if not mark:
            mark = self._assumed_mark(column, [c for c in read if len({*read[c].values()}) > 1])
        return np.array([value_of(read[cell], mark) for cell in cells])

    def _assumed_mark(self, column: int, unclear: list[str]) -> str:
        """With nothing else to go by, is 1,234 about one or about a thousand?"""
        points = all("." in cell for cell in unclear)
        if self.separator == ";" and not any("." in cell for cell in unclear):
            return ","
        if self.separator == "," or (points and self.separator != ";"):
            return "."
        line = self.rows[self.cells(column).index(unclear[0])].line
        raise Problem("unclear_number", value=unclear[0], line=line, column=self.names[column])


def read_table(
    content: bytes,
    code_pages: Sequence[str] = LIKELY_PAGES["en"],
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Unless the `encoding` is given, text is Unicode or in one of the `code_pages`."""
    grid = read_grid(content, code_pages, encoding, sheet)
    with explained(grid.origin):
        header, rows, width = _layout(grid)
    fitting = [row for row in rows if len(row.cells) == width]
    numeric, mark = _kinds_of_cells(fitting)
    lines = summary_lines(fitting, numeric, mark or ".")
    data = [row for row in fitting if row.line not in lines]
    numeric, mark = _kinds_of_cells(data) if lines else (numeric, mark)
    return Table(
        names=_distinct(header or [""] * width),
        header=header,
        rows=PackedRows(data, width),
        misfits=[row for row in rows if len(row.cells) != width],
        summaries=[row for row in fitting if row.line in lines],
        separator=grid.separator,
        declared=grid.declared,
        origin=grid.origin,
        numeric=numeric,
        missing=_missing_marks(data, numeric, bool(grid.declared)),
        _decimal_mark=mark,
    )


def _kinds_of_cells(rows: list[Row]) -> tuple[list[int], str | None]:
    """The numeric columns, and their decimal mark if it shows."""
    numeric, some = _numeric_columns(rows), chain.from_iterable(gradually(sample(rows), 10))
    return numeric, decimal_mark(readings(row.cells[each]) for row in some for each in numeric)


def _missing_marks(rows: list[Row], numeric: list[int], declared: bool) -> set[str]:
    used = {*SPREADSHEET_ERRORS, "", *(["?"] if declared else [])}
    for some in gradually(rows):
        gappy = (row.cells for row in some if not MISSING.isdisjoint(row.cells))
        used |= MISSING.intersection(cells[column] for cells in gappy for column in numeric)
    return used & (MISSING - {"-", "."})  # + and - are classes


def unread_table(origin: Origin) -> Table:
    """Stands for a sheet that cannot be read, so that another can be chosen."""
    return Table([], None, PackedRows([], 1), [], [], None, None, origin, [], set(), None)


@contextmanager
def explained(origin: Origin) -> Iterator[None]:
    """Adds to a problem what only the workbook knows: the sheet, and why cells are empty."""
    try:
        yield
    except Problem as problem:
        if origin.uncalculated and _FROM_GAPS.fullmatch(problem.key):
            problem = Problem("uncalculated", cell=origin.uncalculated)
        raise in_its_sheet(problem, origin) from None


def _layout(grid: Grid) -> tuple[list[str] | None, list[Row], int]:
    """The header if there is one, the rows under it, and how many cells they should have."""
    if not grid.rows:
        raise Problem("empty")
    width = usual_width(sample(grid.rows))
    if not width:
        raise Problem("no_numbers", line=grid.rows[-1].line, text=" ".join(grid.rows[-1].cells))
    if grid.declared:
        return grid.declared.names, grid.rows, len(grid.declared.names)
    rows, width = _to_width(grid, width)
    header, start = _find_header(Grid(rows, grid.separator), width)
    if not header and grid.separator == ",":
        _check_not_decimal_commas(sample(rows[start:]))
    return header, [row for row in rows[start:] if row.cells != header], width


def _find_header(grid: Grid, width: int) -> tuple[list[str] | None, int]:
    """The header, if there is one, and the position of the first row of data."""
    rows = grid.rows
    fitting = [i for i, row in enumerate(rows) if len(row.cells) == width]
    first = next(i for i in fitting if holds_numbers(rows[i].cells))
    below = [rows[i] for i in fitting if i > first] or [rows[first]]
    numeric = _numeric_columns(below)
    wordy = [i for i in fitting[:6] if numeric and all(is_word(rows[i].cells[c]) for c in numeric)]
    if wordy and first < wordy[0] < fitting[-1]:  # a title such as "Lab 3, 2024" came first
        return rows[wordy[0]].cells, wordy[0] + 1
    if _is_header_with_numbers(rows[first].cells, numeric, below):
        return rows[first].cells, first + 1

    candidates = []
    for position, (_, cells) in enumerate(rows[:first]):
        named = _as_header(cells, width, rows[first].cells)
        if named and _names_numbers(named, numeric):
            merit = sum(map(bool, named)), any(map(LABEL_NAMES.fullmatch, named))
            candidates.append((merit, position, named))
    if candidates:
        _, position, header = max(candidates)
        return header, position + 1

    above = rows[first - 1].cells if first else []
    if grid.separator == "," and sum(map(is_word, above)) == len(above) >= 3 and len(above) < width:
        raise Problem("ragged_header", names=len(above), cells=width, line=rows[first].line)
    # Rows just above that lack a number are data with gaps, and are counted as skipped.
    while first and len(rows[first - 1].cells) == width and any(rows[first - 1].cells[1:]):
        first -= 1
    return None, first


def _names_numbers(cells: list[str], numeric: list[int]) -> bool:
    """Whether the row has words over two columns of numbers. Row numbers may have no name."""
    wanted = [column for column in numeric if column or cells[0] or not all(cells[1:])]
    return sum(is_word(cells[column]) for column in wanted) >= min(2, len(wanted))


def _as_header(cells: list[str], width: int, first_row: list[str]) -> list[str] | None:
    cells = cells[1:] if cells[0] in ("#", "%") and len(cells) > width else cells
    if len(cells) == width - 1 and first_row[-1] == "":
        return [*cells, ""]
    if len(cells) == width - 1 and (first_row[0] in {"0", "1"} or not is_number(first_row[0])):
        return ["", *cells]  # R and pandas leave the column of row names unnamed
    return (
        [cells[0].removeprefix("#").strip() or cells[0], *cells[1:]]
        if len(cells) == width
        else None
    )


def _is_header_with_numbers(cells: list[str], numeric: list[int], below: list[Row]) -> bool:
    """Such as "2019, 2020, class", or the "0, 1, 2" that pandas writes."""
    counted = [str(i) for i in range(len(cells))]
    return (
        (len(cells) > 2 and cells in (counted, ["", *counted[:-1]]))
        or any(
            LABEL_NAMES.fullmatch(cell) and all(row.cells[column] != cell for row in below)
            for column, cell in enumerate(cells)
        )
        or sum(is_word(cells[column]) for column in numeric) >= 2
    )


def _numeric_columns(rows: list[Row]) -> list[int]:
    found = []
    for column, cells in enumerate(zip(*(row.cells for row in sample(rows)), strict=True)):
        give_way()
        given = [cell for cell in cells if cell not in MISSING]
        if 2 * sum(map(is_number, given)) > len(given):
            found.append(column)
    return found


def _to_width(grid: Grid, usual: int) -> tuple[list[Row], int]:
    """The rows without separators that only trail off the end, and the table's width.

    If most rows leave off a last column that the header and a few rows have, they are padded.
    """
    rows = [Row(line, cells if any(cells[usual:]) else cells[:usual]) for line, cells in grid.rows]
    first = next(i for i, row in enumerate(rows) if holds_numbers(row.cells))
    wide = len(rows[first - 1].cells) if first else 0
    widths = {len(row.cells) for row in rows[first:]}
    if wide <= usual or grid.separator not in (",", ";", "\t") or wide not in widths:
        return rows, usual
    return [
        Row(line, cells + [""] * (wide - usual) * (len(cells) == usual)) for line, cells in rows
    ], wide


def _check_not_decimal_commas(rows: list[Row]) -> None:
    """Under no header, 2,07,7,78,A is more likely 2.07 and 7.78 than four whole numbers."""
    if any("." in cell for row in rows for cell in row.cells if is_number(cell)):
        return
    for line, cells in rows:
        for whole, fraction in pairwise(cells[:-1] if len(cells) > 4 else []):
            if re.fullmatch(r"-?\d+,0\d+", f"{whole},{fraction}"):
                raise Problem("split_number", value=f"{whole},{fraction}", line=line)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, given in enumerate(header, start=1):
        name = " ".join(unguarded(given).split()) or f"x{position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
