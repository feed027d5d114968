"""The parts of a chart of error against k that need only an `ErrorCurve`."""

import math
from typing import Any

import numpy as np

from knn_app.figures.base import Trace, axis, line_trace
from knn_app.figures.colours import BACKING, CURVES, INK
from knn_app.text import Catalogue
from knn_core import ErrorCurve
from knn_core.arrays import Floats


def error_lines(curve: ErrorCurve, train_error: Floats) -> list[Trace]:
    """A band of one standard error, then the two curves. `train_error` may run to a larger k."""
    upper, lower = curve.cv_error + curve.cv_std_error, curve.cv_error - curve.cv_std_error
    band = line_trace("band", [*curve.k, *curve.k[::-1]], [*upper, *lower[::-1]], INK, width=0)
    ks = np.arange(1, len(train_error) + 1)
    return [
        band | {"mode": "lines", "fill": "toself", "fillcolor": CURVES["cv"].faded(0.17)},
        line_trace("train", ks, train_error, CURVES["train"], width=2),
        line_trace("cv", curve.k, curve.cv_error, CURVES["cv"]),
    ]


def lowest_arrow(curve: ErrorCurve, top_k: int, ceiling: float, say: Catalogue) -> dict[str, Any]:
    """An annotation that points at the best k, from the side that has room."""
    return {
        "text": say("curve.best", k=curve.best_k),
        "x": math.log10(curve.best_k),
        "y": float(curve.cv_error.min()),
        "ax": float(np.interp(curve.best_k, [1, 2, top_k / 2, top_k], [50, 0, 0, -50])),
        "ay": -70 if curve.cv_error.min() < 0.6 * ceiling else 50,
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
