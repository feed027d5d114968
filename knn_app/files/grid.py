"""A file's bytes as rows of text cells, whatever its encoding and separator."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple

import chardet

from knn_app.files.cells import is_number, is_word
from knn_app.problems import Problem
from knn_app.settings import MAX_POINTS

MAX_BYTES = 10 * 2**20
MAX_COLUMNS = 1000
_MAX_ROWS = MAX_POINTS + 5000  # titles and unusable rows are not points
_MAX_UNPACKED = 6 * MAX_BYTES
_SHEET_ROWS = 2**20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# A few short labels can fit several of these, so a visitor can say which one is meant.
CODE_PAGES = ("gb18030", "cp1252", "cp1250", "cp1251", "big5", "cp932")
LIKELY_PAGES = {"en": ("gb18030", "cp1252"), "zh": ("gb18030",)}
# In order of preference. A pattern stands for runs of white space, which count as one separator.
_SEPARATORS = (",", "\t", ";", "|", "，", r"[ \t]*\t[ \t]*|[ \xa0]{2,}", r"[ \t\xa0\u3000]+")
# In GB 18030 a character's later bytes may be ASCII letters or digits.
_NON_ASCII_WORD = re.compile(
    rb"(?<![A-Za-z])[A-Za-z]*+(?:(?:[\x80-\xff]\d){2}|[\x80-\xff][@-~]?[A-Za-z]*+)++"
)
_RULE = re.compile(r"[-=:+_ ]{6,}|`{3}\w*")  # lines that only draw a table


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet counts
    cells: list[str]


class Grid(NamedTuple):
    rows: list[Row]  # without blank ones
    separator: str | None  # None in a workbook
    code_page: str | None = None  # the encoding, if it was a guess


def read_grid(content: bytes, code_pages: Sequence[str]) -> Grid:
    check_size(len(content))
    if content.startswith(b"PK\x03\x04"):
        return Grid(_workbook_rows(content), None)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Problem("old_workbook")
    encoding = chardet.detect(
        _vocabulary(content),
        max_bytes=MAX_BYTES,
        include_encodings=[*_UNICODE, *code_pages],
        prefer_superset=True,
        no_match_encoding=code_pages[-1],
    )["encoding"]
    if not encoding:
        raise Problem("not_text")
    text = content.decode(encoding, errors="replace")
    guessed = None if text.isascii() or encoding.lower().startswith("utf") else encoding
    opening = text.lstrip()[:100_000]
    separator = max(_SEPARATORS, key=lambda each: _tidiness(islice(_split(opening, each), 60)))
    rows = [
        row for row in _limited(_split(text, separator)) if not _RULE.fullmatch("".join(row.cells))
    ]
    rows = _with_labels_whole(rows) if separator == _SEPARATORS[-1] else rows
    return Grid(rows, separator, guessed and codecs.lookup(guessed).name)


def _vocabulary(content: bytes) -> bytes:
    """Each word once. chardet expects prose, and 甲, 乙, 甲, 乙 does not look Chinese to it."""
    if b"\0" in content:  # UTF-16 cannot be cut into words byte by byte
        return content
    words = islice(_NON_ASCII_WORD.finditer(content), 10 * _MAX_ROWS)
    return b" ".join(dict.fromkeys(word[0] for word in words)) or content


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Problem("too_large", limit=MAX_BYTES // 2**20)


def holds_numbers(cells: list[str]) -> bool:
    """Whether the row could be a point."""
    return len(list(islice(filter(is_number, cells[:MAX_COLUMNS]), 2))) == 2


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells among the rows that could be points; 0 if there are none."""
    widths = Counter(len(row.cells) for row in rows if holds_numbers(row.cells))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _tidiness(split: Iterator[Row]) -> tuple[int, int]:
    """How many rows a separator makes into points of one width, and how many fit that width."""
    try:
        rows = list(split)
    except Problem:
        return 0, 0
    width = usual_width(rows)
    fitting = [row for row in rows if len(row.cells) == width]
    return sum(holds_numbers(row.cells) for row in fitting), len(fitting)


def _split(text: str, separator: str) -> Iterator[Row]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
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

    sample = [row for row in rows[:: len(rows) // 100 + 1] if holds_numbers(row.cells)]
    ragged, mended = ({len(row.cells) for row in each} for each in (sample, map(joined, sample)))
    return list(map(joined, rows)) if len(ragged) > 1 == len(mended) else rows


def _limited(rows: Iterator[Row]) -> list[Row]:
    kept = list(islice(rows, _MAX_ROWS + 1))
    if len(kept) > _MAX_ROWS:
        raise Problem("too_many_rows", limit=MAX_POINTS)
    if any(len(row.cells) > MAX_COLUMNS for row in kept):
        raise Problem("too_many_columns", limit=MAX_COLUMNS)
    return kept


def _workbook_rows(content: bytes) -> list[Row]:
    """The first sheet that has numbers in it."""
    import openpyxl  # here, because it is slow to import and most visits never need it

    rows: list[Row] = []
    try:
        _check_unpacked(zipfile.ZipFile(io.BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # the size that a sheet declares is often wrong
                rows = _limited(_sheet_rows(islice(sheet.rows, _SHEET_ROWS)))
                if usual_width(rows[:100]):
                    break
    except Problem:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything
        raise Problem("bad_workbook") from error
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    """Refuse at once what would take openpyxl many seconds to find too large."""
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
        raise Problem("unpacks_too_large", limit=_MAX_UNPACKED // 2**20)
    for sheet in (name for name in archive.namelist() if "worksheets/" in name):
        rows = archive.read(sheet).split(b"</row>")
        if sum(row.count(b"</c>") >= 3 for row in rows) > MAX_POINTS + 1:  # one is the header
            raise Problem("too_many_rows", limit=MAX_POINTS)


def _sheet_rows(rows: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
    for line, values in enumerate(rows, start=1):
        cells = [_as_text(value) for value in values[: MAX_COLUMNS + 1]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _as_text(cell: Any) -> str:
    value = cell.value
    if type(value) is int and set(cell.number_format) == {"0"}:  # shown as 01
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, float):
        # A trailing 0 keeps 1.234 from being read as a thousand and more.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value).removesuffix(".0"))
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value).strip()
