"""Error against k: as curves, and as a heat map over k and p."""

import math
from typing import Any

import numpy as np

from knn_app.analysis.grid import Grid
from knn_app.analysis.tuning import GRID_P, Tuning
from knn_app.figures.base import Figure, Trace, axis, figure, label, line_trace, to_pixels, width_of
from knn_app.figures.colours import CURVES, HEAT_MARKS, HEAT_SCALE, PAPER, QUIET_INK
from knn_app.figures.error_lines import cursor_at, error_lines, k_axis, lowest_arrow, press_targets
from knn_app.figures.line_labels import Box, Line, line_labels
from knn_app.scene.viewport import Margin, Screen
from knn_app.settings import spell
from knn_app.text import Catalogue

CURVE_MARGIN = Margin(58, 12, 26, 44)
GRID_MARGIN = Margin(52, 74, 6, 44)
_ROOM_FOR_FULL_NAMES = 480  # pixels


def curve_figure(
    tuning: Tuning, k: int, screen: Screen, say: Catalogue, marks_lowest: bool = True
) -> Figure:
    """The error curves, with a cursor at k. A press anywhere sets k."""
    curve, top_k = tuning.curve, tuning.split.top_k
    traces = _curve_traces(tuning)
    ceiling, x_axis = _ceiling(tuning), k_axis(say("curve.k"), 0.95, 1.05 * top_k)
    end = {"xref": "paper", "yref": "paper", "yanchor": "bottom", "font": {"size": 16}}
    lowest = lowest_arrow(curve, top_k, ceiling, say, tuning.odd)
    drawn = figure(
        screen,
        traces,
        xaxis=x_axis,
        yaxis=axis(say("curve.error"), (-0.02 * ceiling, ceiling), tickformat=".0%", showgrid=True),
        shapes=_cursor(tuning, k, x_axis, ceiling),
        annotations=[
            label(say("curve.overfitting"), 0, 1, xanchor="left", **end),
            label(say("curve.underfitting"), 1, 1, xanchor="right", **end),
            *[lowest] * marks_lowest,
        ],
    )
    layout = drawn["layout"]
    layout["annotations"] += line_labels(
        _named(traces, tuning, screen, say), layout, under(lowest, layout)
    )
    return drawn | {"targets": {"press": [press_targets(drawn, "k", tuning.ks)]}}


def _named(traces: list[Trace], tuning: Tuning, screen: Screen, say: Catalogue) -> list[Line]:
    lines = {trace["name"]: (trace["x"], trace["y"]) for trace in traces}
    if tuning.bayes_error is not None:
        lines["bayes"] = [1, tuning.split.top_k], [tuning.bayes_error] * 2
    section = "line" if screen.width >= _ROOM_FOR_FULL_NAMES else "reading"
    colours = CURVES | {"train": QUIET_INK}  # that line's own grey is too pale for words
    return [
        Line(say(f"{section}.{name}"), colours[name], *lines[name])
        for name in ("cv", "train", "bayes", "test")
        if name in lines
    ]


def under(arrow: dict[str, Any], layout: dict[str, Any]) -> list[Box]:
    """What an annotation's words and its arrow cover."""
    [x], [y] = to_pixels(layout, "x", [10 ** arrow["x"]]), to_pixels(layout, "y", [arrow["y"]])
    dx, dy = arrow["ax"], arrow["ay"]
    words = Box(x + dx, y + dy, width_of(arrow["text"], 15) + 10)
    return [words, Box(x + dx / 2, y + dy / 2, abs(dx) + 6, abs(dy))]


def grid_figure(grid: Grid, k: int, p: float, screen: Screen, say: Catalogue) -> Figure:
    """The errors as a heat map. A press sets both k and p."""
    errors = grid.errors
    top_k, rows = int(grid.ks[-1]), range(len(GRID_P))
    half = 0.5 * (grid.ks[1] - grid.ks[0]) if len(grid.ks) > 1 else 0.5  # of a cell's width
    # The colours are spent on the good settings, which are the ones to tell apart.
    low = math.floor(100 * errors.min()) / 100
    high = low + 0.04 * math.ceil(max(0.08, low) / 0.04)
    if high > 1:
        low, high = 1 - 0.04 * max(2, math.ceil((1 - low) / 0.04)), 1
    ticks = np.linspace(low, high, 5).tolist()
    heat = {
        "type": "heatmap",
        "x": [0.7, *(grid.ks + half).tolist()],
        "z": errors.tolist(),
        "zmin": low,
        "zmax": high,
        "colorscale": HEAT_SCALE,
        "colorbar": {
            "thickness": 12,
            "xpad": 0,
            "outlinewidth": 0,
            "tickvals": ticks,
            "ticktext": [f"{'≥' * (tick == high < 1)}{tick:.0%}" for tick in ticks],
        },
    }
    best = {
        "type": "scatter",
        "name": "best",
        "x": [grid.lowest.k],
        "y": [GRID_P.index(grid.p)],
        "mode": "markers",
        "marker": {
            "symbol": "circle",
            "size": 11,
            "color": HEAT_MARKS["lowest"],
            "line": {"color": HEAT_MARKS["outline"], "width": 1.5},
        },
    }
    row = float(np.interp(-1 / p, [-1 / value for value in GRID_P], rows))
    chosen: dict[str, Any] = {
        "type": "rect",
        "name": "chosen",
        "line": {"color": HEAT_MARKS["chosen"], "width": 3.5},
    }
    x_axis = k_axis(say("curve.k"), 0.7, top_k + half)
    chosen |= _around(k, x_axis, pixels=9)
    names = [spell(value).replace("inf", "∞") for value in GRID_P]
    drawn = figure(
        screen,
        [heat, best],
        xaxis=x_axis,
        yaxis=axis("p", (-0.5, len(rows) - 0.5), tickvals=list(rows), ticktext=names),
        shapes=[chosen | {"y0": row - 0.47, "y1": row + 0.47}] if k <= top_k else [],
    )
    p_targets = [
        {"y": y, "edit": {"op": "set", "name": "p", "value": spell(value)}}
        for y, value in zip(to_pixels(drawn["layout"], "y", rows), GRID_P, strict=True)
    ]
    return drawn | {"targets": {"press": [press_targets(drawn, "k", grid.ks), p_targets]}}


def _curve_traces(tuning: Tuning) -> list[Trace]:
    traces, ks = error_lines(tuning.curve, tuning.train_error, tuning.odd), tuning.ks
    if tuning.test_error is not None:
        traces.append(line_trace("test", ks, tuning.test_error[ks - 1], CURVES["test"]))
    return traces


def _ceiling(tuning: Tuning) -> float:
    """The top of the error axis. The cliff near k = n may run past it, so that the dip shows."""
    curve = tuning.curve
    upper = curve.cv_error + curve.cv_std_error
    wanted = min(1.15 * upper.max(), max(2.5 * upper[0], 1.4 * upper[: tuning.large_k].max(), 0.15))
    return min(1.02, math.ceil(20 * max(wanted, 1.3 * (tuning.bayes_error or 0), 0.05)) / 20)


def _around(k: int, x_axis: dict[str, Any], pixels: int) -> dict[str, Any]:
    """A shape's extent to each side of k. Plotly cannot give one in pixels on a log axis."""
    at = float(np.interp(math.log10(k), x_axis["range"], [0, 1]))
    return {"xref": "paper", "xsizemode": "pixel", "xanchor": at, "x0": -pixels, "x1": pixels}


def _cursor(tuning: Tuning, k: int, x_axis: dict[str, Any], ceiling: float) -> list[dict[str, Any]]:
    """The Bayes floor, and a line at k with a dot on each curve."""
    shapes: list[dict[str, Any]] = []
    if (floor := tuning.bayes_error) is not None:
        line = {"color": CURVES["bayes"], "width": 2.5, "dash": "dash"}
        span = {"xref": "paper", "x0": 0, "x1": 1, "y0": floor, "y1": floor}
        shapes.append({"type": "line", "name": "bayes", "line": line} | span)
    if k > tuning.split.top_k:
        return shapes
    shapes.append(cursor_at(k))
    errors = tuning.at(k)._asdict()
    dot = _around(k, x_axis, pixels=6) | {"ysizemode": "pixel", "y0": -6, "y1": 6}
    dot |= {"type": "circle", "line": {"color": PAPER, "width": 1.5}}
    return shapes + [
        dot | {"name": f"dot {name}", "yanchor": min(errors[name], ceiling), "fillcolor": colour}
        for name, colour in CURVES.items()
        if errors.get(name) is not None
    ]
