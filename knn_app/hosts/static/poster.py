"""The default scene's picture as SVG, which a browser can show before any script has loaded."""

import re
from typing import Any

import numpy as np
from markupsafe import Markup

from knn_app.figures.base import to_pixels
from knn_app.figures.style import LOOKS
from knn_app.hosts.static.opening import first_frame

_WIDTH, _HEIGHT, _DENSITY = 900, 640, 1.5
_OUTLINE_SIZE = 14  # of a look's outline, in its own units
_CORNER = re.compile(r"([^MLZ,]+),([^MLZ,]+)")


def poster(dark: bool) -> Markup:
    """The engine's own figure, without its axes."""
    parts = first_frame(_WIDTH, _HEIGHT, _DENSITY, dark)
    name = parts["about"]["figures"][0]
    layout = parts[f"{name}.layout"]
    (left, right), (bottom, top) = (
        to_pixels(layout, axis, layout[f"{axis}axis"]["range"]) for axis in "xy"
    )
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    drawn = [
        _element("image", **box, href=image["source"], preserveAspectRatio="none")
        for image in parts[f"{name}.images"]
    ]
    drawn += [_shape(each, layout) for each in layout["shapes"] if each["layer"] != "above"]
    drawn += [_markers(trace, layout) for trace in parts[f"{name}.data"] if "marker" in trace]
    drawn += [_shape(each, layout) for each in layout["shapes"] if each["layer"] == "above"]
    view = " ".join(map(str, box.values()))
    return _element("svg", *drawn, viewBox=view, preserveAspectRatio="xMidYMid slice")


def _markers(trace: dict[str, Any], layout: dict[str, Any]) -> Markup:
    marker = trace["marker"]
    look = next(look for look in LOOKS if look.symbol == marker["symbol"])
    scale = round(marker["size"] / look.size / _OUTLINE_SIZE, 3)
    places = zip(*(to_pixels(layout, axis, trace[axis]) for axis in "xy"), strict=True)
    marks = [
        _element("path", d=look.outline, transform=f"translate({x} {y}) scale({scale})")
        for x, y in places
    ]
    return _element("g", *marks, fill=marker["color"], **_stroke(marker["line"]))


def _shape(shape: dict[str, Any], layout: dict[str, Any]) -> Markup:
    corners = np.array(_CORNER.findall(shape["path"]), dtype=float).reshape(-1, 2)
    if shape.get("xsizemode") == "pixel":
        anchor = [to_pixels(layout, axis, [shape[f"{axis}anchor"]])[0] for axis in "xy"]
        pixels = anchor + corners * (1, -1)
    else:
        pixels = np.transpose([to_pixels(layout, "xy"[i], corners[:, i]) for i in range(2)])
    written = (f"{x:.1f},{y:.1f}" for x, y in pixels)
    path = _CORNER.sub(lambda corner: next(written), shape["path"])
    return _element("path", d=path, fill=shape.get("fillcolor", "none"), **_stroke(shape["line"]))


def _stroke(line: dict[str, Any]) -> dict[str, Any]:
    return {"stroke": line["color"], "stroke-width": round(line["width"], 2)}


def _element(tag: str, *children: Markup, **attributes: object) -> Markup:
    written = Markup().join(Markup(' {}="{}"').format(*each) for each in attributes.items())
    return Markup("<{0}{1}>{2}</{0}>").format(tag, written, Markup().join(children))
