"""A figure of the page, dressed to stand alone on a slide. The browser makes the PNG or SVG."""

from typing import Any

from knn_app.exports.legends import TYPE_SIZE, height_of, legend_entries
from knn_app.figures.base import PLAIN_FONT, Figure, label
from knn_app.figures.colours import PAPER, QUIET_INK
from knn_app.scene.viewport import Screen
from knn_app.settings import Settings
from knn_app.text import Catalogue, numbers

SLIDE = Screen(900, 600, density=2)
_HEADING, _LEGEND = 70, 220  # pixels above the figure for the title, and beside it for the legend
_EDGE = 20  # added to the left and below, where a wider font than the page's needs room


def for_a_slide(
    name: str,
    figure: Figure,
    k: int | None,
    settings: Settings,
    names: tuple[str, ...],
    say: Catalogue,
) -> Figure:
    """The plot keeps its size, so that circles stay round. `k` is that of its regions or search."""
    layout, margin = figure["layout"], figure["layout"]["margin"]
    entries = legend_entries(figure, () if settings.regressing else names, say)
    wide = layout["width"] - margin["l"] - margin["r"]
    high = layout["height"] - margin["t"] - margin["b"]
    room = {
        "l": margin["l"] + _EDGE,
        "r": margin["r"] + _LEGEND - _EDGE,
        "t": margin["t"] + _HEADING,
        "b": max(margin["b"] + _EDGE, height_of(entries) - high),
    }
    size = {"width": wide + room["l"] + room["r"], "height": high + room["t"] + room["b"]}
    dressed: dict[str, Any] = size | {
        "margin": margin | room,
        "paper_bgcolor": PAPER.light,
        "font": layout["font"] | {"family": PLAIN_FONT},
        "showlegend": True,
        "legend": {
            "font": {"size": TYPE_SIZE},
            "x": 1 + (margin["r"] + 6) / wide,
            "xanchor": "left",
            "maxheight": high + room["b"],
            "traceorder": "normal",
        },
        "title": {
            "text": say.first(f"title.{_subject(name, layout)}", f"page.{settings.page}"),
            "xref": "paper",
            "x": 0,
            "y": 1 - 16 / size["height"],
            "yanchor": "top",
        },
    }
    if subtitle := _settings(name, k, settings):
        above = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        style = above | {"yshift": margin["t"] + 6, "font": {"color": QUIET_INK.light}}
        dressed["annotations"] = [*layout.get("annotations", []), label(subtitle, 0, 1, **style)]
    if name in (
        "errors",
        "heat",
        "squared",
        "parts",
    ):  # on the page, this axis also says how to set k
        dressed["xaxis"] = layout["xaxis"] | {"title": layout["xaxis"]["title"] | {"text": "k"}}
    traces = [
        trace | {"type": trace["type"].removesuffix("gl"), "showlegend": False}
        for trace in figure["data"]
    ]
    return {"data": traces + entries, "layout": layout | dressed}


def _subject(name: str, layout: dict[str, Any]) -> str:
    if name in ("confusion", "curve", "grid") and not layout["images"]:
        return "points"
    if name == "folds" or name.startswith(("build", "search")):
        return name.partition("-")[0]
    if layout["images"]:
        lowest: str = layout["images"][0]["name"]
        return lowest if lowest in ("boundaries", "voronoi") else "regions"
    return "points" if name in ("playground", "data", "unready") else name


def _settings(name: str, k: int | None, settings: Settings) -> str:
    """The k and p that the figure depends on."""
    k = int(settings.seek) if name in ("by-size", "by-dimension") else k
    if settings.regressing:
        return f"k = {k}" if k else ""
    p = f"p = {numbers.exactly(settings.p)}"
    return f"k = {k}, {p}" if k else p if name in ("errors", "gap") else ""
