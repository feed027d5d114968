"""A scene in miniature, as SVG: its error curve, its kd-tree, or its regions and neighbours."""

from dataclasses import replace

import numpy as np

from knn_app.analysis import tuning
from knn_app.analysis.maps import affordable_regions
from knn_app.analysis.models import fit
from knn_app.analysis.projection import nearby
from knn_app.analysis.regression import fit_numbers, predicted_line
from knn_app.analysis.stepping import partition
from knn_app.analysis.voronoi import voronoi
from knn_app.figures.colours import CURVES, FITS, INK, PAPER, SPLIT, Colour
from knn_app.figures.overlays import path_of, star
from knn_app.figures.style import look_of
from knn_app.scene.ink import EXAMPLE, PAD, strokes_of
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import NO_MARGIN, Screen, Viewport, Window
from knn_app.settings import CHAPTERS
from knn_core import unit_ball
from knn_core.arrays import Bools, Floats

_WIDE, _HIGH = 180, 135
_MOST_DOTS, _MOST_SPLITS, _MOST_CELLS = 500, 63, 100


class _Sketch:
    """SVG paths, in pixels."""

    def __init__(self, dark: bool) -> None:
        self.dark, self.paths = dark, ""

    def stroke(self, path: str, colour: Colour, width: float) -> None:
        self.paths += f'<path d="{path}" stroke="{colour.css(self.dark)}" stroke-width="{width}"/>'

    def fill(self, path: str, colour: Colour) -> None:
        self.paths += f'<path d="{path}" fill="{colour.css(self.dark)}"/>'


def preview(scene: Scene, window: Window | None, dark: bool) -> str:
    sketch = _Sketch(dark)
    if scene.settings.page == "digits":
        strokes = strokes_of(scene.settings.ink or EXAMPLE)
        corner = (_WIDE - _HIGH) / 2, 0
        sketch.stroke(_path([stroke * _HIGH / PAD + corner for stroke in strokes]), INK, 9)
        walls = np.linspace(0, _HIGH, 9)
        for order in (1, -1):
            lines = [np.array([(at, 0), (at, _HIGH)])[:, ::order] + corner for at in walls]
            sketch.stroke(_path(lines), INK.faded(0.2), 1)
    elif scene.settings.page == "curve" and tuning.can_tune(scene):
        _curves(sketch, scene)
    elif len(scene.points):
        screen = Screen(_WIDE, _HIGH, margin=NO_MARGIN)
        _plane(sketch, scene, Viewport(window or Window.around(scene), screen))
    return (
        f'<svg viewBox="0 0 {_WIDE} {_HIGH}" fill="none" fill-rule="evenodd" aria-hidden="true" '
        f'stroke-linecap="round" stroke-linejoin="round">{sketch.paths}</svg>'
    )


def _curves(sketch: _Sketch, scene: Scene) -> None:
    curve = tuning.tune(scene, lambda task: lambda done: None).curve
    across = np.interp(np.log(curve.k), np.log([1, curve.k[-1] + 1]), [12, _WIDE - 12])
    top = max(curve.cv_error.max(), curve.train_error.max()) or 1
    for name, errors in (("train", curve.train_error), ("cv", curve.cv_error)):
        line = np.column_stack([across, np.interp(errors, [0, top], [_HIGH - 12, 12])])
        sketch.stroke(_path([line[::2]]), CURVES[name], 3)  # odd k
    sketch.stroke(_dots(line[[tuning.best_k_of(curve, odd=True) - 1]]), CURVES["cv"], 11)


def _plane(sketch: _Sketch, scene: Scene, viewport: Viewport) -> None:
    def pixels(spots: Floats) -> Floats:
        (left, _), (_, top) = viewport.corners
        return np.asarray((spots - (left, top)) / viewport.pixel * (1, -1))

    points, settings, query = scene.points, scene.settings, scene.queries[scene.active]
    model = fit(points, min(settings.k, len(points)), settings.rules)
    if settings.regressing:
        numbers = fit_numbers(points, settings.k, settings.weights)
        line = predicted_line(numbers, *viewport.corners[:, 0])
        sketch.stroke(_path([pixels(line)]), FITS["prediction"], 2.5)
    elif scene.probe:
        spokes = [pixels(np.array([query, end])) for end in points.X[nearby(scene).rows]]
        sketch.stroke(_path(spokes), INK, 1.2)
    elif settings.page in CHAPTERS["kdtree"]:
        parts = partition(points, settings.standardize)
        lines = parts.splits[parts.rows[:_MOST_SPLITS]].clip(*viewport.corners)
        sketch.stroke(_path(list(pixels(lines))), SPLIT, 1.2)
    elif settings.regions:
        labels = affordable_regions(model, viewport, 2, 0, haste=6)[0].labels
        for index, label in enumerate(model.classes_):
            sketch.fill(_outline(labels == index), look_of(label).colour.faded(0.25))
    if settings.voronoi and not scene.probe and len(points) <= _MOST_CELLS:
        sharp = replace(viewport, screen=replace(viewport.screen, density=2))
        rows = voronoi(points, settings.p, settings.standardize, sharp, live=False).rows
        sketch.stroke(
            "".join(_outline(rows == row) for row in np.unique(rows)), INK.faded(0.4), 0.6
        )
    few = points[np.arange(0, len(points), len(points) // _MOST_DOTS + 1)]
    width = float(np.interp(len(few), [10, 60, 300], [10, 5, 3.5]))
    for label in np.unique(few.y).tolist():
        sketch.stroke(_dots(pixels(few.X[few.y == label])), look_of(label).colour, width)
    if settings.circle and not scene.probe and settings.page in ("playground", "search"):
        radii = model.explain(query).distances[-1] * model.scaling_.spread
        sketch.stroke(_path([pixels(query + radii * unit_ball(settings.p, 64))]) + "Z", INK, 1.5)
        x, y = pixels(np.array(query)).tolist()
        sketch.paths += f'<g transform="translate({x:.1f} {y:.1f}) scale(1 -1)">'
        sketch.fill(outline := star(query, None, 3, active=True)["path"], PAPER)
        sketch.stroke(outline, INK, 1.3)
        sketch.paths += "</g>"


def _outline(inside: Bools) -> str:
    """Of some pixels of an image that fills the picture."""
    from contourpy import contour_generator  # here, because the first frame does not need it

    lines = contour_generator(z=np.pad(inside, 1)).lines(0.5)
    scale = np.divide((_WIDE, _HIGH), inside.shape[::-1])
    # Every third corner of the pixels' staircase makes a smoother line.
    return "".join(_path([(np.asarray(line)[::3] - 0.5) * scale]) + "Z" for line in lines)


def _path(lines: list[Floats]) -> str:
    return path_of([line.round(1) for line in lines], digits=5)


def _dots(places: Floats) -> str:
    return "".join(f"M{x:.1f},{y:.1f}h0" for x, y in places.tolist())
