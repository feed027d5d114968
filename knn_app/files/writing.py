"""CSV that Excel opens correctly, and in which no text runs as a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from knn_app.files.cells import is_number

# Text that a spreadsheet would run gets an apostrophe in front, and loses it when read back.
_FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"-\d*[.,]?\d+([eE][-+]?\d+)?")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def as_it_came(cell: str) -> str:
    """For a cell of somebody's table. +5, -35% and a dash for a gap are no formulas."""
    return cell if is_number(cell) or cell in ("-", "+") else guarded(unguarded(cell))


def write_csv(rows: Iterable[Sequence[object]], guard: Callable[[str], str] = guarded) -> bytes:
    out = io.StringIO()
    # Text is quoted, so that a ; in it cannot start a cell where Excel splits at semicolons.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
