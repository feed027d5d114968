"""What all figures share: the size, the type and the look of an axis."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knn_app.figures.colours import AXIS, CLEAR, GRID, INK, Colour
from knn_app.scene.viewport import Screen
from knn_app.text import is_wide

type Figure = dict[str, Any]
type Trace = dict[str, Any]

PAGE_FONT = "knn-sans, sans-serif"
PLAIN_FONT = "Helvetica, Arial, sans-serif"  # for figures that leave the page and its font


def figure(screen: Screen, traces: list[Trace], **layout: Any) -> Figure:
    return {
        "data": traces,
        "layout": {
            "width": screen.width,
            "height": screen.height,
            "margin": screen.margin._asdict() | {"autoexpand": False},
            "font": {"family": PAGE_FONT, "size": 15, "color": INK},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "showlegend": False,
        }
        | layout,
    }


def axis(title: str, limits: Sequence[float], **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 16}},
        "type": "linear",
        "range": list(limits),
        "showgrid": False,
        "gridcolor": GRID,
        "zeroline": False,
        "showline": True,
        "linecolor": AXIS,
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": AXIS,
    } | more


def line_trace(name: str, x: ArrayLike, y: ArrayLike, colour: Colour, **line: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines" if np.size(x) > 12 else "lines+markers",
        "name": name,
        "x": np.asarray(x).tolist(),
        "y": np.asarray(y).tolist(),
        "line": {"color": colour, "width": 3, "simplify": False} | line,
    }


def plain(text: str) -> str:
    """A user's text, so that Plotly finds no tag, %{template} or $formula$ in it."""
    text = html.escape(text, quote=False).replace("%{", "&#37;{")
    return text.replace("$", "&#36;") if text.count("$") > 1 else text


def label(text: str, x: float, y: float, **style: Any) -> dict[str, Any]:
    """An annotation. Plotly reads tags in it, so it is only for the app's own words."""
    return {"text": text, "x": x, "y": y, "showarrow": False} | style


def width_of(text: str, size: float) -> float:
    """About how many pixels wide it is in the page's font."""
    return size * sum(1 if is_wide(letter) else 0.48 for letter in text)


def to_pixels(layout: dict[str, Any], name: str, values: ArrayLike) -> list[float]:
    """Where values of the "x" or "y" axis are, in pixels from the figure's top left corner."""
    margin, scale = layout["margin"], layout[f"{name}axis"]
    ends = {
        "x": (margin["l"], layout["width"] - margin["r"]),
        "y": (layout["height"] - margin["b"], margin["t"]),
    }[name]
    numbers = np.asarray(values)
    places = np.log10(numbers) if scale["type"] == "log" else numbers
    return [round(float(pixel), 2) for pixel in np.interp(places, scale["range"], ends)]
