"""The look of each class: one colour and one marker, the same everywhere."""

from typing import NamedTuple

from knn_app.figures.colours import Colour


class Look(NamedTuple):
    colour: Colour
    symbol: str  # Plotly's name for the marker
    size: float  # relative, so that all markers seem equally large
    outline: str  # the same marker as an SVG path in a box from −10 to 10, for legends and tables


# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's.
LOOKS = (
    Look(Colour("#0072b2", "#3d9be0"), "circle", 1.0, "M-7,0a7,7 0 1,0 14,0a7,7 0 1,0-14,0"),
    Look(Colour("#e69f00", "#e69f00"), "square", 0.92, "M-6.3,-6.3H6.3V6.3H-6.3Z"),
    Look(Colour("#009e73", "#1fbf8f"), "triangle-up", 1.2, "M0,-8L8.5,6.5H-8.5Z"),
    Look(Colour("#cc79a7", "#cc79a7"), "diamond", 0.95, "M0,-8.5L8.5,0L0,8.5L-8.5,0Z"),
    Look(Colour("#d55e00", "#d55e00"), "triangle-down", 1.2, "M0,8L8.5,-6.5H-8.5Z"),
    Look(Colour("#56b4e9", "#a5dcf7"), "cross", 1.05, "M-3,-8H3V-3H8V3H3V8H-3V3H-8V-3H-3Z"),
    Look(Colour("#332288", "#8f7ff0"), "pentagon", 1.1, "M0,-8L8,-2L5,7H-5L-8,-2Z"),
    Look(
        Colour("#999933", "#999933"),
        "x",
        1.0,
        "M0,-4L4,-8L8,-4L4,0L8,4L4,8L0,4L-4,8L-8,4L-4,0L-8,-4L-4,-8Z",
    ),
    Look(Colour("#882255", "#c94f8c"), "hourglass", 1.0, "M-7,-7H7L-7,7H7Z"),
    Look(Colour("#555555", "#b5b5b5"), "triangle-right", 1.2, "M8,0L-6.5,8.5V-8.5Z"),
)
MOST_LOOKS = len(LOOKS) ** 2


def look_of(label: int) -> Look:
    """Past the app's ten classes, the colours come round again, each time with other markers."""
    lap, place = divmod(label, len(LOOKS))
    return LOOKS[(place + lap) % len(LOOKS)]._replace(colour=LOOKS[place].colour)


def marker_size(points: int, magnification: float) -> float:
    """In pixels: large enough for the back row, until the points would hide the regions."""
    return magnification * min(16, max(4, 60 * max(1, points) ** -0.33))
