"""From a figure of the page, which is fixed and silent, to one with a legend and hover labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from knn_app.exports.legends import kind_of, legend_entries
from knn_app.figures.base import PLAIN_FONT, Figure, Trace, plain
from knn_app.figures.colours import INK, PAPER, Colour, in_theme
from knn_app.figures.overlays import Shape
from knn_app.figures.plane import plane_figure
from knn_app.scene.viewport import NO_MARGIN, Screen, Viewport, Window
from knn_app.settings import LANGUAGES
from knn_app.text import Catalogue, catalogue
from knn_core import checks
from knn_core.arrays import Floats

HEIGHT = 520
_MOST_UNEQUAL = 4  # features whose ranges differ by more than this factor each get their own scale


def words(lang: str) -> Catalogue:
    checks.check_choice("lang", lang, LANGUAGES)
    return catalogue(lang)


def check_type(name: str, value: object, kind: type, remedy: str) -> None:
    if not isinstance(value, kind):
        got = type(value).__name__
        raise TypeError(f"{name} must be a knn_core.{kind.__name__}, got {got}. {remedy}")


def check_plane(name: str, features: int) -> None:
    if features != 2:
        raise ValueError(
            f"A plot is a plane, so it needs 2 features, but the {name} has {features}. "
            "Make it from two columns."
        )


def axis_titles(column_names: Sequence[object]) -> list[str]:
    return [str(name) for name in column_names] or ["x", "y"]


def viewport_of(
    spots: Floats, pixels: tuple[int, int], bounds: ArrayLike | None, stretch: Floats | None = None
) -> Viewport:
    """The `bounds`, or else a view of all `spots` in which the lengths `stretch` look equal."""
    screen = Screen(*pixels, margin=NO_MARGIN)
    if bounds is not None:
        box = checks.as_numbers("bounds", bounds)
        if box.shape != (4,) or not (box[:2] < box[2:]).all():
            raise ValueError(f"bounds must be [left, bottom, right, top], got {box.tolist()}.")
        low, high = box[:2], box[2:]
        stretch, size = (high - low) / pixels, np.array(pixels, dtype=float)
    else:
        low, high = spots.min(axis=0), spots.max(axis=0)
        spans = high - low
        if stretch is None:
            unequal = spans.max() > _MOST_UNEQUAL * spans.min() > 0
            stretch = spans / pixels if unequal else np.ones(2)
        size = spans / stretch
        size += 0.1 * size.max() or max(2, 0.1 * np.abs(low / stretch).max())
    centre = low + (high - low) / 2
    return Viewport(Window(*(tuple(pair.tolist()) for pair in (centre, size, stretch))), screen)


def on_hover(heading: str, titles: Sequence[str]) -> str:
    """A hover label that ends with the point's coordinates."""
    x, y = map(plain, titles)
    return f"{heading}<br>{x} = %{{x:.10~g}}<br>{y} = %{{y:.10~g}}<extra></extra>"


def query_trace(query: Floats, colour: Colour, hover: str, say: Catalogue) -> Trace:
    marker = {"symbol": "star", "size": 20, "color": colour, "line": {"color": INK, "width": 1.5}}
    place = {"x": [float(query[0])], "y": [float(query[1])], "name": say("key.query")}
    return {"type": "scatter", "mode": "markers", "marker": marker, "hovertemplate": hover} | place


def interactive_plane(
    viewport: Viewport,
    titles: Sequence[str],
    traces: list[Trace],
    images: list[dict[str, Any]],
    shapes: list[Shape],
    title: str,
    say: Catalogue,
) -> go.Figure:
    """The plot keeps its proportions at any size, so a circle stays round."""
    key = legend_entries({"data": [], "layout": {"images": images, "shapes": shapes}}, (), say)
    # A press on an entry of the legend hides the shapes of its group.
    shapes = [each | {"legendgroup": kind_of(each)} for each in shapes]
    drawn = plane_figure(viewport, titles, traces + key, images, shapes)
    for trace in traces:  # Plotly checks and sends an array much faster than a list
        trace |= {name: np.array(trace[name]) for name in ("x", "y", "customdata") if name in trace}
    wide, high = viewport.window.stretch
    drawn["layout"]["xaxis"] |= {"constrain": "domain"}
    drawn["layout"]["yaxis"] |= {
        "constrain": "domain",
        "scaleanchor": "x",
        "scaleratio": wide / high,
    }
    return interactive(drawn, title)


def interactive(figure: Figure, title: str, **layout: Any) -> go.Figure:
    """It fills the width that it is given, on white, so that it also reads on a dark page."""
    own = {
        "width": None,
        "height": HEIGHT,
        "margin": {"l": 70, "r": 20, "t": 60, "b": 60},
        "template": "none",
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "font": figure["layout"]["font"] | {"family": PLAIN_FONT},
        "title": {"text": title, "xref": "paper", "x": 0.5},
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "hovermode": "closest",
    }
    drawn = {"data": figure["data"], "layout": figure["layout"] | own | layout}
    return go.Figure(in_theme(drawn, dark=False))
