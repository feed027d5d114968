"""The classes of a second file's points."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis.models import ballots
from knn_app.files.unlabelled import SecondFile, Unlabelled, find_unlabelled
from knn_app.scene.datasets import Dataset, Points
from knn_core import KNNClassifier
from knn_core.arrays import Bools, Floats
from knn_core.selection import Progress


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: Unlabelled
    points: Points  # with the classes that they get
    shares: Floats  # of the vote, for the winner
    tied: Bools


def predict_table(
    model: KNNClassifier, second: SecondFile, dataset: Dataset, progress: Progress
) -> Predictions:
    rows = find_unlabelled(second, dataset.features)
    votes = list(ballots(model, rows.X, progress))
    winners = np.concatenate([ballot.winners for ballot in votes])
    return Predictions(
        rows,
        Points(dataset.project(rows.X), model.classes_[winners]),
        np.concatenate([ballot.shares.max(axis=0) for ballot in votes]),
        np.concatenate([ballot.tied for ballot in votes]),
    )
