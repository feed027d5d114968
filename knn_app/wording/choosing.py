"""What to notice about the errors."""

from collections.abc import Mapping
from typing import NamedTuple

from knn_app.analysis.confusion import MAJORITY, Confusion, commonest_mistake
from knn_app.analysis.grid import Grid
from knn_app.analysis.limits import Limits
from knn_app.analysis.resampling import Scatter, largest_k_varies, varies_far_from_points
from knn_app.analysis.tuning import MOST_REFITS, Errors, Tuning
from knn_app.analysis.verdicts import Comparison, Lowest, Zigzag
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly, rate
from knn_app.wording.vote import class_titles

_LISTED_DIPS = 4


class Question(NamedTuple):
    title: str
    answer: str


def on_the_curve(verdict: str, lowest: Lowest, here: Errors, ties: str, say: Catalogue) -> str:
    values = _about(lowest, say) | {"k": here.k, "train": rate(here.train), "cv": rate(here.cv)}
    return say(f"curve.{verdict}", rule=say(f"curve.ties_{ties}"), **values)


def side_by_side(found: Comparison, lowest: Lowest, say: Catalogue) -> str:
    """Which of the three each kind of error would pick."""

    def listed(ks: list[int]) -> str:
        return say.list([f"k = {k}" for k in ks])

    if lowest.is_luck:
        key = "curve.too_few" if lowest.needs_more_points else "curve.no_signal"
        sentences = [say(key, **_about(lowest, say))]
    else:
        key = "compare.agree" if found.by_train == found.by_cv else "compare.disagree"
        picks = {"by_train": listed(found.by_train), "by_cv": listed(found.by_cv)}
        sentences = [say(key, train=rate(found.train), cv=rate(found.cv), **picks)]
        sentences += [say("compare.close", others=listed(found.close))] if found.close else []
    sentences += [say("compare.tied", ks=listed(found.tied))] if found.tied else []
    return say("words.space").join(sentences)


def bias_and_variance(scatters: Mapping[int, Scatter], say: Catalogue) -> str:
    if not scatters:
        return ""
    first = scatters[min(scatters)]
    if varies_far_from_points(first):
        picture, points = rate(first.in_picture.variance), rate(first.spread.variance)
        return say("variance.far_from_points", k=min(scatters), picture=picture, points=points)

    def listed(measure: str, opening: str) -> str:
        keys = [opening] + ["variance.at"] * (len(scatters) - 1)
        return say.list(
            [
                say(key, k=k, share=rate(getattr(scatters[k].spread, measure)))
                for key, k in zip(keys, sorted(scatters), strict=True)
            ]
        )

    where = "variance.of_points" if first.at_new_points else "variance.of_picture"
    sentences = [say("variance.scatter", shares=listed("variance", where))]
    if first.at_new_points:
        sentences.append(say("variance.miss", shares=listed("bias", "variance.at")))
    elif largest_k_varies(scatters):
        sentences.append(say("variance.large_varies"))
    return say("words.space").join(sentences)


def among_the_classes(
    found: Confusion, names: list[str], threshold: float, k: int, say: Catalogue
) -> str:
    counts = found.counts
    if found.positive is None:
        truth, answer, count = commonest_mistake(counts)
        key = "confusion.commonest" if count else "confusion.none"
        return say(key, k=k, count=count, truth=names[truth], answer=names[answer])
    at, name = found.positive, names[found.positive]
    right, real, called = counts[at, at], counts[at].sum(), counts[:, at].sum()
    rule = "confusion.majority" if threshold == MAJORITY else "confusion.rule"
    return say("words.space").join(
        [
            say(rule, name=name, share=f"{100 * threshold:g}%"),
            say("confusion.found", right=right, count=real, name=name, false=called - right),
        ]
    )


def fold_of_a_projection(fold: int, held: int, k: int, missed: int, say: Catalogue) -> str:
    return say("folds.projected", fold=fold + 1, count=held, k=k, missed=missed)


def inside_a_fold(fold: int, held: int, voters: int, k: int, missed: int, say: Catalogue) -> str:
    outcome = say("folds.missed" if missed else "folds.all_right", count=missed)
    others = say("folds.voters", count=voters)
    return say("folds.caption", fold=fold + 1, count=held, voters=others, k=k, outcome=outcome)


def over_k_and_p(grid: Grid, say: Catalogue) -> str:
    values = _about(grid.lowest, say) | {"p": exactly(grid.p), "worst": rate(grid.worst)}
    return say(f"grid.{grid.verdict}", **values)


def questions(tuning: Tuning, zigzag: Zigzag, say: Catalogue) -> dict[str, Question]:
    """What a student may wonder about this curve."""
    space, at_one = say("words.space"), float(tuning.train_error[0])
    zero = "why.not_zero" if at_one else "why.zero"
    test = [say("why.test"), *([] if tuning.split.test else [say("why.no_test")])]
    return {
        "zero": Question(say(f"{zero}_title"), say(zero, error=rate(at_one))),
        "zigzag": Question(say("why.zigzag_title"), _why_the_zigzag(tuning, zigzag, say)),
        "test": Question(say("why.test_title"), space.join(test)),
    }


def notes(limits: Limits, scene: Scene, tuning: Tuning, say: Catalogue) -> list[str]:
    n, last = len(tuning.split.train), len(tuning.curve.k)
    lone = [class_titles(scene, say)[label] for label in limits.lone_classes]
    values = {"n": n, "step": rate(1 / n), "k": limits.k, "last": last, "most": MOST_REFITS}
    names = say.list(lone) if lone else ""
    return [
        say(f"note.{name}", count=len(lone) if name == "lone" else last, names=names, **values)
        for name in limits.names
    ]


def _about(lowest: Lowest, say: Catalogue) -> dict[str, object]:
    rates = {"lowest": rate(lowest.error), "guess": rate(lowest.guess)}
    tried = say("curve.odd_k") if lowest.odd else say("curve.any_k")
    return {"tried": tried, "best": lowest.k, "count": lowest.count, "n": lowest.points, **rates}


def _why_the_zigzag(tuning: Tuning, zigzag: Zigzag, say: Catalogue) -> str:
    if tuning.rules.weights == "distance":
        causes = [say("why.weighted")]
    elif tuning.odd and zigzag.classes == 2:
        causes = [say("why.odd")]
    else:
        when = "why.two_classes" if zigzag.classes == 2 else "why.many_classes"
        causes = [say(when, classes=zigzag.classes), say(f"why.ties_{tuning.rules.ties}")]
    dips = [str(k) for k in zigzag.dips[:_LISTED_DIPS]]
    key = (
        "why.no_dips" if not dips else "why.first_dips" if zigzag.dips[len(dips) :] else "why.dips"
    )
    here = say(key, curve=say(f"why.curve_{zigzag.curve}"), ks=say.list(dips) if dips else "")
    return say("words.space").join([*causes, here, say("why.steps", step=rate(zigzag.step))])
