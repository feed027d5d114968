"""Which mistakes a classifier makes, and not only how many."""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.classifier import KNNClassifier
from knn_core.selection.held_out import CrossValidation, Progress
from knn_core.vote import vote, weigh


def confusion(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """(classes, classes) counts: a row for each true class, a column for each prediction."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


@np.errstate(invalid="ignore")
def precision(counts: Ints) -> Floats:
    """Of the points that get each class, the share that truly have it. NaN if none gets it."""
    return np.asarray(counts.diagonal() / counts.sum(axis=0))


@np.errstate(invalid="ignore")
def recall(counts: Ints) -> Floats:
    """Of the points that truly have each class, the share that get it."""
    return np.asarray(counts.diagonal() / counts.sum(axis=1))


def held_out_shares(
    model: KNNClassifier, points: Floats, fold_of: Ints, progress: Progress
) -> Floats:
    """(n, classes): how the other folds vote on each of the model's own training points."""
    model = KNNClassifier(**model.get_params()).fit(points, model.labels_)  # the search changes k
    labels, classes = model.labels_, len(model.classes_)
    shares = np.empty((len(points), classes))
    validation = CrossValidation(model, points, fold_of, labels, seed=0)
    for rows, _, (distances, voters) in validation.search(progress):
        ballot = vote(labels[voters], weigh(distances, model.weights), classes, model.ties)
        shares[rows] = ballot.shares.T
    return shares
