"""The questions that several pages ask, as functions that a memo can remember."""

import copy
from collections.abc import Iterator

import numpy as np

from knn_app.scene.datasets import Points
from knn_app.scheduling import give_way
from knn_app.settings import Rules
from knn_core import KNNClassifier
from knn_core.arrays import Floats, Ints, batches
from knn_core.scaling import Scaling
from knn_core.selection import Progress
from knn_core.vote import Ballot

_FEW_VOTERS = 50


def fit(points: Points, k: int, rules: Rules) -> KNNClassifier:
    return KNNClassifier(k, **rules._asdict()).fit(points.features, points.y)


def mistakes(model: KNNClassifier, points: Points, progress: Progress = give_way) -> Ints:
    """Among the model's own points."""
    if (k := deciding_voters(model)) < model.voters():
        model = copy.copy(model).set_params(k=k)
    return np.flatnonzero(predicted(model, points.features, progress) != points.y)


def deciding_voters(model: KNNClassifier) -> int:
    """How many neighbours of a training point count. Under weights, only its copies do."""
    if model.weights == "uniform" or model.voters() <= _FEW_VOTERS:
        return model.voters()
    copies = np.unique(model.points_, axis=0, return_counts=True)[1]
    return min(model.voters(), int(copies.max()))


def predicted(model: KNNClassifier, queries: Floats, progress: Progress = give_way) -> Ints:
    winners = [ballot.winners for ballot in ballots(model, queries, progress)]
    return np.asarray(model.classes_[np.concatenate(winners)])


def ballots(model: KNNClassifier, queries: Floats, progress: Progress) -> Iterator[Ballot]:
    for batch in batches(len(queries), model.voters(), 250_000):
        yield model.ballot(queries[batch])
        progress(min(1, batch.stop / len(queries)))


def scaling_of(points: Points, standardize: bool) -> Scaling:
    features = points.features
    return Scaling.learn(features) if standardize else Scaling.none(features.shape[1])
