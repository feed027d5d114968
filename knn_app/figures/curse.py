"""What features of pure noise do to the error, and to the distances."""

import numpy as np

from knn_app.analysis.curse import BINS, STOPS, Distances
from knn_app.figures.base import Figure, axis, figure, line_trace
from knn_app.figures.colours import CURVES, GREY, NAVY, QUIET_INK
from knn_app.figures.error_lines import cursor_at, press_targets
from knn_app.figures.line_labels import Line, line_labels
from knn_app.scene.viewport import Margin, Screen
from knn_app.text import Catalogue
from knn_core.arrays import Floats

CURSE_MARGIN = Margin(58, 14, 6, 44)


def error_figure(
    errors: Floats, guess: float, extra: int, screen: Screen, say: Catalogue
) -> Figure:
    """The stops are evenly spaced. A press goes to the nearest."""
    places, ends = list(range(len(STOPS))), [-0.3, len(STOPS) - 0.7]
    guessing = line_trace("guess", ends, [guess] * 2, GREY, dash="dot") | {"mode": "lines"}
    ceiling = min(1.02, 1.2 * max(float(errors.max()), guess))
    drawn = figure(
        screen,
        [
            guessing,
            line_trace("cv", places[: len(errors)], errors, CURVES["cv"]) | {"marker": {"size": 8}},
        ],
        xaxis=axis(say("setting.extra"), ends, tickvals=places, ticktext=STOPS, tickangle=0),
        yaxis=axis(say("curve.error"), (0, ceiling), tickformat=".0%", showgrid=True),
        shapes=[cursor_at(STOPS.index(extra))],
    )
    lines = [
        Line(
            say("reading.cv"), CURVES["cv"], list(map(float, range(len(errors)))), errors.tolist()
        ),
        Line(say("key.guess"), QUIET_INK, ends, [guess] * 2),
    ]
    drawn["layout"]["annotations"] = line_labels(lines, drawn["layout"], [])
    return drawn | {"targets": {"press": [press_targets(drawn, "extra", np.array(STOPS), places)]}}


def distance_figure(now: Distances, without: Distances, screen: Screen, say: Catalogue) -> Figure:
    middles, width = ((BINS[1:] + BINS[:-1]) / 2).tolist(), float(BINS[1])
    bars = {"type": "bar", "name": "distances", "x": middles, "y": now.shares.tolist()}
    outline = line_trace("noiseless", middles, without.shares, GREY, width=2, shape="hvh")
    ceiling = 1.1 * max(0.1, float(now.shares.max()), float(without.shares.max()))
    return figure(
        screen,
        [bars | {"width": width, "marker": {"color": NAVY.faded(0.75)}}, outline],
        xaxis=axis(say("curse.relative"), (0, float(BINS[-1]))),
        yaxis=axis(say("curse.pairs"), (0, ceiling), tickformat=".0%", showgrid=True),
        shapes=[],
    )
