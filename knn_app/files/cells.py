"""Numbers as people type them: 1.5, 1,5, 52 000, $1,234.50, 12%."""

import math
import re
import unicodedata
from collections.abc import Iterable

from knn_app.settings import MAX_COORDINATE

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "-", "."})

_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_DECORATION = re.compile(r"^'|[$€£¥]\s*(?=[-+\d.])|\s*[$€£¥%]$")
_DEBT = re.compile(r"\((.+)\)|(.+)-")  # as accountants write a negative number


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that can read it. 1,234 has two."""
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell[:60]).translate(_SIGNS))
    text = f"-{debt[1] or debt[2]}" if (debt := _DEBT.fullmatch(text)) else text
    values = {
        mark: float(re.sub(rf"[^-+0-9eE{mark}]", "", text).replace(",", "."))
        for mark, pattern in _PATTERNS.items()
        if len(cell) < 60 and pattern.fullmatch(text) and not text.endswith(",")
    }
    return {mark: value for mark, value in values.items() if abs(value) <= MAX_COORDINATE}


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def decimal_mark(cells: Iterable[dict[str, float]]) -> str | None:
    """The mark that these readings show to be in use, if any of them can only be read one way."""
    marks = [next(iter(values)) for values in cells if len(values) == 1]
    return max(".,", key=marks.count) if marks else None


def value_of(values: dict[str, float], mark: str) -> float:
    return values.get(mark, next(iter(values.values()), math.nan))
