"""Numbers as people type them: 1.5, 1,5, 52 000, $1,234.50, 12%, 39.1 mm."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from knn_app.settings import MAX_COORDINATE
from knn_core.arrays import Floats

SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
MISSING = SPREADSHEET_ERRORS | {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "-", "."}

_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_DECORATION = re.compile(r"^'|[$€£¥]\s*(?=[-+\d.])|\s*[$€£¥%]$")
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,30})?")
_PLAIN_LINES = re.compile(rf"(?:{_PLAIN.pattern}\n)*+")
_DEBT = re.compile(r"\((.+)\)|(.+)-")  # as accountants write a negative number
_WITH_UNIT = re.compile(r"(.{0,40}\d)\s?((?:[°℃℉]|[^\W\d_]){1,12}(?:/[^\W\d_]{1,6})?[23]?\.?)")
# 3rd, 3 Jan and 3班 name something, and do not measure it.
_NOT_UNITS = re.compile(
    r"st|nd|rd|th|[ap]m|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*|[月日号班类组级]|年级",
    re.IGNORECASE,
)


class Numeral(str):
    """A cell as it came, whose value is known from more than its own text."""

    __slots__ = ("unit", "values")
    unit: str
    values: dict[str, float]


def numeral(text: str, values: dict[str, float], unit: str = "") -> Numeral:
    cell = Numeral(text)
    cell.values, cell.unit = values, unit
    return cell


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that can read it. 1,234 has two."""
    values = cell.values if isinstance(cell, Numeral) else _parsed(cell)
    return {mark: value for mark, value in values.items() if abs(value) <= MAX_COORDINATE}


def _parsed(cell: str) -> dict[str, float]:
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell[:60]).translate(_SIGNS))
    text = f"-{debt[1] or debt[2]}" if (debt := _DEBT.fullmatch(text)) else text
    return {
        mark: float(re.sub(rf"[^-+0-9eE{mark}]", "", text).replace(",", "."))
        for mark, pattern in _PATTERNS.items()
        if len(cell) < 60 and pattern.fullmatch(text) and not text.endswith(",")
    }


def plain_numbers(cells: list[str]) -> Floats | None:
    """A whole column at once, if it holds only numbers such as -12.5, as most do."""
    text = "\n".join([*cells, ""])
    plain = text.count("\n") == len(cells) and _PLAIN_LINES.fullmatch(text)
    return np.array(cells, dtype=np.float64) if plain else None


def as_quantity(cell: str) -> Numeral | None:
    """A number and its unit, if that is what the cell could be. Only its column can tell."""
    parts = _WITH_UNIT.fullmatch(cell)
    if parts and not _NOT_UNITS.fullmatch(parts[2]) and is_number(parts[1]) and not is_number(cell):
        return numeral(cell, readings(parts[1]), parts[2])
    return None


def unit_of(cell: str) -> str:
    return cell.unit if isinstance(cell, Numeral) else "%" * cell.endswith(("%", "％"))


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or readings(cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def decimal_mark(cells: Iterable[dict[str, float]]) -> str | None:
    """The mark that these readings show to be in use, if any of them can only be read one way."""
    marks = [next(iter(values)) for values in cells if len(values) == 1]
    return max(".,", key=marks.count) if marks else None


def value_of(values: dict[str, float], mark: str) -> float:
    return values.get(mark, next(iter(values.values()), math.nan))
