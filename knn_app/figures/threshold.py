"""How the vote fell for the points of two classes, with the threshold that parts the answers."""

import numpy as np

from knn_app.figures.base import Figure, axis, figure, plain
from knn_app.figures.error_lines import cursor_at, press_targets
from knn_app.figures.style import look_of
from knn_app.scene.viewport import Margin, Screen
from knn_core.arrays import Floats, Ints

THRESHOLD_MARGIN = Margin(52, 14, 6, 44)
THRESHOLDS = np.arange(20) / 20
_MOST_BARS = 26


def threshold_figure(
    shares: Floats, labels: Ints, threshold: float, titles: tuple[str, str], screen: Screen
) -> Figure:
    """Few different shares get a bar each. More are binned, so that no bar crosses a threshold."""
    places = shares.round(9)
    if len(np.unique(places)) > _MOST_BARS:
        places = (np.ceil(places * 20).clip(1) - 0.5) / 20
    width = float(np.diff(np.unique([*places, -0.06])).min(initial=0.06).clip(0.012, 0.06)) * 0.85
    traces = []
    for label in np.unique(labels).tolist():
        x, counts = np.unique(places[labels == label], return_counts=True)
        bars = {"type": "bar", "x": x.tolist(), "y": counts.tolist(), "meta": label, "width": width}
        traces.append(bars | {"marker": {"color": look_of(label).colour}})
    tallest = int(np.unique(places, return_counts=True)[1].max())
    drawn = figure(
        screen,
        traces,
        barmode="stack",
        xaxis=axis(plain(titles[0]), (-0.04, 1.04), tickformat=".0%"),
        yaxis=axis(
            titles[1],
            (0, 1.05 * tallest),
            showgrid=True,
            tickformat="d",
            nticks=min(8, tallest + 1),
        ),
        shapes=[cursor_at(threshold) | {"name": "threshold"}],
    )
    return drawn | {"targets": {"press": [press_targets(drawn, "threshold", THRESHOLDS)]}}
