"""Questions on distance, the vote, weights and scaling."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from knn_app.analysis.models import fit, scaling_of
from knn_app.exercises.dice import Dice
from knn_app.exercises.question import (
    GRID,
    Answer,
    Question,
    Slips,
    Step,
    Topic,
    about,
    distance_to,
    is_clear_cut,
    name_of,
    written,
)
from knn_app.text import Catalogue
from knn_app.text.numbers import rounded
from knn_app.wording.vote import class_titles, verdict
from knn_core import Explanation, textbook

_USUAL_P = (1, 2, math.inf)


def _explained(question: Question) -> Explanation:
    scene = question.scene
    return fit(scene.points, question.k, scene.settings.rules).explain(scene.query)


def _measuring(question: Question, say: Catalogue) -> Step:
    rows = range(len(question.points))
    lines = [f"{name_of(row)}: {distance_to(row, question)}" for row in rows]
    return Step(
        say("solution.measure_scaled" if question.standardize else "solution.measure"), lines
    )


# The Lp distance


def _draw_distance(dice: Dice) -> Question | None:
    point, query = dice.deal(GRID, 2)
    gaps = {abs(a - b) for a, b in zip(point, query, strict=True)}
    if len(gaps - {0, 1}) < 2 or max(gaps) > 7:  # otherwise p would hardly matter
        return None
    return Question("distance", [point], query=query, p=dice.pick((1, 2, 2, 3, math.inf)))


def _distance(question: Question) -> float:
    return textbook.distance(question.points[0], question.target, question.p)


def _distance_slips(question: Question) -> Slips:
    p, gaps = question.p, [a - b for a, b in zip(question.points[0], question.target, strict=True)]
    if p in (2, 3):
        yield "no_root", sum(abs(gap) ** p for gap in gaps)
        yield "wrong_root", math.sqrt(sum(abs(gap) ** p for gap in gaps))
    for other in (*_USUAL_P, 3):
        yield "wrong_p", _distance(replace(question, p=other))
    if p in (1, 3):
        yield "signed", abs(sum(gap ** int(p) for gap in gaps)) ** (1 / p)


def _distance_steps(question: Question, say: Catalogue) -> list[Step]:
    rule = {1: "add", 2: "square", math.inf: "largest"}.get(question.p, "power")
    return [Step(say(f"solution.{rule}", p=written(question.p)), [distance_to(0, question)])]


# The vote


def _clear_winner(question: Question, k: int, p: float) -> int | None:
    """None if equal distances or equal votes would play a part."""
    found = question.neighbors(k + 1, p)
    first, *rest = Counter(question.labels[row] for _, row in found[:k]).most_common(2)
    tied = rest and rest[0][1] == first[1]
    return first[0] if is_clear_cut(found, k) and not tied else None


def _with_classes(dice: Dice, topic: str, count: int) -> Question:
    *points, query = dice.deal(GRID, count + 1)
    return Question(topic, points, dice.deal([0, 0, 0, 1, 1, 1, 2, 2, 2], count), query)


def _draw_vote(dice: Dice) -> Question:
    k, p = dice.pick((3, 3, 5)), dice.pick(_USUAL_P)
    # If it were always k that mattered, the nearest point's class could be ruled out unseen.
    rival = dice.pick([(1, p), (k, 1 if p == 2 else 2), (k, 1 if p == math.inf else math.inf)])
    while True:
        question = _with_classes(dice, "vote", 7)
        if (winner := _clear_winner(question, k, p)) is None:
            continue
        if _clear_winner(question, *rival) not in (None, winner):
            return replace(question, k=k, p=p)


def has_a_tie(question: Question) -> bool:
    vote = _explained(question)
    return bool(vote.tied or len(vote.equally_near))


def _winner(question: Question) -> Answer:
    return (int(_explained(question).winner),)


def _vote_slips(question: Question) -> Slips:
    for p in _USUAL_P:
        if (winner := _clear_winner(question, question.k, p)) is not None:
            yield "wrong_p", (winner,)
    yield "nearest_only", _winner(replace(question, k=1))


def _vote_steps(question: Question, say: Catalogue) -> list[Step]:
    vote, titles = _explained(question), class_titles(question.scene, say)
    steps = [*_scaling_first(question, say), _measuring(question, say)]
    voters = [f"{name_of(row)} ({question.classes[question.labels[row]]})" for row in vote.rows]
    steps.append(Step(say("solution.nearest", count=len(voters), points=say.list(voters))))
    if question.weights == "distance" and vote.distances[0] > 0:
        sums = [
            f"{titles[label]}: "
            + " + ".join(f"1/{_length(d)}" for d in vote.distances[vote.labels == label])
            + f" {about(total)}"
            for label, total in vote.tally.items()
            if total
        ]
        steps.append(Step(say("solution.weigh"), sums))
    return [*steps, Step(verdict(question.scene, vote, say))]


def _length(distance: float) -> str:
    return written(distance) if distance.is_integer() else rounded(distance)


# Weights


def _totals(question: Question, power: int = -1) -> list[float]:
    """For each class: the sum of its neighbours' distances to this power."""
    found = question.neighbors()
    return [
        math.fsum(distance**power for distance, row in found if question.labels[row] == label)
        for label in range(len(question.classes))
    ]


def _draw_weighted(dice: Dice) -> Question | None:
    question = _with_classes(dice, "weighted", 6)
    question = replace(question, k=dice.pick((4, 5)), p=dice.pick((1, 1, 2)), weights="distance")
    totals, counts = _totals(question), _totals(question, 0)
    (second, _), (first, votes) = sorted(zip(totals, counts, strict=True))[-2:]
    # A count alone must not pick the winner. And one voter would too often make the answer 1.
    weights_matter = 2 <= votes <= sorted(counts)[-2]
    is_clear = first - second > 0.0501 and is_clear_cut(question.neighbors(6), question.k)
    return question if weights_matter and is_clear else None


def _winning_weight(question: Question) -> float:
    vote = _explained(question)
    return vote.tally[vote.winner]


def _weighted_slips(question: Question) -> Slips:
    counts = _totals(question, 0)
    for total, count in zip(_totals(question), counts, strict=True):
        if count:
            yield "other_class", total
    yield "counted", max(counts)
    for power in (1, -2):
        yield "not_inverse", max(_totals(question, power))
    for p in _USUAL_P:
        yield "wrong_p", max(_totals(replace(question, p=p)))
    yield "everyone", max(_totals(replace(question, k=len(question.points))))


# Scaling


@cache
def _with_whole_deviation() -> list[tuple[int, ...]]:
    """Sets of five digits whose standard deviation is 2 or 3, so that no root is needed."""
    return [
        values
        for values in combinations_with_replacement(range(10), 5)
        if 5 * sum(value**2 for value in values) - sum(values) ** 2 in (10**2, 15**2)
    ]


def _draw_scaling(dice: Dice) -> Question | None:
    xs, ys = (dice.deal(dice.pick(_with_whole_deviation()), 5) for _ in range(2))
    points, (x, y) = [(x, 10 * y) for x, y in zip(xs, ys, strict=True)], dice.pick(GRID)
    question = Question("scaling", points, query=(x, 10 * y), standardize=True)
    raw = question.neighbors(2)
    if len({*points, question.target}) < 6 or not is_clear_cut(raw, 1):
        return None
    scaled = _explained(replace(question, k=2))
    clear = scaled.distances[1] - scaled.distances[0] > 0.0501
    return question if clear and scaled.rows[0] != raw[0][1] else None


def _nearest(question: Question) -> Answer:
    return (int(_explained(question).rows[0]),)


def _scaling_slips(question: Question) -> Slips:
    yield "unscaled", _nearest(replace(question, standardize=False))
    across = [abs(x - question.target[0]) for x, _ in question.points]
    yield "one_feature", (across.index(min(across)),)


def _scaling_first(question: Question, say: Catalogue) -> list[Step]:
    if not question.standardize:
        return []
    scaling, lines = scaling_of(question.scene.points, True), []
    for name, values, mean, spread in zip(
        "xy", question.scene.points.X.T, scaling.centre, scaling.spread, strict=True
    ):
        squares = " + ".join(f"{written(round(abs(value - mean), 3))}²" for value in values)
        deviation = f"√(({squares}) / {len(values)}) {about(spread)}" if np.ptp(values) else None
        key = "solution.deviation" if deviation else "solution.constant"
        lines.append(say(key, name=name, mean=about(mean), deviation=deviation))
    return [Step(say("solution.scale"), lines)]


def _scaling_steps(question: Question, say: Catalogue) -> list[Step]:
    rows = [_explained(replace(question, standardize=each)).rows[0] for each in (True, False)]
    outcome = say("solution.scaled", point=name_of(rows[0]), raw=name_of(rows[1]))
    return [*_scaling_first(question, say), _measuring(question, say), Step(outcome)]


TOPICS = {
    "distance": Topic("number", _draw_distance, _distance, _distance_slips, _distance_steps),
    "vote": Topic("class", _draw_vote, _winner, _vote_slips, _vote_steps),
    "weighted": Topic("number", _draw_weighted, _winning_weight, _weighted_slips, _vote_steps),
    "scaling": Topic("point", _draw_scaling, _nearest, _scaling_slips, _scaling_steps),
}
