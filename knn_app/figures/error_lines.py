"""The parts of a chart of error against k that need only a `Curve`."""

import math
from typing import Any

import numpy as np

from knn_app.analysis.tuning import best_k_of, offered
from knn_app.figures.base import Figure, Trace, axis, line_trace, to_pixels
from knn_app.figures.colours import BACKING, CURVES, INK
from knn_app.text import Catalogue
from knn_core import Curve
from knn_core.arrays import Floats, Ints


def error_lines(curve: Curve, train_error: Floats, odd: bool = False) -> list[Trace]:
    """A band of one standard error, then the two curves. `train_error` may run to a larger k."""
    ks, train_ks = offered(len(curve.k), odd), offered(len(train_error), odd)
    cv, spread = curve.cv_error[ks - 1], curve.cv_std_error[ks - 1]
    band = line_trace(
        "band", [*ks, *ks[::-1]], [*(cv + spread), *(cv - spread)[::-1]], INK, width=0
    )
    return [
        band | {"mode": "lines", "fill": "toself", "fillcolor": CURVES["cv"].faded(0.17)},
        line_trace("train", train_ks, train_error[train_ks - 1], CURVES["train"], width=2),
        line_trace("cv", ks, cv, CURVES["cv"]),
    ]


def lowest_arrow(
    curve: Curve, top_k: int, ceiling: float, say: Catalogue, odd: bool = False
) -> dict[str, Any]:
    """An annotation that points at the best k, from the side that has room."""
    best_k = best_k_of(curve, odd)
    error = float(curve.cv_error[best_k - 1])
    return {
        "text": say("curve.best", k=best_k),
        "x": math.log10(best_k),
        "y": error,
        "ax": float(
            np.interp(math.log(best_k, max(2, top_k)), [0, 0.25, 0.75, 1], [55, 0, 0, -55])
        ),
        "ay": -70 if error < 0.6 * ceiling else 50,
        "arrowhead": 2,
        "arrowwidth": 1.5,
        "arrowcolor": CURVES["cv"],
        "bgcolor": BACKING,
        "font": {"color": CURVES["cv"]},
    }


def k_axis(title: str, low: float, high: float) -> dict[str, Any]:
    steps = range(1, 10) if high < 10 else (1, 2, 5) if high < 300 else (1, 3)
    ticks = [step * 10**power for power in range(6) for step in steps]
    limits = math.log10(low), math.log10(high)
    return axis(title, limits, type="log", tickvals=ticks, tickangle=0)


def cursor_at(x: float) -> dict[str, Any]:
    span = {"yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1}
    return {"type": "line", "name": "cursor", "line": {"color": INK, "width": 1.5}} | span


def press_targets(drawn: Figure, name: str, values: Ints | Floats, at: Any = None) -> list[Any]:
    """A press sets this setting to the nearest of its values, which lie `at` these places."""
    pixels = to_pixels(drawn["layout"], "x", values if at is None else at)
    return [
        {"x": x, "edit": {"op": "set", "name": name, "value": value}}
        for value, x in zip(values.tolist(), pixels, strict=True)
    ]
