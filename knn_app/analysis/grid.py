"""Cross-validation over k and p together. Nothing here depends on the p that is chosen."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis import luck
from knn_app.analysis.tuning import GRID_P, Split, best_k_of, curve_of, is_near_the_lowest, offered
from knn_app.analysis.verdicts import Lowest, lowest_of
from knn_app.memo import memo
from knn_app.scheduling import side_by_side
from knn_app.settings import Rules
from knn_core import ErrorCurve
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress


@dataclass(frozen=True, eq=False)
class Grid:
    ks: Ints
    errors: Floats  # (len(GRID_P), len(ks)), all on the same folds
    lowest: Lowest
    p: float  # of the lowest error; of several, the smallest
    worst: float  # the error of the worst p, at its own best k
    verdict: str


def search_grid(split: Split, rules: Rules, folds: str, odd: bool, progress: Progress) -> Grid:
    tried = tuple(rules._replace(p=p) for p in GRID_P)
    curves = side_by_side(
        lambda each, tell: memo(curve_of, split, each, folds, progress=tell), tried, progress
    )
    ks = offered(len(curves[0].k), odd)
    errors = np.array([curve.cv_error[ks - 1] for curve in curves])
    floors = errors.min(axis=1)
    best, worst = curves[floors.argmin()], curves[floors.argmax()]
    lowest = lowest_of(best, split.train, tried, odd)
    verdict = "no_signal" if lowest.is_luck else _role_of_p(best, worst, odd)
    return Grid(ks, errors, lowest, GRID_P[floors.argmin()], float(floors.max()), verdict)


def _role_of_p(best: ErrorCurve, worst: ErrorCurve, odd: bool) -> str:
    best_k, worst_k = best_k_of(best, odd), best_k_of(worst, odd)
    error = worst.cv_error[worst_k - 1]
    if error == best.cv_error[best_k - 1]:
        return "p_same"
    if is_near_the_lowest(error, best, best_k):
        return "p_hardly_matters"
    wrong, best_wrong = luck.misses(worst, worst_k), luck.misses(best, best_k)
    matters = luck.is_measurably_worse(wrong, best_wrong, rivals=len(GRID_P) - 1)
    return "p_matters" if matters else "p_unproven"
