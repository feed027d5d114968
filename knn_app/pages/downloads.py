"""Making the file that a visitor has asked for."""

import base64
import copy
from typing import Any

from knn_app.analysis.models import fit
from knn_app.analysis.predictions import predict_table
from knn_app.analysis.regression import errors_of
from knn_app.analysis.tuning import can_tune, tune
from knn_app.exercises import codes
from knn_app.exercises.homework import Assignment, tidy_name
from knn_app.exercises.topics import from_scene
from knn_app.exports import tables
from knn_app.exports.pictures import SLIDE, for_a_slide
from knn_app.exports.scripts import LIBRARIES, script
from knn_app.memo import memo
from knn_app.pages.composing import compose_page
from knn_app.pages.frame import Carried, Frame
from knn_app.pages.worksheets import sheets
from knn_app.problems import Problem
from knn_app.scene.pen import Edit
from knn_app.scene.scene_files import write_scene
from knn_app.session.exercises import STUDENT, homework_of
from knn_app.session.view import View
from knn_app.session.work import Work
from knn_app.session.workspace import Workspace
from knn_app.settings import PAGES

_SHEETS = ("questions", "solutions", "question", "solution")


def download(wanted: Edit, frame: Frame) -> dict[str, Any]:
    """A file's name, with its content or with a figure for the browser to render."""
    kind = wanted.get("kind")
    if kind in ("png", "svg") and wanted.get("figure") in frame.figures:
        figure = _large(wanted["figure"], frame)
        return {"name": f"knn-{wanted['figure']}.{kind}", "figure": figure, "format": kind}
    name, content = _sheet(wanted, frame) if kind in _SHEETS else _file(kind, frame)
    return {"name": name, "content": base64.b64encode(content).decode()}


def offered(frame: Frame) -> list[str]:
    """The kinds of file that Share lists."""
    scene = frame.scene
    if PAGES[frame.settings.page].own_data or not len(scene.points):
        return ["scene"]
    has_curve = len(scene.points) > 1 if frame.settings.regressing else can_tune(scene)
    by_hand = ["question", "solution"] if from_scene(scene, frame.say) else []
    return ["scene", "points", *["curve"] * has_curve, *LIBRARIES, *by_hand]


def entry_code(workspace: Workspace) -> str | None:
    """What is handed in for the challenge or the homework on screen, once the student is named."""
    place, preferences, scene = workspace.place, workspace.preferences, workspace.scene
    if place and place.step.goals:
        student = tidy_name(preferences.saved.get(STUDENT, ""))
        link = Work(place, scene).storable().own_link
        return codes.write(codes.Challenge(student, str(link))) if student else None
    work = homework_of(preferences, scene.settings)
    return work and codes.write(work)


def _sheet(wanted: Edit, frame: Frame) -> tuple[str, bytes]:
    kind, settings = wanted["kind"], frame.settings
    base = wanted["base"] if kind.startswith("solution") else None
    if kind in ("questions", "solutions"):
        printed = [*map(Assignment.of(settings).printed, range(1, settings.variants + 1))]
        return f"knn-{kind}.html", sheets(printed, settings.set, settings.lang, base)
    if not (question := from_scene(frame.scene, frame.say)):
        raise Problem("nothing_to_export")
    return f"knn-{kind}.html", sheets([[question]], None, settings.lang, base)


def _file(kind: object, frame: Frame) -> tuple[str, bytes]:
    scene, table = frame.scene, frame.workspace.tables.unlabelled
    if kind == "scene":
        return "knn-scene.json", write_scene(scene)
    if kind == "entry" and (code := entry_code(frame.workspace)):
        return "knn-answers.txt", f"{code}\n".encode()
    if kind == "points":
        return "knn-points.csv", tables.points_csv(scene)
    if kind == "curve" and kind in offered(frame):
        return "knn-errors.csv", _curve(frame)
    if kind in LIBRARIES and kind in offered(frame):
        return f"knn_with_{kind}.py", script(scene, str(kind), frame.task)
    if kind == "predictions" and table and len(scene.points):
        model = memo(fit, scene.points, frame.settings.k, frame.settings.rules)
        found = memo(predict_table, model, table, scene.dataset, progress=frame.task("classify"))
        return "knn-predictions.csv", tables.predictions_csv(
            table, found, scene.dataset.class_names
        )
    raise Problem("nothing_to_export")


def _curve(frame: Frame) -> bytes:
    if not frame.settings.regressing:
        return tables.curve_csv(tune(frame.scene, frame.task))
    question = frame.scene.points, frame.settings.weights
    errors = memo(errors_of, *question, progress=frame.task("curve"))
    return tables.squared_errors_csv(errors.curve)


def _large(name: str, frame: Frame) -> dict[str, Any]:
    """The figure drawn again at a slide's size, whatever the size of this screen."""
    workspace = copy.copy(frame.workspace)
    workspace.view = View(workspace.view.window, {name: SLIDE})
    again = Frame(workspace, Carried(), frame.report)
    compose_page(again)
    layout = again.parts[f"{name}.layout"] | {"images": again.parts[f"{name}.images"]}
    figure = {"data": again.parts[f"{name}.data"], "layout": layout}
    k = frame.settings.k if frame.settings.page == "search" else again.regions_k[name]
    k = k and min(k, again.training_points)
    return for_a_slide(name, figure, k, frame.settings, frame.names, frame.say)
