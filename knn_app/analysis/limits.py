"""What a reader of the errors should keep in mind."""

from typing import NamedTuple

from knn_app.analysis.tuning import Tuning
from knn_app.analysis.verdicts import FEW_POINTS, every_fold_is_tied, every_vote_is_tied
from knn_app.scene.scene import Scene

_ROUNDING = 0.001  # errors are shown to a tenth of a percent


class Limits(NamedTuple):
    names: list[str]
    k: int  # of the picture
    lone_classes: list[int]


def limits(scene: Scene, tuning: Tuning, k: int) -> Limits:
    settings, curve, split = scene.settings, tuning.curve, tuning.split
    page, last, lone = settings.page, len(curve.k), curve.lone_classes
    end_matters = page == "curve" or settings.k > last
    rounded = tuning.odd and settings.k % 2 == 0
    k = tuning.validated(k) if page in ("folds", "confusion") else k
    applies = {
        "odd": rounded,
        "tied": page == "grid" and every_vote_is_tied(tuning, k),
        "folds_tied": page in ("grid", "folds", "confusion")
        and k <= last
        and every_fold_is_tied(tuning, k),
        "few": len(split.train) < FEW_POINTS,
        "lone": bool(lone),
        "fold_size": end_matters and last < split.top_k,
        "capped": end_matters and split.top_k == last < len(split.train),
        "below_bayes": page in ("curve", "compare") and _is_below_bayes(tuning, page, k),
        "too_many_folds": tuning.folds != settings.folds,
        "edited": scene.edited and scene.dataset.population is not None,
        "nothing_held": settings.holdout and not split.test,
    }
    return Limits([name for name in applies if applies[name]], k, lone)


def _is_below_bayes(tuning: Tuning, page: str, k: int) -> bool:
    """Whether an error that this page shows is."""
    ks = tuning.three_ks(k).values() if page == "compare" else tuning.ks.tolist()
    errors = tuning.curve.cv_error[[each - 1 for each in ks if each <= len(tuning.curve.k)]]
    return bool(errors.min() <= (tuning.bayes_error or 0) - _ROUNDING)
