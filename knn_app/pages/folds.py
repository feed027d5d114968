"""Cross-validation, one fold at a time."""

import numpy as np

from knn_app.analysis.tuning import Tuning, leave_out
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording

_LISTED_FOLDS = 10


def compose(frame: Frame) -> None:
    compose_with(_folds, frame)


def _folds(frame: Frame, tuning: Tuning, k: int) -> Values:
    curve = tuning.curve
    sizes, k = np.bincount(curve.fold_of), min(k, len(curve.k))
    fold = min(frame.settings.fold, len(sizes)) - 1
    voters, held = frame.memo(leave_out, tuning.split, curve, fold)
    missed = np.flatnonzero((curve.cv_winners[:, k - 1] != curve.labels)[curve.fold_of == fold])
    draw_panel(frame, Panel("folds", voters, k, held, missed=missed))
    first = fold - fold % _LISTED_FOLDS
    errors = curve.fold_errors[:, k - 1]
    return {
        "fold": fold + 1,
        "fold_count": len(sizes),
        "rows": [
            (each + 1, round(errors[each] * sizes[each]), sizes[each], errors[each])
            for each in range(first, min(first + _LISTED_FOLDS, len(sizes)))
        ],
        "worst": max(errors.max(), 0.01),
        "errors": tuning.at(k),
        "caption": wording.inside_a_fold(tuning, k, fold, len(missed), frame.say),
    }
