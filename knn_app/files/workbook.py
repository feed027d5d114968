"""One sheet of an .xlsx workbook, with each cell as the spreadsheet shows it."""

import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from knn_app.files.cells import Numeral, numeral
from knn_app.files.rows import (
    MAX_BYTES,
    MAX_COLUMNS,
    Grid,
    Origin,
    Row,
    limited,
    usual_width,
    with_units,
)
from knn_app.problems import Problem
from knn_app.settings import MAX_POINTS
from knn_app.text import Catalogue

_MAX_UNPACKED = 6 * MAX_BYTES
_SHEET_ROWS = 2**20
_SIDE_SHEETS = re.compile(r"summary|overview|notes?|read ?me|汇总表?|摘要|说明", re.IGNORECASE)
_FORMULA = re.compile(
    rb'<c r="(\w+)"([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?'
)  # its cell, its attributes and its result
_CONTROL = re.compile("_x00[01][0-9A-F]_")  # how a workbook spells a carriage return and the like
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # parts of a number format that are only shown


class SheetProblem(Problem):
    """One sheet cannot be read, and the workbook has others."""

    def __init__(self, cause: Problem, origin: Origin) -> None:
        self.cause, self.origin = cause, origin
        super().__init__("in_sheet", sheet=origin.sheet, names=", ".join(origin.sheets))

    def tell(self, say: Catalogue) -> str:
        return say("problem.in_sheet", **self.values, cause=self.cause.tell(say))


def in_its_sheet(problem: Problem, origin: Origin) -> Problem:
    return SheetProblem(problem, origin) if len(origin.sheets) > 1 else problem


def read_workbook(content: bytes, wanted: str | int | None) -> Grid:
    import openpyxl  # here, because it is slow to import and most visits never need it

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        _check_archive(archive)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {s.title: s for s in book.worksheets if s.sheet_state == "visible"}
            name = _usual_sheet(sheets) if wanted is None else _named_sheet(list(sheets), wanted)
            xml = archive.read(sheets[name]._worksheet_path)
            blank = _uncalculated(xml, archive)
            kept = content if len(sheets) > 1 else b""
            origin = Origin(kept, None, name, tuple(sheets), next(iter(blank), None))
            try:
                _check_length([xml])
                rows = limited(_rows(sheets[name], set(blank)))
            except Problem as problem:
                raise in_its_sheet(problem, origin) from None
    except Problem:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything
        raise Problem("bad_workbook") from error
    width = max((len(row.cells) for row in rows), default=0)
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    return Grid(with_units(_with_percentages(rows)), None, origin=origin)


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse at once what would take openpyxl many seconds to find too large."""
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
        raise Problem("unpacks_too_large", limit=_MAX_UNPACKED // 2**20)
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels") + _book_xml(archive):
        raise Problem("strict_workbook")
    names = (name for name in archive.namelist() if re.search(r"worksheets/[^/]*\.xml$", name))
    _check_length(list(map(archive.read, names)))


def _book_xml(archive: zipfile.ZipFile) -> bytes:
    return b"".join(archive.read(n) for n in archive.namelist() if n.endswith("workbook.xml"))


def _check_length(sheets: list[bytes]) -> None:
    """That at least one of these is short enough. One of its rows is the header."""
    lengths = (sum(row.count(b"</c>") >= 3 for row in xml.split(b"</row>")) for xml in sheets)
    if min(lengths, default=0) > MAX_POINTS + 1:
        raise Problem("too_many_rows", limit=MAX_POINTS)


def _usual_sheet(sheets: dict[str, Any]) -> str:
    """The first with numbers in it. A summary is read only if there is nothing else."""
    summaries = []
    for name, sheet in sheets.items():
        rows = with_units(list(islice(_rows(sheet, set()), 100)))
        if usual_width(rows):
            if len(rows) > 3 and not _SIDE_SHEETS.fullmatch(name):
                return name
            summaries.append(name)
    return [*summaries, *sheets][0]


def _named_sheet(names: list[str], wanted: str | int) -> str:
    for position, name in enumerate(names):
        if wanted == position if isinstance(wanted, int) else wanted.casefold() == name.casefold():
            return name
    raise Problem("no_such_sheet", sheet=str(wanted), names=", ".join(names))


def _uncalculated(xml: bytes, archive: zipfile.ZipFile) -> list[str]:
    """Cells of formulas that a program wrote, leaving their results empty or all 0."""
    formulas = _FORMULA.findall(xml)
    stand_ins = {result for *_, result in formulas} == {b"0"} and (
        b'fullCalcOnLoad="1"' in _book_xml(archive)
    )
    return [
        cell.decode()
        for cell, attributes, result in formulas
        if stand_ins or not (result or b't="str"' in attributes)
    ]


def _rows(sheet: Any, blank: set[str]) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    for line, row in enumerate(islice(sheet.rows, _SHEET_ROWS), start=1):
        cells = [
            "" if cell.value is None or (blank and cell.coordinate in blank) else _as_text(cell)
            for cell in row[: MAX_COLUMNS + 1]
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _as_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _as_numeral(value, cell.number_format)
    if isinstance(value, datetime.datetime) and "h" not in cell.number_format.lower():
        return str(value).removesuffix(" 00:00:00")
    return _CONTROL.sub("", str(value)).strip()


def _as_numeral(value: float, style: str) -> Numeral:
    text, unit = repr(value).removesuffix(".0"), ""
    if "%" in style and "%" in _LITERAL.sub("", style):
        text, unit = f"{_in_hundredths(value):f}%", "%"
    elif isinstance(value, int) and set(style) == {"0"}:  # shown as 01
        text = text.zfill(len(style))
    return numeral(text, dict.fromkeys(".,", float(value)), unit)


def _in_hundredths(value: float) -> Decimal:
    return Decimal(repr(value)).scaleb(2).normalize()  # in binary, 0.07 × 100 is not 7


def _with_percentages(rows: list[Row]) -> list[Row]:
    """A workbook stores 35% as 0.35. In a column of percentages it counts as 35, as in a CSV."""
    for column in zip(*(row.cells for row in rows), strict=True):
        numbers = [cell for cell in column if isinstance(cell, Numeral)]
        units = Counter(cell.unit for cell in numbers)
        if units["%"] >= units[""]:
            for cell in numbers:
                cell.values = dict.fromkeys(".,", float(_in_hundredths(cell.values["."])))
    return rows
