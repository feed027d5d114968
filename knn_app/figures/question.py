"""A question's points on squared paper, with their names. Nothing in it depends on the answer."""

from collections.abc import Sequence

import numpy as np

from knn_app.figures import overlays
from knn_app.figures.base import Figure, label
from knn_app.figures.colours import INK, MARK
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Screen, Viewport, Window
from knn_core.arrays import Floats


def viewport_for(ticks: list[Floats], same_scale: bool, screen: Screen) -> Viewport:
    x, y = (float(each[0] + each[-1]) / 2 for each in ticks)
    wide, high = (float(np.ptp(each) + 1.9 * (each[1] - each[0])) for each in ticks)
    if same_scale:
        return Viewport(Window((x, y), (wide, high), (1, 1)), screen)
    across, up = screen.plot_size.tolist()
    return Viewport(Window((x, y), (across, up), (wide / across, high / up)), screen)


def question_figure(
    points: Points,
    names: Sequence[str],
    chosen: Sequence[int],
    ticks: list[Floats],
    shapes: list[overlays.Shape],
    viewport: Viewport,
) -> Figure:
    """The `chosen` rows are ringed."""
    size = 15 * max(0.85, viewport.screen.magnification)
    ring = {"color": MARK, "width": 3}
    shapes = shapes + overlays.rings("chosen", points.X[[*chosen]], size, viewport.pixel, ring)
    drawn = plane_figure(viewport, ("x", "y"), point_traces(points, size), [], shapes)
    layout = drawn["layout"]
    for axis, values in zip((layout["xaxis"], layout["yaxis"]), ticks, strict=True):
        axis |= {"showgrid": True, "tickvals": values.tolist(), "tickangle": 0}
    beside = {"xanchor": "left", "yanchor": "bottom", "xshift": 0.5 * size, "yshift": 0.3 * size}
    style = {"font": {"size": round(size), "color": INK, "weight": 600}, "borderpad": 0}
    layout["annotations"] = [
        label(name, x, y, **beside, **style)
        for name, (x, y) in zip(names, points.X.tolist(), strict=True)
    ]
    return drawn
