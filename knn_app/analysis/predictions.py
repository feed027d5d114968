"""The classes of a second file's points."""

from dataclasses import dataclass

import numpy as np

from knn_app.datasets import Points
from knn_app.files.table import Table
from knn_app.unlabelled import Unlabelled, find_unlabelled
from knn_core import KNNClassifier
from knn_core.arrays import Bools, Floats, batches
from knn_core.selection import Progress


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: Unlabelled
    points: Points  # with the classes that they get
    shares: Floats  # of the vote, for the winner
    tied: Bools


def predict_table(
    model: KNNClassifier, table: Table, axes: tuple[str, str], progress: Progress
) -> Predictions:
    rows, ballots = find_unlabelled(table, axes), []
    for batch in batches(len(rows.X), model.voters(), 500_000):
        ballots.append(model.ballot(rows.X[batch]))
        progress(min(1, batch.stop / len(rows.X)))
    return Predictions(
        rows,
        Points(rows.X, model.classes_[np.concatenate([ballot.winners for ballot in ballots])]),
        np.concatenate([ballot.shares.max(axis=0) for ballot in ballots]),
        np.concatenate([ballot.tied for ballot in ballots]),
    )
