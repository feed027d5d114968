"""Cross-validation, one fold at a time."""

from knn_app.analysis.folds import Folds, leave_out, missed_in
from knn_app.analysis.tuning import Tuning
from knn_app.memo import memo
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording

_LISTED_FOLDS = 10


def compose(frame: Frame) -> None:
    compose_with(_folds, frame)


def _folds(frame: Frame, tuning: Tuning, k: int) -> Values:
    curve, k = tuning.curve, tuning.validated(k)
    folds = Folds.at(curve, k)
    count, errors = len(folds.sizes), folds.missed / folds.sizes
    fold = min(frame.settings.fold, count) - 1
    voters, held = memo(leave_out, tuning.split.train, curve, fold)
    missed = missed_in(curve, k, fold)
    draw_panel(frame, Panel("folds", voters, k, held, missed=missed))
    first = fold - fold % _LISTED_FOLDS
    return {
        "fold": fold + 1,
        "fold_count": count,
        "rows": [
            (each + 1, folds.missed[each], folds.sizes[each], errors[each])
            for each in range(first, min(first + _LISTED_FOLDS, count))
        ],
        "worst": max(errors.max(), 0.01),
        "errors": tuning.at(k),
        "caption": wording.fold_of_a_projection(fold, len(held), k, len(missed), frame.say)
        if voters.projected
        else wording.inside_a_fold(fold, len(held), len(voters), k, len(missed), frame.say),
    }
