"""The questions that several pages ask, as functions that a memo can remember."""

import numpy as np

from knn_app.datasets import Points
from knn_app.settings import Rules
from knn_core import KNNClassifier
from knn_core.arrays import Ints
from knn_core.scaling import Scaling


def fit(points: Points, k: int, rules: Rules) -> KNNClassifier:
    return KNNClassifier(k, **rules._asdict()).fit(points.X, points.y)


def mistakes(model: KNNClassifier, points: Points) -> Ints:
    return np.flatnonzero(model.predict(points.X) != points.y)


def scaling_of(points: Points, standardize: bool) -> Scaling:
    return Scaling.learn(points.X) if standardize else Scaling.none(2)
