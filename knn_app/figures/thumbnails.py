"""A small picture of each data set, drawn from the data itself."""

from functools import cache

import numpy as np

from knn_app.figures.colours import GREY
from knn_app.figures.style import LOOKS
from knn_app.scene.datasets import load
from knn_app.settings import OWN_FILE, Settings
from knn_core import SHAPES

_PLUS = "M50,28V72M28,50H72"
_TABLE = "M20,24H80V78H20ZM20,42H80M20,60H80M42,24V78"


@cache
def thumbnail(data: str) -> str:
    """An SVG image, 100 units square. Generators use little noise, to show their shape."""
    settings = Settings(n=500 if data == "checkerboard" else 220).with_value("data", data)
    if data in SHAPES:
        settings = settings.with_value("noise", settings.noise / 2)
    points = load(settings).points
    if len(points):
        low, high = points.X.min(axis=0), points.X.max(axis=0)
        spots = np.round([10, 90] + (points.X - low) / (high - low) * [80, -80]).astype(int)
        drawing = "".join(
            f'<path stroke="{LOOKS[label].colour.light}" '
            f'stroke-width="{6 if len(points) > 9 else 18}" '
            f'd="{"".join(f"M{x},{y}h0" for x, y in spots[points.y == label])}"/>'
            for label in np.unique(points.y)
        )
    else:
        sign = _TABLE if data == OWN_FILE else _PLUS
        drawing = f'<path stroke="{GREY.light}" stroke-width="5" fill="none" d="{sign}"/>'
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke-linecap="round">'
        f"{drawing}</svg>"
    )
