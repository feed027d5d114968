"""Your data: open a table, choose its columns, and classify a second one."""

from typing import Any

import numpy as np

from knn_app.analysis.models import fit
from knn_app.analysis.predictions import predict_table
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.regions import region_image
from knn_app.figures.style import marker_size
from knn_app.files.columns import open_candidates
from knn_app.files.grid import ENCODINGS
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.pages.offer import offer
from knn_app.problems import Problem
from knn_app.scene.datasets import Points, Source
from knn_app.scene.features import ticked
from knn_core import KNNClassifier

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 30
_LISTED_LINES = 200


def compose(frame: Frame) -> None:
    scene, workspace, settings = frame.scene, frame.workspace, frame.settings
    tables = workspace.tables
    model = memo(fit, scene.points, settings.k, settings.rules) if len(scene.points) else None
    predicted, second, trouble = None, None, None
    if model and tables.unlabelled:
        question = model, tables.unlabelled, scene.dataset
        try:
            found = memo(predict_table, *question, progress=frame.task("classify"))
            predicted, second = found.points, found.rows
        except Problem as problem:
            trouble = problem.tell(frame.say)

    _draw(frame, model, predicted)
    source = tables.source(scene)
    candidates = memo(open_candidates, source.table, source.choice) if source else []
    frame.write(
        "data",
        source=source,
        is_draft=bool(tables.draft),
        preview=source and _preview(source, candidates),
        candidates=candidates,
        sizes=_sizes(scene.points),
        second=second,
        predicted=predicted and _sizes(predicted),
        trouble=trouble,
        encodings=ENCODINGS,
        second_file=model and tables.unlabelled,
        listed=_LISTED_LINES,
        offer=None if tables.draft else offer(frame, suggest=True),
        ticked=ticked(source) if source else (),
    )


def _draw(frame: Frame, model: KNNClassifier | None, predicted: Points | None) -> None:
    points = frame.scene.points
    if viewport := frame.view.viewport("data"):
        size = marker_size(len(points) + len(predicted or ()), viewport.screen.magnification)
        traces = memo(point_traces, points, size, 0.45 if predicted else 1, predicted)
        flat = None if points.projected else model
        regions = frame.mapper("data").map(flat, viewport, 0, frame.view.live) if flat else None
        images = [memo(region_image, regions)] if regions else []
        figure = plane_figure(viewport, frame.axis_titles, traces, images, [])
        frame.draw("data", figure, k=frame.settings.k)


def _preview(source: Source, candidates: list[int]) -> dict[str, Any]:
    """The first rows. Columns that are chosen, or asked about, come first so as to be in view."""
    chosen = {
        column: role for role, column in source.choice._asdict().items() if column is not None
    }
    columns = list(dict.fromkeys([*candidates, *chosen, *range(len(source.table.names))]))[
        :_PREVIEW_COLUMNS
    ]
    return {"columns": columns, "roles": chosen, "rows": source.table.rows[:_PREVIEW_ROWS]}


def _sizes(points: Points) -> list[tuple[int, int]]:
    labels, counts = np.unique(points.y, return_counts=True)
    return list(zip(labels.tolist(), counts.tolist(), strict=True))
