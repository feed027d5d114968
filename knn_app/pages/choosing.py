"""What the pages on choosing k share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from knn_app.analysis.limits import limits
from knn_app.analysis.luck import misses
from knn_app.analysis.models import fit
from knn_app.analysis.resampling import Maps, bayes_boundary, raster_for
from knn_app.analysis.tuning import Tuning, can_tune, rounded_down, split_of, tune
from knn_app.analysis.verdicts import Lowest, lowest_of
from knn_app.figures import overlays
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.regions import boundaries_image, region_image
from knn_app.figures.style import marker_size
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import AXES, Margin, Viewport
from knn_app.wording import choosing as wording
from knn_core import Population
from knn_core.arrays import Ints

type Values = dict[str, Any]  # for a page's template

_MOST_INK = 900  # points × their opacity


@dataclass(frozen=True)
class Panel:
    """A plane that shows the regions of some training points."""

    name: str
    train: Points
    k: int
    held_out: Points | None = None
    margin: Margin = AXES
    missed: Ints | None = None  # rows of `held_out` to ring
    others: Maps | None = None


def lowest_on(frame: Frame, tuning: Tuning) -> Lowest:
    return memo(lowest_of, tuning.curve, tuning.split.train, (tuning.rules,), tuning.odd)


def draw_panel(frame: Frame, panel: Panel) -> None:
    viewport = frame.view.viewport(panel.name, panel.margin)
    if not viewport:
        return
    population = frame.scene.population
    size = marker_size(len(frame.scene.points), viewport.screen.magnification)
    images, shapes = [], []
    if panel.others:
        images.append(memo(boundaries_image, panel.others, frame.view.dark))
    elif panel.train.projected:  # regions would be untrue, so rings show where the model fails
        wrong = _wrong_at(frame, panel.k) if panel.missed is None else np.empty(0, np.intp)
        shapes += overlays.mistake_rings(panel.train, wrong, size, viewport.pixel)
    else:
        model = memo(fit, panel.train, panel.k, frame.settings.rules)
        regions = frame.mapper(panel.name).map(model, viewport, 0, frame.view.live)
        images.append(memo(region_image, regions))
    if panel.held_out and panel.missed is not None:
        shapes += overlays.mistake_rings(panel.held_out, panel.missed, 1.3 * size, viewport.pixel)
    elif population and frame.settings.bayes:
        raster = raster_for(viewport, bool(frame.workspace.place))
        shapes += memo(_bayes_lines, population, raster)
    opacity = 0.45 if panel.others or panel.missed is not None else 1
    if panel.others:  # a crowd of points would hide the boundaries beneath it
        opacity = min(opacity, _MOST_INK / len(panel.train))
    traces = memo(point_traces, panel.train, size, opacity, panel.held_out)
    frame.draw(
        panel.name, plane_figure(viewport, frame.axis_titles, traces, images, shapes), k=panel.k
    )


def _wrong_at(frame: Frame, k: int) -> Ints:
    curve = tune(frame.scene, frame.task).curve
    return np.flatnonzero(misses(curve, k) if k <= len(curve.k) else [])


def _bayes_lines(population: Population, viewport: Viewport) -> list[overlays.Shape]:
    return overlays.bayes_lines(bayes_boundary(population, viewport))


def compose_with(page: Callable[[Frame, Tuning, int], Values], frame: Frame) -> None:
    split = split_of(frame.scene)
    frame.training_points = n = len(split.train)
    if not can_tune(frame.scene):
        frame.write_hint(frame.say("curve.one_class" if n else "curve.empty"))
        return
    tuning = tune(frame.scene, frame.task)
    k, top = (rounded_down(each, tuning.odd) for each in (min(frame.settings.k, n), n))
    values = {"tuning": tuning, "k": k, "errors": tuning.at(k), "next_k": _next_in_sweep(k, top)}
    notes = wording.notes(limits(frame.scene, tuning, k), frame.scene, tuning, frame.say)
    values |= {"notes": notes} | page(frame, tuning, k)
    layouts = (frame.parts[f"{name}.layout"] for name in frame.figures)
    shapes = [shape for layout in layouts for shape in layout["shapes"] if shape["type"] == "path"]
    values["has_boundary"] = any(shape["name"] == "bayes" for shape in shapes)
    frame.write(f"choosing/{frame.settings.page}", **values)


def _next_in_sweep(k: int, top: int) -> int | None:
    """Even steps along the log axis, on odd k so that two classes do not flicker with ties."""
    return min(top, max(k + 1, round(1.15 * k)) | 1) if k < top else None
