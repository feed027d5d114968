"""Formats that declare their columns: Weka's ARFF, and Orange's header rows."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from knn_app.files.rows import MAX_COLUMNS, Declared, Grid, Row, holds_numbers, limited
from knn_app.problems import Problem

_ARFF_START = re.compile(r"(?:\s*+[%#][^\r\n]*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
# Commas and spaces both separate. % begins a comment, and { a list of values or a row's weight.
_ARFF_WORD = re.compile(r"""(['"])((?:\\.|(?!\1)[^\\])*+)\1|(%.*)|([{}]|[^\s,{}%]+)""")
_ARFF_NUMBERS = {"numeric", "real", "integer"}

_ORANGE_NUMBERS = {"c", "continuous", "n", "numeric", ""}
_ORANGE_TYPES = _ORANGE_NUMBERS | {
    "d",
    "discrete",
    "categorical",
    "s",
    "string",
    "text",
    "t",
    "time",
}
_ORANGE_FLAGS = re.compile(
    r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=(?:\\ |\S)*+)(?: +|$))*+"
)
_ORANGE_PREFIX = re.compile(r"(?:([cmiw]?[CNDST]?|[CNDST][cmiw])#(?=.))?(.*)", re.DOTALL)


def is_arff(text: str) -> bool:
    return bool(_ARFF_START.match(text))


def read_arff(text: str) -> Grid:
    lines, declared = _arff_lines(text), Declared([], set())
    for _, (keyword, *words) in lines:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute" and len(words) > 1:
            if words[1].lower() not in _ARFF_NUMBERS:
                declared.unmeasured.add(len(declared.names))
            declared.names.append(words[0])
    if len(declared.names) > MAX_COLUMNS:
        raise Problem("too_many_columns", limit=MAX_COLUMNS)
    return Grid(limited(map(_arff_point, lines)), ",", declared)


def _arff_lines(text: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        found = islice(_ARFF_WORD.finditer(line), MAX_COLUMNS + 1)
        if words := [m[4] or re.sub(r"\\(.)", r"\1", m[2]).strip() for m in found if not m[3]]:
            yield Row(number, words)


def _arff_point(row: Row) -> Row:
    if row.cells[0] == "{":
        raise Problem("sparse_arff", line=row.line)
    return Row(row.line, row.cells[:-3]) if row.cells[-3::2] == ["{", "}"] else row


def with_orange_header(grid: Grid) -> Grid:
    """Orange writes rows of types and of roles under the names, or prefixes such as cD#kind."""
    if len(grid.rows) < 2:
        return grid
    (_, names), (_, types), *rows = grid.rows
    if _are_orange_types(types, names):
        has_flags = rows and all(map(_ORANGE_FLAGS.fullmatch, rows[0].cells))
        flags = rows.pop(0).cells if has_flags else []
    else:
        parts = [match for match in map(_ORANGE_PREFIX.fullmatch, names) if match]
        if sum(bool(part[1]) for part in parts) < 2 or holds_numbers(names):
            return grid
        names, rows = [part[2] for part in parts], grid.rows[1:]
        types = [re.sub("[a-z]", "", part[1] or "").lower() for part in parts]
        flags = [re.sub("[A-Z]", "", part[1] or "") for part in parts]
    roles = [{word[0] for word in cell.split() if word.isalpha()} for cell in flags[: len(names)]]
    unmeasured = {column for column, kind in enumerate(types) if kind not in _ORANGE_NUMBERS}
    unmeasured |= {column for column, role in enumerate(roles) if role & set("miw")}
    label = next((column for column, role in enumerate(roles) if "c" in role), None)
    return replace(grid, rows=rows, declared=Declared(names, unmeasured, label))


def _are_orange_types(types: list[str], names: list[str]) -> bool:
    """A category's type may also be the list of its values."""
    return (
        sum(map(bool, names)) >= len(types) >= len(names) - 1
        and sum(kind in _ORANGE_TYPES for kind in types if kind) >= 2
        and all(kind in _ORANGE_TYPES or " " in kind for kind in types)
        and not holds_numbers(types)
    )
