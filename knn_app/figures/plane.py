"""The plane: training points over their regions, with shapes on top."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knn_app.figures.base import Figure, Trace, axis, figure, plain, width_of
from knn_app.figures.colours import PAPER
from knn_app.figures.overlays import Shape
from knn_app.figures.style import look_of
from knn_app.problems import abridged
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Margin, Viewport

TITLES_ONLY = Margin(22, 2, 1, 22)  # for a small plane, whose axes have names but no numbers

_MOST_SVG_POINTS = 1000  # beyond this, WebGL redraws faster
_NO_NUMBERS = {"showticklabels": False, "ticks": ""}


def plane_figure(
    viewport: Viewport,
    titles: Sequence[str],
    traces: list[Trace],
    images: list[dict[str, Any]],
    shapes: list[Shape],
) -> Figure:
    x_axis, y_axis = (
        axis(plain(title), limits, nticks=9, mirror=True)
        for title, limits in zip(titles, viewport.corners.T.tolist(), strict=True)
    )
    low, high = viewport.corners[:, 1]
    if max(abs(low), abs(high)) > 300 * (high - low) or high - low < 0.05:
        y_axis |= {"tickangle": -90, "nticks": 5}  # long numbers would run into the title
    if (screen := viewport.screen).margin == TITLES_ONLY:
        x_axis |= _NO_NUMBERS | _small_title(titles[0], screen.width)
        y_axis |= _NO_NUMBERS | _small_title(titles[1], screen.height)
    return figure(screen, traces, xaxis=x_axis, yaxis=y_axis, images=images, shapes=shapes)


def _small_title(title: str, room: float) -> dict[str, Any]:
    fitting = max(4, int(len(title) * (room - 20) / max(1, width_of(title, 14))))
    return {"title": {"text": plain(abridged(title, fitting)), "standoff": 2, "font": {"size": 14}}}


def point_traces(
    points: Points,
    size: float,
    opacity: float = 1,
    held_out: Points | None = None,
    without: int = -1,
) -> list[Trace]:
    """One trace a class. Each point carries its row. Points that do not vote are hollow.

    The row `without` is left out.
    """
    kind = "scatter" if len(points) <= _MOST_SVG_POINTS else "scattergl"
    traces = []
    for hollow, group in enumerate([points, held_out] if held_out else [points]):
        for label in np.unique(group.y).tolist():
            rows, look = np.flatnonzero(group.y == label), look_of(label)
            rows = rows[rows != without]
            line = {"color": PAPER, "width": min(1.2, size / 10)}
            traces.append(
                {
                    "type": kind,
                    "mode": "markers",
                    "name": "held out" if hollow else "training",
                    "x": group.X[rows, 0].tolist(),
                    "y": group.X[rows, 1].tolist(),
                    "customdata": rows.tolist(),
                    "meta": label,
                    "marker": {
                        "color": PAPER if hollow else look.colour,
                        "symbol": look.symbol,
                        "size": size * look.size,
                        "opacity": 1 if hollow else opacity,
                        "line": {"color": look.colour, "width": size / 4} if hollow else line,
                    },
                }
            )
    return traces or [{"type": "scatter", "x": [], "y": []}]  # Plotly needs a trace to keep axes
