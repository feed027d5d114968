"""Choosing k: five pages on overfitting, underfitting and cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from knn_app.analysis.maps import Mapper
from knn_app.analysis.models import fit
from knn_app.analysis.resampling import SAMPLES, Scatter, bayes_boundary, resample, scatter
from knn_app.analysis.tuning import Tuning, can_tune, error_grid, leave_out, split_of, tune
from knn_app.datasets import Points
from knn_app.figures import overlays
from knn_app.figures.curves import CURVE_MARGIN, GRID_MARGIN, curve_figure, grid_figure
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.regions import boundaries_image, region_image
from knn_app.figures.style import marker_size
from knn_app.viewport import AXES, BARE, Margin, Viewport
from knn_app.views.sheet import Sheet
from knn_app.views.wording import choosing as wording
from knn_core import Population
from knn_core.arrays import Ints

_LISTED_FOLDS = 10
_Values = dict[str, Any]  # for a page's template


@dataclass(frozen=True)
class _Panel:
    """A plane that shows the regions of some training points."""

    name: str
    train: Points
    k: int
    held_out: Points | None = None
    margin: Margin = AXES
    missed: Ints | None = None  # rows of `held_out` to ring
    others: Scatter | None = None


def _curve(sheet: Sheet, tuning: Tuning, k: int) -> _Values:
    _draw(sheet, _Panel("curve", tuning.split.train, k, tuning.split.held_out))
    if screen := sheet.view.screen("errors", CURVE_MARGIN):
        sheet.draw("errors", curve_figure(tuning, k, screen, sheet.say))
    return {
        "caption": wording.on_the_curve(tuning, k, sheet.settings.weights == "distance", sheet.say)
    }


def _compare(sheet: Sheet, tuning: Tuning, k: int) -> _Values:
    split, panels = tuning.split, _three(tuning, k)
    for name, each in panels.items():
        _draw(sheet, _Panel(f"compare-{name}", split.train, each, split.held_out, BARE))
    errors = {name: tuning.at(each) for name, each in panels.items()}
    return {
        "panels": errors,
        "caption": wording.side_by_side(list(errors.values()), tuning.curve, sheet.say),
    }


def _variance(sheet: Sheet, tuning: Tuning, k: int) -> _Values:
    settings, split = sheet.settings, tuning.split
    sample = sheet.memo(resample, split, settings.sample)
    panels: dict[str, tuple[int, Scatter | None]] = {}
    for name, each in _three(tuning, k).items():
        figure, others = f"variance-{name}", None
        if viewport := sheet.view.viewport(figure, BARE):
            question = split, each, settings.rules, viewport, sheet.view.live and each == k
            others = sheet.memo.within(figure)(scatter, *question, progress=sheet.task("samples"))
        overlay = others if settings.overlay else None
        _draw(sheet, _Panel(figure, sample, each, margin=BARE, others=overlay))
        panels[name] = each, others
    caption = wording.bias_and_variance(list(panels.values()), sheet.say)
    source = "variance.generated" if split.population else "variance.bootstrap"
    note = sheet.say(source, samples=SAMPLES, n=len(split.train))
    return {"panels": panels, "caption": caption, "notes": [note], "samples": SAMPLES}


def _folds(sheet: Sheet, tuning: Tuning, k: int) -> _Values:
    curve = tuning.curve
    sizes, k = np.bincount(curve.fold_of), min(k, len(curve.k))
    fold = min(sheet.settings.fold, len(sizes)) - 1
    voters, held = sheet.memo(leave_out, tuning.split, curve, fold)
    missed = np.flatnonzero((curve.cv_winners[:, k - 1] != curve.labels)[curve.fold_of == fold])
    _draw(sheet, _Panel("folds", voters, k, held, missed=missed))
    first = fold - fold % _LISTED_FOLDS
    errors = curve.fold_errors[:, k - 1]
    return {
        "fold": fold + 1,
        "fold_count": len(sizes),
        "rows": [
            (each + 1, round(errors[each] * sizes[each]), sizes[each], errors[each])
            for each in range(first, min(first + _LISTED_FOLDS, len(sizes)))
        ],
        "worst": max(errors.max(), 0.01),
        "errors": tuning.at(k),
        "caption": wording.inside_a_fold(tuning, k, fold, len(missed), sheet.say),
    }


def _grid(sheet: Sheet, tuning: Tuning, k: int) -> _Values:
    settings, split, curve = sheet.settings, tuning.split, tuning.curve
    question = split, settings.rules._replace(p=2), tuning.folds
    errors = sheet.memo(error_grid, *question, progress=sheet.task("grid"))
    _draw(sheet, _Panel("grid", split.train, k, split.held_out, BARE))
    if screen := sheet.view.screen("heat", GRID_MARGIN):
        sheet.draw("heat", grid_figure(errors, k, settings.p, screen, sheet.say))
    counted_k = min(k, len(curve.k))
    return {
        "counted_k": counted_k,
        "classes": curve.classes.tolist(),
        "confusion": curve.confusion(counted_k).tolist(),
        "caption": wording.over_k_and_p(errors, curve, sheet.say),
    }


def _three(tuning: Tuning, k: int) -> dict[str, int]:
    return {"small": 1, "chosen": k, "large": tuning.large_k}


def _draw(sheet: Sheet, panel: _Panel) -> None:
    viewport = sheet.view.viewport(panel.name, panel.margin)
    if not viewport:
        return
    memo, population = sheet.memo.within(panel.name), sheet.scene.population
    size = marker_size(len(sheet.scene.points), viewport.screen.magnification)
    images, shapes = [], []
    if panel.others:
        images.append(memo(boundaries_image, panel.others))
    else:
        model = memo(fit, panel.train, panel.k, sheet.settings.rules)
        images.append(memo(region_image, memo(Mapper).map(model, viewport, 0, sheet.view.live)))
    if panel.held_out and panel.missed is not None:
        shapes += overlays.mistake_rings(panel.held_out, panel.missed, 1.3 * size, viewport.pixel)
    elif population and sheet.settings.bayes:
        shapes += memo(_bayes_lines, population, viewport)
    opacity = 0.45 if panel.others or panel.missed is not None else 1
    traces = memo(point_traces, panel.train, size, opacity, panel.held_out)
    sheet.draw(
        panel.name, plane_figure(viewport, sheet.axis_titles, traces, images, shapes), k=panel.k
    )


def _bayes_lines(population: Population, viewport: Viewport) -> list[overlays.Shape]:
    return overlays.bayes_lines(bayes_boundary(population, viewport))


def _compose(page: Callable[[Sheet, Tuning, int], _Values], sheet: Sheet) -> None:
    split = split_of(sheet.scene, sheet.memo)
    sheet.training_points = n = len(split.train)
    if not can_tune(sheet.scene, sheet.memo):
        sheet.write_hint(sheet.say("curve.one_class" if n else "curve.empty"))
        return
    k, tuning = min(sheet.settings.k, n), tune(sheet.scene, sheet.memo, sheet.task)
    values = {"tuning": tuning, "k": k, "errors": tuning.at(k), "next_k": _next_in_sweep(k, n)}
    values |= {"notes": wording.notes(sheet.scene, tuning, sheet.say)} | page(sheet, tuning, k)
    layouts = (sheet.parts[f"{name}.layout"] for name in sheet.figures)
    shapes = [shape for layout in layouts for shape in layout["shapes"] if shape["type"] == "path"]
    values["has_boundary"] = any(shape["name"] == "bayes" for shape in shapes)
    sheet.write(f"choosing/{sheet.settings.page}", **values)


def _next_in_sweep(k: int, n: int) -> int | None:
    """Even steps along the log axis, on odd k so that two classes do not flicker with ties."""
    return min(n, max(k + 1, round(1.15 * k)) | 1) if k < n else None


PAGES: dict[str, Callable[[Sheet], None]] = {
    "curve": partial(_compose, _curve),
    "compare": partial(_compose, _compare),
    "variance": partial(_compose, _variance),
    "folds": partial(_compose, _folds),
    "grid": partial(_compose, _grid),
}
