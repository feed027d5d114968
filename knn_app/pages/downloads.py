"""Making the file that a visitor has asked for."""

import base64
import copy
from collections.abc import Callable
from typing import Any

from knn_app.analysis.memo import Memo
from knn_app.analysis.models import fit
from knn_app.analysis.predictions import predict_table
from knn_app.analysis.regression import errors_of
from knn_app.analysis.tuning import can_tune, tune
from knn_app.exports import tables
from knn_app.exports.pictures import SLIDE, for_a_slide
from knn_app.exports.scripts import LIBRARIES, script
from knn_app.pages.frame import Frame
from knn_app.problems import Problem
from knn_app.scene.pen import Edit
from knn_app.scene.scene_files import write_scene
from knn_app.session.view import View
from knn_app.settings import PAGES


def download(wanted: Edit, frame: Frame, compose: Callable[[Frame], None]) -> dict[str, Any]:
    """A file's name, with its content or with a figure for the browser to render."""
    kind = wanted.get("kind")
    if kind in ("png", "svg") and wanted.get("figure") in frame.figures:
        figure = _large(wanted["figure"], frame, compose)
        return {"name": f"knn-{wanted['figure']}.{kind}", "figure": figure, "format": kind}
    name, content = _file(kind, frame)
    return {"name": name, "content": base64.b64encode(content).decode()}


def offered(frame: Frame) -> list[str]:
    """The kinds of file that Share lists."""
    scene = frame.scene
    if PAGES[frame.settings.page].own_data or not len(scene.points):
        return ["scene"]
    has_curve = len(scene.points) > 1 if frame.settings.regressing else can_tune(scene, frame.memo)
    return ["scene", "points", *["curve"] * has_curve, *LIBRARIES]


def _file(kind: object, frame: Frame) -> tuple[str, bytes]:
    scene, memo, table = frame.scene, frame.memo, frame.workspace.tables.unlabelled
    if kind == "scene":
        return "knn-scene.json", write_scene(scene)
    if kind == "points":
        return "knn-points.csv", tables.points_csv(scene)
    if kind == "curve" and kind in offered(frame):
        return "knn-errors.csv", _curve(frame)
    if kind in LIBRARIES and kind in offered(frame):
        return f"knn_with_{kind}.py", script(scene, str(kind), memo, frame.task)
    if kind == "predictions" and table and len(scene.points):
        model = memo(fit, scene.points, frame.settings.k, frame.settings.rules)
        found = memo(predict_table, model, table, scene.dataset, progress=frame.task("classify"))
        return "knn-predictions.csv", tables.predictions_csv(
            table, found, scene.dataset.class_names
        )
    raise Problem("nothing_to_export")


def _curve(frame: Frame) -> bytes:
    if not frame.settings.regressing:
        return tables.curve_csv(tune(frame.scene, frame.memo, frame.task))
    question = frame.scene.points, frame.settings.weights
    errors = frame.memo(errors_of, *question, progress=frame.task("curve"))
    return tables.squared_errors_csv(errors.curve)


def _large(name: str, frame: Frame, compose: Callable[[Frame], None]) -> dict[str, Any]:
    """The figure drawn again at a slide's size, whatever the size of this screen."""
    workspace = copy.copy(frame.workspace)
    workspace.view = View(workspace.view.window, {name: SLIDE})
    again = Frame(workspace, Memo(), frame.report)
    compose(again)
    layout = again.parts[f"{name}.layout"] | {"images": again.parts[f"{name}.images"]}
    figure = {"data": again.parts[f"{name}.data"], "layout": layout}
    k = frame.settings.k if frame.settings.page == "search" else again.regions_k[name]
    k = k and min(k, again.training_points)
    return for_a_slide(name, figure, k, frame.settings, frame.names, frame.say)
