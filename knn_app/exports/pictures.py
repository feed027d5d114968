"""A figure of the page, dressed to stand alone on a slide. The browser makes the PNG or SVG."""

import html
from typing import Any

from knn_app.figures.frames import Figure
from knn_app.text import Catalogue
from knn_app.viewport import Screen

SLIDE = Screen(960, 600, density=2)
_HEADING = 44  # pixels above the figure, for the title and the legend
_LINES = {"train": "reading.train", "cv": "reading.cv", "test": "reading.test"} | {
    name: f"cost.{name}" for name in ("scan", "tree", "ring", "nearest", "farthest")
}


def for_a_slide(figure: Figure, names: tuple[str, ...], say: Catalogue) -> Figure:
    layout = figure["layout"]
    top = layout["margin"]["t"]
    return {
        "data": [trace | _legend_entry(trace, names, say) for trace in figure["data"]],
        "layout": layout
        | {
            "height": layout["height"] + _HEADING,
            "margin": layout["margin"] | {"t": top + _HEADING},
            "paper_bgcolor": "white",
            "showlegend": True,
            "legend": {
                "orientation": "h",
                "x": 1,
                "xanchor": "right",
                "y": 1 + top / (layout["height"] - top - layout["margin"]["b"]),
                "yanchor": "bottom",
                "font": {"size": 17},
            },
            "title": {"text": layout.get("meta", ""), "xref": "paper", "x": 0, "y": 0.965},
        },
    }


def _legend_entry(trace: dict[str, Any], names: tuple[str, ...], say: Catalogue) -> dict[str, Any]:
    name, drawn = trace.get("name", ""), {"type": trace["type"].removesuffix("gl")}
    if name == "training":
        return drawn | {"name": html.escape(names[trace["meta"]], quote=False)}
    return drawn | ({"name": say(_LINES[name])} if name in _LINES else {"showlegend": False})
