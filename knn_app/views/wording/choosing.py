"""What to notice about the errors. The test error plays no part in any advice."""

import math

import numpy as np

from knn_app.analysis.resampling import Scatter
from knn_app.analysis.tuning import GRID_P, MOST_REFITS, Errors, Tuning
from knn_app.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly, rate
from knn_app.views.wording.vote import class_titles
from knn_core import ErrorCurve
from knn_core.arrays import Floats

_FEW_POINTS = 30
_LUCK = 3  # standard errors: the best of many k beats a guess by one or two through chance alone


def on_the_curve(tuning: Tuning, k: int, say: Catalogue) -> str:
    curve, here = tuning.curve, tuning.at(k)
    lowest, good = float(curve.cv_error.min()), curve.good_k
    guess = _error_of_guessing(curve)
    if lowest == 0 and here.cv == 0:
        case = "separated"
    elif lowest > 0 and _is_luck(lowest, curve):
        case = "no_signal"
    elif here.cv is None or here.train is None:
        case = "beyond"
    elif here.cv == lowest:
        case = "lowest"
    elif k in good:
        case = "good"
    elif k < good[0] and here.train < here.cv:
        case = "overfit"
    elif k > good[-1]:
        case = "underfit"
    else:
        case = "worse"
    rates = {"train": here.train, "cv": here.cv, "lowest": lowest, "guess": guess}
    numbers = {"k": k, "best": curve.best_k, "count": int(np.sum(curve.cv_error == 0))}
    return say(f"curve.{case}", **numbers, **{name: rate(value) for name, value in rates.items()})


def side_by_side(panels: list[Errors], say: Catalogue) -> str:
    """Which of the three each kind of error would pick."""
    trains = {each.k: each.train for each in panels if each.train is not None}
    cvs = {each.k: each.cv for each in panels if each.cv is not None}
    picks = [
        say.list([f"k = {k}" for k in sorted(errors) if errors[k] == min(errors.values())])
        for errors in (trains, cvs)
    ]
    return say(
        "compare.agree" if picks[0] == picks[1] else "compare.disagree",
        by_train=picks[0],
        train=rate(min(trains.values())),
        by_cv=picks[1],
        cv=rate(min(cvs.values())),
    )


def bias_and_variance(
    small: tuple[int, Scatter | None], large: tuple[int, Scatter | None], say: Catalogue
) -> str:
    (_, at_one), (k, at_k) = small, large
    if not (at_one and at_k):
        return ""
    sentences = [
        say("variance.scatter", k=k, small=rate(at_one.variance), large=rate(at_k.variance))
    ]
    if at_one.bias is not None:
        sentences.append(say("variance.miss", k=k, small=rate(at_one.bias), large=rate(at_k.bias)))
    return say("words.space").join(sentences)


def inside_a_fold(tuning: Tuning, k: int, fold: int, missed: int, say: Catalogue) -> str:
    held, n = int(np.sum(tuning.curve.fold_of == fold)), len(tuning.split.train)
    outcome = say("folds.missed" if missed else "folds.all_right", count=missed)
    return say("folds.caption", fold=fold + 1, count=held, voters=n - held, k=k, outcome=outcome)


def over_k_and_p(errors: Floats, curve: ErrorCurve, say: Catalogue) -> str:
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    lowest, worst_p = float(errors.min()), float(errors.min(axis=1).max())
    if lowest > 0 and _is_luck(lowest, curve):
        return say("grid.no_signal", lowest=rate(lowest), guess=rate(_error_of_guessing(curve)))
    matters = worst_p - lowest > curve.cv_std_error[column]
    return say(
        "grid.p_matters" if matters else "grid.p_hardly_matters",
        k=column + 1,
        p=exactly(GRID_P[row]),
        lowest=rate(lowest),
        worst=rate(worst_p),
    )


def notes(scene: Scene, tuning: Tuning, say: Catalogue) -> list[str]:
    """What limits this curve."""
    curve, n, found = tuning.curve, len(tuning.split.train), []
    if n < _FEW_POINTS:
        found.append(say("note.few", n=n, step=rate(1 / n)))
    if lone := [class_titles(scene, say)[label] for label in curve.lone_classes]:
        found.append(say("note.lone", names=say.list(lone), count=len(lone)))
    end_matters = scene.settings.page == "curve" or scene.settings.k > len(curve.k)
    if end_matters and len(curve.k) < tuning.split.top_k:
        found.append(say("note.fold_size", count=len(curve.k)))
    elif end_matters and len(curve.k) < n:
        found.append(say("note.capped", k=len(curve.k)))
    if (
        tuning.bayes_error
        and curve.cv_error.min() < tuning.bayes_error
        and scene.settings.page == "curve"
    ):
        found.append(say("note.below_bayes"))
    if tuning.folds != scene.settings.folds:
        found.append(say("note.too_many_folds", most=MOST_REFITS))
    if scene.edited and scene.dataset.population:
        found.append(say("note.edited"))
    if scene.settings.holdout and not tuning.split.test:
        found.append(say("note.nothing_held"))
    return found


def _error_of_guessing(curve: ErrorCurve) -> float:
    """Of always answering the largest class."""
    return float(1 - np.bincount(curve.labels).max() / len(curve.labels))


def _is_luck(error: float, curve: ErrorCurve) -> bool:
    guess = _error_of_guessing(curve)
    return error >= guess - _LUCK * math.sqrt(guess * (1 - guess) / len(curve.labels))
