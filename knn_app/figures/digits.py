"""The pad that a digit is drawn on, and its 8 × 8 images."""

import base64
from dataclasses import replace

import numpy as np

from knn_app.figures.base import Figure, figure
from knn_app.figures.colours import AXIS, DIFFERENCES, INK, SILVER, Colour
from knn_app.figures.overlays import path_of, shape
from knn_app.figures.png import palette_png
from knn_app.scene.ink import PAD
from knn_app.scene.viewport import Margin, Screen
from knn_core.arrays import Floats

_OPACITIES = bytes(round(255 * level / 16) for level in range(17))


def pad_figure(strokes: list[Floats], pale: bool, image: Floats | None, screen: Screen) -> Figure:
    """A square at the top of the screen, with some strokes or else an image."""
    side = min(screen.width, screen.height) - 4
    left, top = (screen.width - side) // 2, 2
    margin = Margin(left, screen.width - side - left, top, screen.height - side - top)
    frame: dict[str, object] = {
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
    }
    frame |= {"mirror": True, "linecolor": AXIS, "linewidth": 2, "type": "linear"}
    pen = {"color": SILVER if pale else INK, "width": side / 22}
    dots = [
        np.vstack([stroke, stroke[-1] + 0.01]) + 0.5 for stroke in strokes
    ]  # a tap is a line too
    shapes = [shape("ink", path_of(dots, digits=4), line=pen)] if strokes else []
    for (row, column), level in np.ndenumerate(np.zeros((0, 0)) if image is None else image):
        corners = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) + np.array([column, row])) * PAD / 8
        style = {"fillcolor": INK.faded(level / 16), "line": {"width": 0}}
        shapes += [shape("pixel", path_of([corners], closed=True), **style)] if level else []
    drawn = figure(
        replace(screen, margin=margin),
        [{"type": "scatter", "x": [], "y": []}],
        xaxis=frame | {"range": [0, PAD]},
        yaxis=frame | {"range": [PAD, 0]},
        shapes=shapes,
    )
    return drawn | {"targets": {"pad": {"left": left, "top": top, "side": side}}}


def image_source(image: Floats, dark: bool) -> str:
    """For an `img` element."""
    return _source(image, [INK], dark)


def difference_source(query: Floats, neighbor: Floats, dark: bool) -> str:
    """In one colour where the query has more ink, and in another where the neighbour has."""
    levels = np.abs(query - neighbor) + len(_OPACITIES) * (neighbor > query)
    return _source(levels, list(DIFFERENCES.values()), dark)


def _source(levels: Floats, inks: list[Colour], dark: bool) -> str:
    colours = b"".join(ink.rgb(dark) * len(_OPACITIES) for ink in inks)
    png = palette_png(levels.astype(np.uint8), colours, _OPACITIES * len(inks))
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
