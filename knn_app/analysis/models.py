"""The questions that several pages ask, as functions that a memo can remember."""

from collections.abc import Iterator

import numpy as np

from knn_app.scene.datasets import Points
from knn_app.settings import Rules
from knn_core import KNNClassifier
from knn_core.arrays import Floats, Ints, batches
from knn_core.scaling import Scaling
from knn_core.selection import Progress
from knn_core.vote import Ballot


def fit(points: Points, k: int, rules: Rules) -> KNNClassifier:
    return KNNClassifier(k, **rules._asdict()).fit(points.features, points.y)


def mistakes(model: KNNClassifier, points: Points, progress: Progress = lambda done: None) -> Ints:
    winners = [ballot.winners for ballot in ballots(model, points.features, progress)]
    return np.flatnonzero(model.classes_[np.concatenate(winners)] != points.y)


def ballots(model: KNNClassifier, queries: Floats, progress: Progress) -> Iterator[Ballot]:
    for batch in batches(len(queries), model.voters(), 1_000_000):
        yield model.ballot(queries[batch])
        progress(min(1, batch.stop / len(queries)))


def scaling_of(points: Points, standardize: bool) -> Scaling:
    features = points.features
    return Scaling.learn(features) if standardize else Scaling.none(features.shape[1])
