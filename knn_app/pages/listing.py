"""The lines of `knn_core.textbook` behind each page, read from its source."""

import inspect
import io
import keyword
import tokenize
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from knn_core import textbook

type Definition = Callable[..., object]  # a function or a class

_CLASSIFIER: tuple[Definition, ...] = (
    textbook.classify,
    textbook.scan,
    textbook.distance,
    textbook.vote,
    textbook.weigh,
)
_VALIDATION = (textbook.cross_validate, textbook.error_rate, textbook.classify)
_BEHIND: dict[str, tuple[Definition, ...]] = {
    "curve": (textbook.best_k, *_VALIDATION),
    "compare": (textbook.error_rate, *_CLASSIFIER),
    "folds": _VALIDATION,
    "grid": (textbook.best_k, *_VALIDATION, textbook.distance),
    "confusion": _VALIDATION,
    "regression": (textbook.regress, textbook.scan, textbook.distance),
    "build": (textbook.build, textbook.in_order, textbook.Node),
    "search": (textbook.search, textbook.Ball, textbook.nearest, textbook.vote),
    "cost": (textbook.scan, textbook.nearest, textbook.search, textbook.Ball),
}


class Line(NamedTuple):
    number: int  # in its file
    indent: int
    pieces: list[tuple[str, str]]  # what follows the indent: each a kind ("" if plain) and a text

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


class Source(NamedTuple):
    name: str
    file: str
    lines: list[Line]


def listing(page: str) -> dict[str, Any]:
    """The values for `code.html`. A page that names no functions gets the classifier's."""
    return {"sources": [_source(each) for each in _BEHIND.get(page, _CLASSIFIER)]}


def excerpt(function: Definition, marks: dict[str, str]) -> list[tuple[Line, str]]:
    """A short function for a small panel: without its types, docstring and comments.

    `marks` names some lines by a piece of their text. Each line comes with its name, or with "".
    """
    head, *body = _source(function).lines
    arguments = ", ".join(inspect.signature(function).parameters)
    head = head._replace(pieces=[*head.pieces[:3], ("", f"({arguments}):")])
    code = [line for line in body if line.pieces and line.pieces[0][0] != "comment"]
    return [
        (line, next((name for piece, name in marks.items() if piece in line.text), ""))
        for line in (head, *code)
    ]


@cache
def _source(definition: Definition) -> Source:
    texts, first = inspect.getsourcelines(definition)
    spans: list[list[tuple[int, int, str]]] = [[] for _ in texts]
    previous = ""
    for token in tokenize.generate_tokens(io.StringIO("".join(texts)).readline):
        if kind := _kind(token, previous):
            (top, start), (bottom, stop) = token.start, token.end
            for row in range(top, bottom + 1):
                span = start if row == top else 0, stop if row == bottom else len(texts[row - 1])
                spans[row - 1].append((*span, kind))
        previous = token.string
    lines = [_line(first + i, text.rstrip(), spans[i]) for i, text in enumerate(texts)]
    return Source(definition.__name__, definition.__module__.replace(".", "/") + ".py", lines)


def _kind(token: tokenize.TokenInfo, previous: str) -> str:
    if token.type == tokenize.COMMENT or token.string.startswith('"""'):
        return "comment"
    if previous in ("def", "class"):
        return "name"
    return "keyword" if keyword.iskeyword(token.string) else ""


def _line(number: int, text: str, spans: list[tuple[int, int, str]]) -> Line:
    done = indent = len(text) - len(text.lstrip())
    pieces = []
    for start, stop, kind in spans:
        pieces += [("", text[done:start]), (kind, text[max(done, start) : stop])]
        done = stop
    return Line(number, indent, [piece for piece in (*pieces, ("", text[done:])) if piece[1]])
