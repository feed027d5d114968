"""The plane: training points over their regions, with the overlays that are switched on."""

from typing import Any

import numpy as np

from knn_app.analysis import Memo, Results
from knn_app.datasets import Points
from knn_app.figures import overlays
from knn_app.figures.regions import region_image
from knn_app.figures.style import INK, LOOKS, marker_size
from knn_app.scene import Scene
from knn_app.text import Catalogue
from knn_app.viewport import MARGIN, Viewport

_MOST_SVG_POINTS = 1000  # beyond this, WebGL redraws faster


def plane_figure(
    scene: Scene, results: Results, viewport: Viewport, say: Catalogue, memo: Memo
) -> dict[str, Any]:
    """A Plotly figure. With the same `memo`, a part that has not changed is the same object."""
    x_title, y_title = (say(f"axis.{name}") for name in scene.dataset.axes)
    size = marker_size(len(scene.points), viewport.screen.magnification)
    x_range, y_range = viewport.corners.T.tolist()
    return {
        "data": memo(_traces, scene.points, size),
        "layout": {
            "width": viewport.screen.width,
            "height": viewport.screen.height,
            "margin": MARGIN | {"autoexpand": False},
            "xaxis": _axis(x_title, x_range),
            "yaxis": _axis(y_title, y_range),
            "font": {"family": "Source Sans, sans-serif", "size": 15, "color": INK},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "showlegend": False,
            "images": [memo(region_image, results.map)] if results.map else [],
            "shapes": _shapes(scene, results, viewport, size, memo),
        },
    }


def _traces(points: Points, size: float) -> list[dict[str, Any]]:
    """One trace a class. Each point carries its row, and each trace its class's number."""
    traces = []
    for label in np.unique(points.y).tolist():
        rows, look = np.flatnonzero(points.y == label), LOOKS[label]
        traces.append(
            {
                "type": "scatter" if len(points) <= _MOST_SVG_POINTS else "scattergl",
                "mode": "markers",
                "x": points.X[rows, 0].tolist(),
                "y": points.X[rows, 1].tolist(),
                "customdata": rows.tolist(),
                "meta": label,
                "marker": {
                    "color": look.colour,
                    "symbol": look.symbol,
                    "size": size * look.size,
                    "line": {"color": "white", "width": min(1.2, size / 10)},
                },
            }
        )
    return traces or [{"type": "scatter", "x": [], "y": []}]  # Plotly needs a trace to keep axes


def _shapes(
    scene: Scene, results: Results, viewport: Viewport, size: float, memo: Memo
) -> list[overlays.Shape]:
    settings, shapes = scene.settings, []
    if results.tree:
        shapes += memo(overlays.tree_splits, results.tree, settings.depth, viewport)
    if settings.mistakes and results.mistakes is not None:
        shapes += overlays.mistake_rings(scene.points, results.mistakes, size, viewport.unit)
    for index, query in enumerate(scene.queries):
        vote, active = results.votes[index] if results.votes else None, index == scene.active
        if vote and settings.circle:
            shapes.append(overlays.ball(query, vote, settings.p, active))
            shapes += overlays.neighbor_lines(query, vote, scene.points)
        shapes.append(overlays.star(query, vote.winner if vote else None, size, active))
    return shapes


def _axis(title: str, limits: list[float]) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 16}},
        "type": "linear",
        "range": limits,
        "nticks": 9,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "mirror": True,
        "linecolor": "#aab2c0",
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": "#aab2c0",
    }
