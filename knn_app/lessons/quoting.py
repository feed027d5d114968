"""Finding LaTeX in double quotation marks, where TOML reads \\frac as a form feed and "rac"."""

import re

from knn_app.lessons.facts import Unknown

# Comments and single-quoted strings are matched too, so that quotation marks in them are skipped.
_STRINGS = re.compile(
    r"#[^\n]*|'''.*?'{3,5}|'[^'\n]*'"
    r'|(?P<double>"""(?:\\.?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.|[^\\"\n])*"?)',
    re.DOTALL,
)
_FORMULAS = re.compile(r"\\\\\$|\$\$?(?P<latex>[^$]+)\$\$?")
# A backslash that is meant for TOML: \\, \", a character's number, a line's end, a lone \n or \t.
_ESCAPES = re.compile(r'\\(?:[\\"]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[ \t]*\n|[nt](?![a-zA-Z]))')


def check_formulas(source: str) -> None:
    """`source` is a file's text. Once it is parsed, the \\n of \\nu is like any line break."""
    for string in _STRINGS.finditer(source):
        for formula in _FORMULAS.finditer(string["double"] or ""):
            if "\\" in _ESCAPES.sub("", formula["latex"] or ""):
                line = source.count("\n", 0, string.start() + formula.start()) + 1
                raise Unknown(
                    f"on line {line}, the formula {formula[0]} is in double quotation marks, which "
                    "swallow its backslashes. Put that text in single quotation marks"
                )
