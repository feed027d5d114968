"""Distances computed by the tree and by the scan, against n and against dimension."""

import math

import numpy as np

from knn_app.analysis.costs import CUBE_POINTS, DIMENSIONS, SIZES, Costs
from knn_app.figures.base import Figure, axis, figure, line_trace
from knn_app.figures.colours import METHODS
from knn_app.scene.viewport import Margin, Screen
from knn_app.text import Catalogue

COST_MARGIN = Margin(68, 22, 8, 44)


def against_size(costs: Costs, screen: Screen, say: Catalogue) -> Figure:
    log = {"type": "log", "dtick": 1, "tickformat": ",", "tickangle": 0}
    traces = [
        line_trace("scan", SIZES, SIZES, METHODS["scan"], width=7),
        line_trace("ring", SIZES, [t.distances for t in costs.ring], METHODS["ring"], dash="dot"),
        line_trace("tree", SIZES, [t.distances for t in costs.scattered], METHODS["tree"]),
    ]
    return figure(
        screen,
        traces,
        xaxis=axis(say("cost.points"), (0.9, math.log10(SIZES[-1]) + 0.1), **log),
        yaxis=axis(say("cost.distances"), (0, math.log10(SIZES[-1]) + 0.2), showgrid=True, **log),
    )


def against_dimension(costs: Costs, screen: Screen, say: Catalogue) -> Figure:
    counts = [trial.distances for trial in costs.by_dimension]
    traces = [
        line_trace("scan", DIMENSIONS, [CUBE_POINTS] * len(counts), METHODS["scan"], width=7),
        line_trace("tree", DIMENSIONS, counts, METHODS["tree"]),
    ]
    y_axis = axis(say("cost.distances"), (0, 1.05 * CUBE_POINTS), showgrid=True, tickformat=",")
    return figure(screen, traces, xaxis=_dimensions(say), yaxis=y_axis)


def near_and_far(costs: Costs, screen: Screen, say: Catalogue) -> Figure:
    """Both as shares of the farthest: all distances grow with dimension, and ratios decide."""
    shares = [trial.nearest / trial.farthest for trial in costs.by_dimension]
    gap = {"fill": "tonexty", "fillcolor": METHODS["farthest"].faded(0.18)}
    traces = [
        line_trace("farthest", DIMENSIONS, np.ones(len(shares)), METHODS["farthest"]),
        line_trace("nearest", DIMENSIONS, shares, METHODS["nearest"]) | gap,
    ]
    y_axis = axis(say("cost.share"), (0, 1.05), showgrid=True, tickformat=".0%")
    return figure(screen, traces, xaxis=_dimensions(say), yaxis=y_axis)


def _dimensions(say: Catalogue) -> dict[str, object]:
    return axis(say("cost.dimensions"), (0, DIMENSIONS[-1] + 1), tickvals=[1, *range(5, 31, 5)])
