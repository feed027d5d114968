"""A classifier's decision regions, under its training points."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from knn_app.analysis.maps import SHADES, RegionMap
from knn_app.figures import overlays
from knn_app.figures.base import plain
from knn_app.figures.plane import point_traces
from knn_app.figures.regions import region_image
from knn_app.figures.style import MOST_LOOKS, look_of, marker_size
from knn_app.plots.interactive import (
    axis_titles,
    check_plane,
    check_type,
    interactive_plane,
    on_hover,
    query_trace,
    viewport_of,
    words,
)
from knn_app.scene.datasets import Points
from knn_app.text import Catalogue, numbers
from knn_core import Explanation, KNNClassifier, checks, decision_regions

_MOST_PIXELS = 5000  # along each side


def plot_regions(
    model: KNNClassifier,
    query: ArrayLike | None = None,
    *,
    shading: bool = False,
    bounds: ArrayLike | None = None,
    pixels: tuple[int, int] = (720, 540),
    lang: str = "en",
) -> go.Figure:
    """The class that a model, fitted on two features, predicts at each pixel.

    query     a point to show with its neighbours and their vote
    shading   paler where the vote is closer
    bounds    [left, bottom, right, top]; without it, all the points are in view
    pixels    the width and height of the regions' picture
    """
    k, say = _checked_k(model), words(lang)
    vote = None if query is None else model.explain(query)
    spots = np.empty((0, 2)) if query is None else np.asarray(query, dtype=float).reshape(1, 2)
    points = Points(model.scaling_.undo(model.points_), model.labels_.copy())
    names, titles = [str(name) for name in model.classes_], axis_titles(model.features_.names)

    stretch = model.scaling_.spread if model.standardize else None
    viewport = viewport_of(np.vstack([points.X, spots]), _checked_size(pixels), bounds, stretch)
    shades = SHADES if shading else 0
    regions = decision_regions(model, *viewport.pixel_centres(1), shades)
    image = region_image(RegionMap(regions, np.arange(len(names)), shades, viewport, 1, False))

    traces, shapes = point_traces(points, marker_size(len(points), 0.9)), []
    for trace in traces:
        name = plain(names[trace.pop("meta")])
        heading = f"<b>{name}</b><br>{say('plot.row', row='%{customdata}')}"
        trace |= {"name": name, "hovertemplate": on_hover(heading, titles)}
    if vote:
        [(across, up)], radii = spots, vote.distances[-1] * model.scaling_.spread
        shapes.append(overlays.ball((across, up), radii, float(model.p)))
        shapes += overlays.neighbor_lines((across, up), points[vote.rows])
        colour = look_of(model.classes_.tolist().index(vote.winner)).colour
        traces.append(query_trace(spots[0], colour, on_hover(_outcome(vote, say), titles), say))
    title = f"k = {k}, p = {numbers.exactly(float(model.p))}"
    return interactive_plane(viewport, titles, traces, [image], shapes, title, say)


def _outcome(vote: Explanation, say: Catalogue) -> str:
    total = sum(vote.tally.values())
    winner = say("plot.wins_a_tie" if vote.tied else "plot.wins", name=plain(str(vote.winner)))
    shares = [
        f"{plain(str(name))}: {plain(numbers.percent(votes / total))}"
        for name, votes in vote.tally.items()
        if votes
    ]
    return "<br>".join([f"<b>{winner}</b>", *shares])


def _checked_k(model: KNNClassifier) -> int:
    remedy = "Pass KNNClassifier(k).fit(X, y); with ties='first' it votes as scikit-learn does."
    check_type("model", model, KNNClassifier, remedy)
    k = model.voters()
    check_plane("model", model.points_.shape[1])
    if len(model.classes_) > MOST_LOOKS:
        raise ValueError(
            f"The model has {len(model.classes_)} classes, but a plot can tell only {MOST_LOOKS} "
            "apart. Merge some, or plot fewer."
        )
    return k


def _checked_size(pixels: tuple[int, int]) -> tuple[int, int]:
    if np.shape(pixels) != (2,):
        raise ValueError(f"pixels must be a width and a height, as in (720, 540), got {pixels!r}.")
    for side in pixels:
        checks.check_between("pixels", checks.check_count("pixels", side), 1, _MOST_PIXELS)
    return int(pixels[0]), int(pixels[1])
