"""The legend of a figure that leaves the page. On the page, the HTML around a figure does this job.

Each entry is a trace with no points. A mark gets one if the first word of its name is a text of
the catalogue's `key` section.
"""

import textwrap
from typing import Any

import numpy as np

from knn_app.figures.base import Figure, Trace, plain
from knn_app.figures.colours import INK, PAPER, RED, in_theme
from knn_app.figures.style import LOOKS
from knn_app.problems import abridged
from knn_app.text import Catalogue, is_wide

TYPE_SIZE = 15
_LINE_WIDTH = 150 / TYPE_SIZE  # in ems
_LONGEST_NAME = 60
# Marks whose look cannot be read off their own line or fill.
_MARKERS: dict[str, dict[str, Any]] = {
    "held": {"symbol": "circle", "color": PAPER, "line": {"color": INK, "width": 2}},
    "query": {"symbol": "star", "size": 17, "color": PAPER, "line": {"color": INK, "width": 1.5}},
    "mistakes": {"symbol": "circle-open", "size": 17, "color": RED, "line": {"width": 2}},
    "ties": {"symbol": "line-ne", "line": {"color": INK, "width": 1.5}},
    "voronoi": {"symbol": "y-up", "size": 15, "line": {"color": INK, "width": 1}},
    "subtrees": {"symbol": "triangle-up-open", "size": 17, "color": INK},
}


def legend_entries(figure: Figure, names: tuple[str, ...], say: Catalogue) -> list[Trace]:
    traces, layout = [trace for trace in figure["data"] if trace.get("x")], figure["layout"]
    labels = {label for trace in traces for label in np.ravel(trace.get("meta", [])).tolist()}
    entries = [
        _entry(names[label], _marker(symbol=LOOKS[label].symbol, color=LOOKS[label].colour))
        for label in sorted(labels if names else ())
    ]
    marks: dict[str, dict[str, Any]] = {}
    for mark in [*traces, *layout.get("images", []), *layout.get("shapes", [])]:
        marks.setdefault(kind_of(mark), mark)
        if mark.get("name", "").endswith(" best"):  # a node's outline, whatever its fill
            marks["candidates"] = {"line": mark["line"]}
    return entries + [
        _entry(say(f"key.{kind}"), _sample(kind, mark) | {"legendgroup": kind})
        for kind, mark in marks.items()
        if f"key.{kind}" in say.entries
    ]


def height_of(entries: list[Trace]) -> int:
    """In pixels, with some to spare."""
    lines = sum(1 + entry["name"].count("<br>") for entry in entries)
    return round(1.3 * TYPE_SIZE * lines + 4 * len(entries) + 20)


def kind_of(mark: dict[str, Any]) -> str:
    name = str(mark.get("name", ""))
    return "floor" if (name, mark.get("type")) == ("bayes", "line") else name.partition(" ")[0]


def _sample(kind: str, mark: dict[str, Any]) -> Trace:
    if kind in _MARKERS or "marker" in mark:
        return _marker(**_MARKERS.get(kind) or mark["marker"])
    if "fillcolor" in mark and mark.get("fill") != "tonexty":
        return _marker(symbol="square", size=16, color=mark["fillcolor"])
    return {"mode": "lines", "line": mark["line"], "opacity": mark.get("opacity", 1)}


def _marker(**style: Any) -> Trace:
    return {"mode": "markers", "marker": {"size": 13} | style}


def _entry(text: str, sample: Trace) -> Trace:
    name = "<br>".join(map(plain, _wrapped(text)))
    entry = {"type": "scatter", "x": [None], "y": [None], "name": name, "showlegend": True}
    return dict(in_theme(entry | sample, dark=False))


def _wrapped(text: str) -> list[str]:
    for characters in range(24, 0, -1):
        lines = textwrap.wrap(abridged(text, _LONGEST_NAME), characters)
        if all(sum(map(_width, line)) <= _LINE_WIDTH for line in lines):
            break
    return lines


def _width(character: str) -> float:
    """In ems, and generous, as the reader's font is not known."""
    if is_wide(character):
        return 1.05
    if character in "mwMW%@" or (character.isupper() and not character.isascii()):
        return 1
    if character in " .,:;'-ijlftr":
        return 0.4
    return 0.65 if character.isascii() and not character.isupper() else 0.8
