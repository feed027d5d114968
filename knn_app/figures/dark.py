"""The dark theme: each colour of the figures, and the one that takes its place."""

from typing import Any

from knn_app.figures.style import BACKING, INK

_PAPER = "#141922"
_DARK = {
    INK: "#e8ecf3",
    "white": _PAPER,
    "#ffffff": _PAPER,
    BACKING: "rgba(20,25,34,0.9)",
    # Axes, grids and quiet lines.
    "#aab2c0": "#5b6578",
    "#e6e9ef": "#2a3240",
    "#566074": "#a9b2c3",
    "#6b7385": "#98a2b5",
    "#b7bdc9": "#667085",
    # The classes that are too dark to see.
    "#0072b2": "#3d9be0",
    "#56b4e9": "#a5dcf7",
    "#009e73": "#1fbf8f",
    "#332288": "#8f7ff0",
    "#882255": "#c94f8c",
    "#555555": "#b5b5b5",
    # Curves.
    "#243b6b": "#9db8f0",
    "rgba(36,59,107,0.15)": "rgba(157,184,240,0.2)",
    "#c1121f": "#ff6b6b",
    "#8a2be2": "#c792ff",
    # The kd-tree.
    "#4b2e83": "#b9a2ee",
    "#e8590c": "#ff8a3d",
    "#ffc266": "#9a5200",
    "#fff3c4": "#4a4220",
    "#d5d8df": "#2e3544",
    "rgba(200,204,213,0.66)": "rgba(58,65,80,0.72)",
    "#c2188b": "#ff70c8",
}


def toned(colour: str, dark: bool) -> str:
    return _DARK.get(colour, colour) if dark else colour


def darkened(part: Any, is_colour: bool = False) -> Any:
    """A copy of any part of a figure. Lists of numbers are shared, not copied."""
    if isinstance(part, dict):
        return {key: darkened(value, key.endswith("color")) for key, value in part.items()}
    if isinstance(part, list) and part and isinstance(part[0], dict | str):
        return [darkened(item, is_colour) for item in part]
    return toned(part, True) if is_colour and isinstance(part, str) else part
