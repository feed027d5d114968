"""Predicting a number: the mean of the nearest points, beside the truth and a straight line."""

from typing import Any

import numpy as np

from knn_app.analysis import regression
from knn_app.figures import overlays
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.regression import (
    CHART_MARGIN,
    error_figure,
    fitted,
    neighbor_band,
    parts_figure,
)
from knn_app.figures.style import marker_size
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.pages.toolbar import toolbar
from knn_app.scene.viewport import Viewport
from knn_app.wording import regression as wording
from knn_core import Average, KNNRegressor
from knn_core.data.functions import REACH
from knn_core.regressor import least_squares


def compose(frame: Frame) -> None:
    scene, settings = frame.scene, frame.settings
    points, x, weighted = scene.points, scene.query[0], settings.weights == "distance"
    model = memo(regression.fit_numbers, points, settings.k, settings.weights) if points else None
    average = model.explain([x]) if model else None
    frame.queries = ((x, average.prediction if average else scene.query[1]),)
    if viewport := frame.view.viewport("regression"):
        _draw(frame, model, average, viewport)
    values: dict[str, Any] = {"caption": frame.say("regression.empty"), "chart": None}
    if model and average:
        truth = scene.function
        gaps = memo(regression.distance_from_truth, model, points, truth) if truth else None
        values["caption"] = wording.prediction(average, weighted, gaps, frame.say)
        charts = {"error": _error_chart, "parts": _parts_chart}
        values |= charts[settings.chart](frame, model.voters()) if settings.chart in charts else {}
    frame.write(
        "regression",
        toolbar=toolbar(frame),
        average=average,
        arithmetic=wording.arithmetic(average, weighted) if average else "",
        source=frame.workspace.tables.source(scene),
        **values,
    )


def _draw(
    frame: Frame, model: KNNRegressor | None, average: Average | None, viewport: Viewport
) -> None:
    scene, settings = frame.scene, frame.settings
    points, function, (left, right) = scene.points, scene.function, viewport.corners[:, 0].tolist()
    size, shapes = marker_size(len(points), viewport.screen.magnification), []
    if average and settings.circle:
        shapes += neighbor_band(scene.query[0], average, points, size, viewport)
    if len(points) > 1 and frame.workspace.shows("line") and settings.chart != "parts":
        (x, y), ends = points.X.T, np.array([left, right])
        shapes.append(fitted("line", np.column_stack([ends, least_squares(x, y, ends)])))
    if model and function and settings.chart == "parts":
        question = points, function, settings.k, settings.weights, left, right
        shapes.append(fitted("others", *memo(regression.other_lines, *question)))
    if function and settings.bayes:
        across = np.linspace(-REACH, REACH, 600)
        shapes.append(fitted("truth", np.column_stack([across, function.truth(across)])))
    if model and settings.regions:
        shapes.append(fitted("prediction", memo(regression.predicted_line, model, left, right)))
    if settings.regions or settings.circle:
        shapes.append(overlays.star(frame.queries[0], None, size, active=True))
    lifted = frame.workspace.pen.lifted
    shown, lifted_row = (lifted.among, lifted.row) if lifted else (points, -1)
    traces = memo(point_traces, shown, size, 0.85, None, lifted_row)
    drawn = plane_figure(viewport, frame.axis_titles, traces, [], shapes)
    frame.draw("regression", drawn, movable=viewport, k=settings.k)


def _error_chart(frame: Frame, k: int) -> dict[str, Any]:
    points, weights = frame.scene.points, frame.settings.weights
    if len(points) < 2:
        return {"caption": frame.say("regression.too_few")}
    errors = memo(regression.errors_of, points, weights, progress=frame.task("curve"))
    if screen := frame.view.screen("squared", CHART_MARGIN):
        frame.draw("squared", error_figure(errors, k, screen, frame.say))
    caption = wording.on_the_curve(errors, k, frame.say)
    return {"chart": "squared", "caption": caption, "best": errors.curve.best_k}


def _parts_chart(frame: Frame, k: int) -> dict[str, Any]:
    if not (function := frame.scene.function):
        return {"caption": frame.say("regression.no_truth")}
    parts = memo(regression.parts_of, frame.scene.points, function, frame.settings.weights)
    if screen := frame.view.screen("parts", CHART_MARGIN):
        frame.draw("parts", parts_figure(parts, k, screen, frame.say))
    k = min(k, len(parts.variance))
    caption = wording.of_the_parts(parts, k, frame.say)
    return {"chart": "parts", "caption": caption, "parts": wording.part_figures(parts, k)}
