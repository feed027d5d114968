"""Text whose cells are separated by commas, tabs, spaces or the like."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from knn_app.files.cells import SPREADSHEET_ERRORS, is_number, is_word
from knn_app.files.rows import (
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Row,
    holds_numbers,
    limited,
    sample,
    usual_width,
    with_units,
)
from knn_app.problems import Problem

# In order of preference. A pattern stands for runs of white space, which count as one separator.
_SEPARATORS = (",", "\t", ";", "|", "，", r"[ \t]*\t[ \t]*|[ \xa0]{2,}", r"[ \t\xa0\u3000]+")
_RULE = re.compile(r"[-=:+_ ]{6,}|`{3}\w*")  # lines that only draw a table
_RUN_TOGETHER = re.compile(r"\d+[\s;|]+-?\d+")  # the middle of "5,1 3,5", cut at its commas
_MARKED = re.compile(rf"[ \t]*(?!{'|'.join(map(re.escape, sorted(SPREADSHEET_ERRORS)))})[#%]")
_LIBSVM = re.compile(r"[-+]?[\d.]+(?:[ \t]+\d+:[-+]?[\d.]+(?:[eE][-+]?\d+)?)+\s*")
_OPENING = 60  # rows that decide the separator


def read_delimited(text: str) -> Grid:
    lines = io.StringIO(text, newline=None).readlines()
    plain = ["\n" if _MARKED.match(line) else line for line in lines]
    opening = _opening(plain)
    if opening and all(_LIBSVM.fullmatch(line.lstrip()) for line in opening[:5]):
        raise Problem("libsvm")
    separator, width = _find_separator(opening)
    if width:
        lines = _without_comments(lines, plain, separator, width)
    else:  # every point begins with a mark, as in "#1, 2.5, 4, A"
        lines = [
            line if _is_attached(line) else kept for line, kept in zip(lines, plain, strict=True)
        ]
        separator, _ = _find_separator(_opening(lines))
    rows = limited(_split(lines, separator))
    rows = with_units([row for row in rows if not _RULE.fullmatch("".join(row.cells))])
    return Grid(_with_labels_whole(rows) if separator == _SEPARATORS[-1] else rows, separator)


def _is_attached(line: str) -> bool:
    """Whether the line's first character is part of a cell, as in #1 or #ff0000."""
    return line.lstrip()[1:2] != " "


def _opening(lines: list[str]) -> list[str]:
    return "".join(islice(filter(str.strip, lines), 1000))[:100_000].splitlines(keepends=True)


def _find_separator(opening: list[str]) -> tuple[str, int]:
    """The separator that gives the tidiest table, and the width of that table."""
    tables = {separator: _attempt(opening, separator) for separator in _SEPARATORS}
    best = max(tables, key=lambda separator: _tidiness(tables[separator]))
    return best, usual_width(tables[best])


def _attempt(lines: list[str], separator: str) -> list[Row]:
    try:
        return with_units(list(islice(_split(lines, separator), _OPENING)))
    except Problem:
        return []


def _tidiness(rows: list[Row]) -> tuple[int, int, int]:
    """How many rows are points of one width, how many fit that width, and how cleanly."""
    width = usual_width(rows)
    fitting = [row.cells for row in rows if len(row.cells) == width]
    miscut = sum(is_word(c) for cells in fitting for c in cells if _RUN_TOGETHER.fullmatch(c))
    return sum(map(holds_numbers, fitting)), len(fitting), -miscut


def _without_comments(lines: list[str], plain: list[str], separator: str, width: int) -> list[str]:
    """A line that begins with # or % is a comment, unless it fits as the header or as a point."""
    first = next((r.line for r in _attempt(plain, separator) if holds_numbers(r.cells)), len(lines))

    def fits(number: int, line: str) -> bool:
        try:
            rows = list(_split([line], separator))
        except Problem:
            return False
        if not rows or abs(len(cells := rows[0].cells) - width) > 1:
            return False
        if number < first and not any(map(is_number, cells)):
            return len(cells) - (cells[0] in ("#", "%")) in (width - 1, width)
        return (
            len(cells) == width and _is_attached(line) and holds_numbers(with_units(rows)[0].cells)
        )

    marked = (i for i, line in enumerate(lines) if line is not plain[i])
    kept = {i for i in islice(marked, MAX_ROWS) if fits(i + 1, lines[i])}
    return [line if i in kept else plain[i] for i, line in enumerate(lines)]


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if len(separator) > 1:
        between_quotes = re.compile(f'("[^"]*")|{separator}')
        lines = (between_quotes.sub(lambda m: m[1] or "\t", line.strip()) for line in lines)
    reader = csv.reader(
        lines, delimiter="\t" if len(separator) > 1 else separator, skipinitialspace=True
    )
    start = 1
    try:
        for cells in reader:
            if cells and any(cells := [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]):
                if reader.line_num - start > 3:  # a quote that never closes swallows many rows
                    raise csv.Error
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        raise Problem("open_quote", line=start) from None


def _with_labels_whole(rows: list[Row]) -> list[Row]:
    """Where spaces separate, a last column of one-word and two-word labels is still one column."""

    def joined(row: Row) -> Row:
        words = sum(1 for _ in takewhile(is_word, reversed(row.cells)))
        if words < 2 or not holds_numbers(row.cells):
            return row
        return Row(row.line, [*row.cells[:-words], " ".join(row.cells[-words:])])

    some = [row for row in sample(rows) if holds_numbers(row.cells)]
    ragged, mended = ({len(row.cells) for row in each} for each in (some, map(joined, some)))
    return list(map(joined, rows)) if len(ragged) > 1 == len(mended) else rows
