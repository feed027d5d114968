"""Predicting the vertical coordinate of a scene's points from the horizontal one."""

from typing import NamedTuple

import numpy as np

from knn_app.analysis.tuning import top_k_for
from knn_app.scene.datasets import Points
from knn_core import Curve, KNNRegressor, regression_curve
from knn_core.arrays import Floats
from knn_core.data.functions import REACH, NoisyFunction
from knn_core.regressor import least_squares
from knn_core.selection import Progress
from knn_core.selection.regression import ErrorParts, error_parts

OTHER_SETS = 12
_MOST_STEPS = 2500  # beyond this a step is narrower than a pixel, and the curve is sampled
_PLACES = REACH * (np.arange(300) * 2 - 299) / 300  # evenly spread, like new inputs


class Errors(NamedTuple):
    curve: Curve
    line: float  # the cross-validation error of a least-squares line, on the same folds


def fit_numbers(points: Points, k: int, weights: str) -> KNNRegressor:
    return KNNRegressor(k, weights=weights).fit(points.X[:, :1], points.X[:, 1])


def predicted_line(model: KNNRegressor, left: float, right: float) -> Floats:
    """(m, 2): the corners of the prediction between two inputs.

    With equal weights it is a staircase. Going right, a point stops being a neighbour halfway
    between itself and the k-th point after it, and nothing changes anywhere else.
    """
    x, k = np.sort(model.points_[:, 0]), model.voters()
    edges = np.unique(x[: len(x) - k] / 2 + x[k:] / 2)
    edges = np.concatenate([[left], edges[(left < edges) & (edges < right)], [right]])
    inside = x[(left < x) & (x < right)]
    if len(edges) > _MOST_STEPS or (model.weights == "distance" and k > 1):
        # Under distance weights the curve passes through each point, and still jumps at each edge.
        jumps = np.add.outer(edges, np.array([-1, 1]) * (right - left) * 1e-7).ravel()
        corners = np.concatenate([inside, jumps]) if len(inside) < _MOST_STEPS else inside[:0]
        places = np.union1d(np.linspace(left, right, 1200), corners)
        return np.column_stack([places, model.predict(places[:, None])])
    heights = model.predict((edges[:-1] / 2 + edges[1:] / 2)[:, None])
    return np.column_stack([edges.repeat(2)[1:-1], heights.repeat(2)])


def other_lines(
    points: Points, function: NoisyFunction, k: int, weights: str, left: float, right: float
) -> list[Floats]:
    """What would be predicted if the same inputs had been measured again."""
    x = points.X[:, 0]
    models = (
        KNNRegressor(k, weights=weights).fit(x[:, None], function.measure(x, draw))
        for draw in range(1, OTHER_SETS + 1)
    )
    return [predicted_line(model, left, right) for model in models]


def distance_from_truth(
    model: KNNRegressor, points: Points, function: NoisyFunction
) -> tuple[float, float]:
    """The mean gap to the true function: of the model, and of the least-squares line."""
    x, y = points.X.T
    answers = model.predict(_PLACES[:, None]), least_squares(x, y, _PLACES)
    ours, line = (float(np.abs(each - function.truth(_PLACES)).mean()) for each in answers)
    return ours, line


def errors_of(points: Points, weights: str, progress: Progress) -> Errors:
    """For two points or more."""
    x, y = points.X.T
    curve = regression_curve(x[:, None], y, top_k_for(len(x)), weights=weights, progress=progress)
    held = (curve.fold_of == fold for fold in range(len(curve.fold_errors)))
    line = [np.mean((least_squares(x[~h], y[~h], x[h]) - y[h]) ** 2) for h in held]
    return Errors(curve, float(np.mean(line)))


def parts_of(points: Points, function: NoisyFunction, weights: str) -> ErrorParts:
    x = points.X[:, 0]
    exact = KNNRegressor(top_k_for(len(x)), weights=weights).fit(x[:, None], function.truth(x))
    return error_parts(exact, _PLACES[:, None], function.truth(_PLACES), function.noise)
