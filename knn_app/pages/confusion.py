"""Which classes cross-validation mistakes for which, with precision and recall."""

import numpy as np

from knn_app.analysis.confusion import confusion_at
from knn_app.analysis.tuning import Tuning
from knn_app.figures.threshold import THRESHOLD_MARGIN, THRESHOLDS, threshold_figure
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording
from knn_app.wording.vote import class_titles
from knn_core.selection.confusion import precision, recall


def compose(frame: Frame) -> None:
    compose_with(_confusion, frame)


def _confusion(frame: Frame, tuning: Tuning, k: int) -> Values:
    settings, say, split, k = frame.settings, frame.say, tuning.split, tuning.validated(k)
    found = confusion_at(tuning, k, settings, frame.task("curve"))
    classes = tuning.curve.classes.tolist()
    titles = [class_titles(frame.scene, say)[label] for label in classes]
    if found.positive is None or found.shares is None:
        draw_panel(frame, Panel("confusion", split.train, k, split.held_out))
    elif screen := frame.view.screen("shares", THRESHOLD_MARGIN):
        names = say("confusion.share", name=titles[found.positive]), say("confusion.points")
        drawn = threshold_figure(found.shares, split.train.y, settings.threshold, names, screen)
        frame.draw("shares", drawn, k=k)
    precisions, recalls = (
        [None if np.isnan(share) else share for share in measure(found.counts).tolist()]
        for measure in (precision, recall)
    )
    return {
        "classes": classes,
        "counted_k": k,
        "counts": found.counts.tolist(),
        "precisions": precisions,
        "recalls": recalls,
        "positive": found.positive,
        "thresholds": THRESHOLDS.tolist(),
        "caption": wording.among_the_classes(found, titles, settings.threshold, k, say),
    }
