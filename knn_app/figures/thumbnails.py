"""A small picture of each data set, drawn from the data itself."""

from functools import cache

import numpy as np

from knn_app.figures.colours import GREY
from knn_app.figures.style import LOOKS
from knn_app.scene.datasets import load
from knn_app.scene.scene import Scene
from knn_app.settings import OWN_FILE, Settings
from knn_core.arrays import Floats, Ints

_MOST_DOTS = 500
_PLUS = "M50,28V72M28,50H72"
_TABLE = "M20,24H80V78H20ZM20,42H80M20,60H80M42,24V78"


@cache
def thumbnail(data: str) -> str:
    """An SVG image, 100 units square. Generators use little noise, to show their shape."""
    settings = Settings(n=500 if data == "checkerboard" else 220).with_value("data", data)
    if settings.uses("noise"):
        settings = settings.with_value("noise", settings.noise / 2)
    points = load(settings).points
    points = points[np.arange(0, len(points), len(points) // _MOST_DOTS + 1)]
    if len(points):
        low, high = points.X.min(axis=0), points.X.max(axis=0)
        return _dots((points.X - low) / (high - low), points.y, 6 if len(points) > 9 else 18)
    sign = _TABLE if data == OWN_FILE else _PLUS
    return _svg(f'<path stroke="{GREY.light}" stroke-width="5" fill="none" d="{sign}"/>')


def drawing_thumbnail(scene: Scene) -> str:
    """In the proportions that the points have on screen, so that a visitor knows them again."""
    points = scene.points[np.arange(0, len(scene.points), len(scene.points) // _MOST_DOTS + 1)]
    X = points.X / scene.dataset.stretch
    middle, side = (X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0).max()
    return _dots(0.5 + (X - middle) / (side or 1), points.y, 3.5 if len(points) > 40 else 7)


def _dots(places: Floats, labels: Ints, width: float) -> str:
    """`places` are in the unit square."""
    spots = np.round([10, 90] + places * [80, -80]).astype(int)
    return _svg(
        "".join(
            f'<path stroke="{LOOKS[label].colour.light}" stroke-width="{width}" '
            f'd="{"".join(f"M{x},{y}h0" for x, y in spots[labels == label])}"/>'
            for label in np.unique(labels)
        )
    )


def _svg(drawing: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke-linecap="round">'
        f"{drawing}</svg>"
    )
