"""The confusion matrix of cross-validation, and for two classes a threshold on the vote."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis.models import fit
from knn_app.analysis.tuning import Tuning
from knn_app.memo import memo
from knn_app.scene.datasets import Points
from knn_app.settings import Settings
from knn_core import ErrorCurve, KNNClassifier
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress
from knn_core.selection.confusion import confusion, held_out_shares

MAJORITY = 0.5


@dataclass(frozen=True, eq=False)
class Confusion:
    """Classes are numbered as in the curve."""

    counts: Ints
    positive: int | None = None  # of two classes, the one that the threshold is about
    shares: Floats | None = None  # of the vote on each point, for that class


def confusion_at(tuning: Tuning, k: int, settings: Settings, task: Progress) -> Confusion:
    curve = tuning.curve
    if len(curve.classes) != 2:
        return Confusion(curve.confusion(k))
    classes, smaller = curve.classes.tolist(), int(np.bincount(curve.labels).argmin())
    positive = classes.index(settings.positive - 1) if settings.positive - 1 in classes else smaller
    model = memo(fit, tuning.split.train, k, tuning.rules)
    shares = memo(_shares, model, tuning.split.train, curve, progress=task)[:, positive]
    if settings.threshold == MAJORITY:  # the ordinary vote, with its rule for ties
        return Confusion(curve.confusion(k), positive, shares)
    answers = np.where(shares > settings.threshold, positive, 1 - positive)
    return Confusion(confusion(curve.labels, answers, 2), positive, shares)


def _shares(model: KNNClassifier, points: Points, curve: ErrorCurve, progress: Progress) -> Floats:
    return held_out_shares(model, points.features, curve.fold_of, progress)


def commonest_mistake(counts: Ints) -> tuple[int, int, int]:
    """The true class, the answer, and how many points."""
    wrong = counts - np.diag(counts.diagonal())
    truth, answer = divmod(int(wrong.argmax()), len(counts))
    return truth, answer, int(wrong.max())
