"""What to notice about the errors. The test error plays no part in any advice."""

import math

import numpy as np

from knn_app.analysis.resampling import Scatter
from knn_app.analysis.tuning import GRID_P, MOST_REFITS, Errors, Tuning
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly, rate
from knn_app.wording.vote import class_titles
from knn_core import ErrorCurve
from knn_core.arrays import Floats

_FEW_POINTS = 30
_LUCK = 4  # standard errors: by chance alone, the best of many k often gains two or three
_FEWEST_GAINED = 3  # points that the vote must get right beyond those that guessing does


def on_the_curve(tuning: Tuning, k: int, weighted: bool, say: Catalogue) -> str:
    curve, here = tuning.curve, tuning.at(k)
    lowest, good = float(curve.cv_error.min()), curve.good_k
    guess, sizes = _error_of_guessing(curve), np.bincount(curve.labels)
    one_largest = np.sum(sizes == sizes.max()) == 1
    if lowest == 0 and here.cv == 0:
        case = "separated"
    elif _is_luck(curve):
        case = "no_signal"
    elif k == len(tuning.split.train) and not weighted and here.train is not None and one_largest:
        case = "everyone"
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


def side_by_side(panels: list[Errors], curve: ErrorCurve, say: Catalogue) -> str:
    """Which of the three each kind of error would pick."""
    if _is_luck(curve):
        return say("compare.no_signal", guess=rate(_error_of_guessing(curve)))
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


def bias_and_variance(panels: list[tuple[int, Scatter | None]], say: Catalogue) -> str:
    found = {k: scatter for k, scatter in panels if scatter}
    if not found:
        return ""

    def listed(measure: str) -> str:
        return say.list(
            [say("variance.at", k=k, share=rate(getattr(found[k], measure))) for k in sorted(found)]
        )

    sentences = [say("variance.scatter", shares=listed("variance"))]
    if all(scatter.bias is not None for scatter in found.values()):
        sentences.append(say("variance.miss", shares=listed("bias")))
    elif found[max(found)].variance > min(scatter.variance for scatter in found.values()):
        sentences.append(say("variance.large_varies"))
    return say("words.space").join(sentences)


def inside_a_fold(tuning: Tuning, k: int, fold: int, missed: int, say: Catalogue) -> str:
    held, n = int(np.sum(tuning.curve.fold_of == fold)), len(tuning.split.train)
    outcome = say("folds.missed" if missed else "folds.all_right", count=missed)
    return say("folds.caption", fold=fold + 1, count=held, voters=n - held, k=k, outcome=outcome)


def over_k_and_p(errors: Floats, curve: ErrorCurve, say: Catalogue) -> str:
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    lowest, worst_p = float(errors.min()), float(errors.min(axis=1).max())
    if _is_luck(curve):
        return say("grid.no_signal", lowest=rate(lowest), guess=rate(_error_of_guessing(curve)))
    matters = worst_p - lowest > curve.cv_std_error[column]
    return say(
        "grid.p_matters"
        if matters
        else "grid.p_same"
        if rate(worst_p) == rate(lowest)
        else "grid.p_hardly_matters",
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
        and scene.settings.page in ("curve", "compare")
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


def _is_luck(curve: ErrorCurve) -> bool:
    """Whether the best k could have done as well on labels that ignore position (Cohen's kappa)."""
    counts = curve.confusion(curve.best_k)
    n, right = counts.sum(), np.trace(counts)
    truths, answers = counts.sum(axis=1) / n, counts.sum(axis=0) / n
    by_chance = truths @ answers
    variance = (by_chance + by_chance**2 - (truths * answers) @ (truths + answers)) / n
    beats_guessing = right >= counts.sum(axis=1).max() + _FEWEST_GAINED
    beats_chance = right / n - by_chance > _LUCK * math.sqrt(max(0, variance))
    return bool(right < n and not (beats_guessing and beats_chance))
