"""Regression: the lines over the points, the error against k, and the parts of that error."""

import numpy as np

from knn_app.analysis.regression import Errors
from knn_app.figures.base import Figure, Trace, axis, figure, line_trace
from knn_app.figures.colours import CURVES, FITS, INK, PARTS, QUIET_INK
from knn_app.figures.curves import under
from knn_app.figures.error_lines import cursor_at, error_lines, k_axis, lowest_arrow, press_targets
from knn_app.figures.line_labels import Line, line_labels
from knn_app.figures.overlays import Shape, path_of, rings, shape
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Margin, Screen, Viewport
from knn_app.text import Catalogue
from knn_core import Average
from knn_core.arrays import Floats
from knn_core.selection.regression import ErrorParts

CHART_MARGIN = Margin(62, 12, 6, 44)
_MOST_RINGS = 200
_STYLES = {
    "prediction": {"color": FITS["prediction"], "width": 3},
    "others": {"color": FITS["prediction"].faded(0.3), "width": 1.2},
    "truth": {"color": FITS["truth"], "width": 2.5, "dash": "7px,4px"},
    "line": {"color": FITS["line"], "width": 2.5},
}


def fitted(name: str, *lines: Floats) -> Shape:
    return shape(name, path_of(lines, digits=10), line=_STYLES[name])


def neighbor_band(
    x: float, average: Average, points: Points, size: float, viewport: Viewport
) -> list[Shape]:
    """The inputs as far as the k-th neighbour, and a ring on each neighbour."""
    (_, bottom), (_, top) = viewport.corners
    left, right = x - average.distances[-1], x + average.distances[-1]
    outline = [(left, bottom), (right, bottom), (right, top), (left, top)]
    edge = {"color": INK.faded(0.35), "width": 1}
    band = shape("reach", path_of([outline], closed=True), line=edge, fillcolor=INK.faded(0.07))
    ringed = points.X[average.rows if len(average.rows) <= _MOST_RINGS else []]
    return [band, *rings("neighbours", ringed, size, viewport.pixel, {"color": INK, "width": 1.5})]


def error_figure(errors: Errors, k: int, screen: Screen, say: Catalogue) -> Figure:
    curve, last = errors.curve, len(errors.curve.k)
    traces = error_lines(curve, curve.train_error)
    traces.append(
        line_trace("line", [0.9, 1.1 * last], [errors.line] * 2, FITS["line"], dash="dot")
    )
    traces[-1]["mode"] = "lines"
    ceiling = 1.15 * float(max(curve.cv_error.max(), errors.line)) or 1
    ceiling = min(ceiling, max(4 * curve.cv_error[0], 1.3 * errors.line) or 1)
    lowest = lowest_arrow(curve, last, ceiling, say)
    drawn = _chart(traces, last, k, ceiling, screen, say)
    names = {"cv": CURVES["cv"], "train": QUIET_INK, "line": QUIET_INK}
    lines = [
        Line(say(f"regression.{each['name']}"), names[each["name"]], each["x"], each["y"])
        for each in traces[:0:-1]
    ]
    layout = drawn["layout"]
    layout["annotations"] = [lowest, *line_labels(lines, layout, under(lowest, layout))]
    return drawn


def parts_figure(parts: ErrorParts, k: int, screen: Screen, say: Catalogue) -> Figure:
    """Each part lies on top of the one before, so the upper edge is their sum."""
    ks, total, traces = (
        np.arange(1, len(parts.variance) + 1),
        np.zeros(len(parts.variance)),
        list[Trace](),
    )
    for name in ("noise", "variance", "squared_bias"):
        total = total + getattr(parts, name)
        fill = {"fill": "tonexty" if traces else "tozeroy", "fillcolor": PARTS[name].faded(0.4)}
        traces.append(line_trace(name, ks, total, PARTS[name], width=2) | fill | {"mode": "lines"})
    ceiling = float(min(1.1 * total.max(), max(2.2 * total[0], 0.1))) or 1
    return _chart(traces, len(ks), k, ceiling, screen, say)


def _chart(
    traces: list[Trace], last: int, k: int, ceiling: float, screen: Screen, say: Catalogue
) -> Figure:
    drawn = figure(
        screen,
        traces,
        xaxis=k_axis(say("curve.k"), 0.95, 1.05 * last),
        yaxis=axis(say("regression.error"), (0, float(ceiling)), showgrid=True),
        shapes=[cursor_at(k)] if k <= last else [],
    )
    return drawn | {"targets": {"press": [press_targets(drawn, "k", np.arange(1, last + 1))]}}
