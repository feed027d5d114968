"""Cross-validation over k and p together. Nothing here depends on the p that is chosen."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis import luck
from knn_app.analysis.tuning import GRID_P, Split, curve_of
from knn_app.analysis.verdicts import Lowest, lowest_of
from knn_app.settings import Rules
from knn_core import ErrorCurve
from knn_core.arrays import Floats
from knn_core.selection import Progress


@dataclass(frozen=True, eq=False)
class Grid:
    errors: Floats  # (len(GRID_P), ks), all on the same folds
    lowest: Lowest
    p: float  # of the lowest error; of several, the smallest
    worst: float  # the error of the worst p, at its own best k
    verdict: str


def search_grid(split: Split, rules: Rules, folds: str, progress: Progress) -> Grid:
    tried = tuple(rules._replace(p=p) for p in GRID_P)
    curves: list[ErrorCurve] = []

    def overall(done: float) -> None:
        progress((len(curves) + done) / len(tried))

    for each in tried:
        curves.append(curve_of(split, each, folds, overall))
    errors = np.array([curve.cv_error for curve in curves])
    floors = errors.min(axis=1)
    best, worst = curves[floors.argmin()], curves[floors.argmax()]
    lowest = lowest_of(best, split.train, tried)
    verdict = "no_signal" if lowest.is_luck else _role_of_p(best, worst, np.ptp(floors))
    return Grid(errors, lowest, GRID_P[floors.argmin()], float(floors.max()), verdict)


def _role_of_p(best: ErrorCurve, worst: ErrorCurve, gap: float) -> str:
    if not gap:
        return "p_same"
    if gap <= best.cv_std_error[best.best_k - 1] + 1e-13:
        return "p_hardly_matters"
    wrong, best_wrong = (luck.misses(curve, curve.best_k) for curve in (worst, best))
    matters = luck.is_measurably_worse(wrong, best_wrong, rivals=len(GRID_P) - 1)
    return "p_matters" if matters else "p_unproven"
