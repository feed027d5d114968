"""A figure of the page, dressed to stand alone on a slide. The browser makes the PNG or SVG."""

import html
import textwrap
from typing import Any

from knn_app.figures.base import PLAIN_FONT, Figure
from knn_app.problems import abridged
from knn_app.scene.viewport import Screen
from knn_app.text import Catalogue

SLIDE = Screen(900, 600, density=2)
_HEADING, _LEGEND = 44, 220  # pixels above the figure for the title, and beside it for the legend
_LINES = {name: f"reading.{name}" for name in ("train", "cv", "test")} | {
    name: f"cost.{name}" for name in ("scan", "tree", "ring", "nearest", "farthest")
}


def for_a_slide(figure: Figure, title: str, names: tuple[str, ...], say: Catalogue) -> Figure:
    layout, margin = figure["layout"], figure["layout"]["margin"]
    traces = [trace | _legend_entry(trace, names, say) for trace in figure["data"]]
    bayes = {
        "showlegend": True,
        "name": say("setting.bayes" if layout["images"] else "reading.bayes"),
    }
    legend = _LEGEND * any(trace.get("showlegend", True) for trace in traces)
    return {
        "data": traces,
        "layout": layout
        | {
            "width": layout["width"] + legend,
            "height": layout["height"] + _HEADING,
            "margin": margin | {"t": margin["t"] + _HEADING, "r": margin["r"] + legend},
            "paper_bgcolor": "white",
            "font": layout["font"] | {"family": PLAIN_FONT},
            "showlegend": True,
            "legend": {"font": {"size": 16}},
            "title": {"text": title, "xref": "paper", "x": 0, "y": 0.965},
            "shapes": [
                each | bayes if each["name"] == "bayes" else each
                for each in layout.get("shapes", [])
            ],
        },
    }


def _legend_entry(trace: dict[str, Any], names: tuple[str, ...], say: Catalogue) -> dict[str, Any]:
    name, drawn = trace.get("name", ""), {"type": trace["type"].removesuffix("gl")}
    if name in ("training", "held out"):
        lines = textwrap.wrap(abridged(names[trace["meta"]], 36), 18)
        text = "<br>".join(html.escape(line, quote=False) for line in lines)
        return drawn | {"name": text if name == "training" else say("figure.hollow", name=text)}
    return drawn | ({"name": say(_LINES[name])} if name in _LINES else {"showlegend": False})
