"""Questions on the leave-one-out error, and on predicting a number."""

from dataclasses import replace
from statistics import fmean

from knn_app.exercises.dice import Dice
from knn_app.exercises.question import (
    GRID,
    Question,
    Slips,
    Step,
    Topic,
    about,
    is_clear_cut,
    name_of,
    written,
)
from knn_app.text import Catalogue
from knn_app.text.numbers import rate, rounded
from knn_core import KNNRegressor, textbook

# Leaving one out


def _others(question: Question, row: int) -> list[textbook.Found]:
    """All the other points, nearest first."""
    found = textbook.scan(question.points, question.points[row], len(question.points), question.p)
    return [each for each in found if each[1] != row]


def _draw_loo(dice: Dice) -> Question | None:
    n, k, p = dice.pick((5, 6)), dice.pick((1, 3)), dice.pick((1, 2))
    labels = dice.deal([0, 0, 0, 1, 1, 1], n)
    question = Question("loo", dice.deal(GRID, n), labels, k=k, p=p, classes=("A", "B"))
    if not all(is_clear_cut(_others(question, row), k) for row in range(n)):
        return None
    error = _loo_error(question)
    # At one half, the error could not be told from the share that is right.
    return None if error in (0, 0.5, 1, _loo_error(replace(question, k=4 - k))) else question


def _loo_error(question: Question) -> float:
    examples = list(zip(question.points, question.labels, strict=True))
    return float(textbook.cross_validate(examples, range(len(examples)), question.k, question.p))


def _loo_slips(question: Question) -> Slips:
    error, examples = _loo_error(question), list(zip(question.points, question.labels, strict=True))
    yield "own_neighbour", float(textbook.error_rate(examples, examples, question.k, question.p))
    yield "accuracy", 1 - error
    yield "count", error * len(examples)
    yield "wrong_k", _loo_error(replace(question, k=4 - question.k))
    yield "wrong_p", _loo_error(replace(question, p=3 - question.p))


def _loo_steps(question: Question, say: Catalogue) -> list[Step]:
    classes = [question.classes[label] for label in question.labels]
    n, steps, wrong = len(classes), [], 0
    for row, truth in enumerate(classes):
        found = _others(question, row)
        answer = textbook.vote([(classes[other], 1) for _, other in found[: question.k]])
        wrong += answer != truth
        voters = [f"{name_of(other)} ({classes[other]})" for _, other in found[: question.k]]
        values = {"point": name_of(row), "truth": truth, "answer": answer}
        key = "solution.held_right" if answer == truth else "solution.held_wrong"
        lengths = [f"{name_of(other)} {_short(distance)}" for distance, other in found]
        line = say("solution.distances", list=say("words.comma").join(lengths))
        steps.append(Step(say(key, count=question.k, points=say.list(voters), **values), [line]))
    return [*steps, Step(say("solution.loo", wrong=wrong, n=n, share=rate(wrong / n)))]


def _short(distance: float) -> str:
    return written(distance) if distance.is_integer() else rounded(distance, 2)


# Regression


def _on_the_line(question: Question) -> list[textbook.Found]:
    inputs = [point[:1] for point in question.points]
    return textbook.scan(inputs, question.target[:1], len(inputs), 1)


def _draw_regression(dice: Dice) -> Question | None:
    *xs, at = dice.deal(range(13), 7)
    points = [(x, dice.pick(range(10))) for x in sorted(xs)]
    question = Question("regression", points, query=(at, 0), k=dice.pick((2, 3, 3, 4)))
    found, k = _on_the_line(question), question.k
    if not (min(xs) < at < max(xs) and is_clear_cut(found, k)):
        return None
    means = [fmean(points[row][1] for _, row in found[:each]) for each in (k, 1, k - 1, k + 1)]
    return question if all(abs(means[0] - other) > 0.1001 for other in means[1:]) else None


def _model(question: Question) -> KNNRegressor:
    X = question.scene.points.X
    return KNNRegressor(question.k, weights=question.weights).fit(X[:, :1], X[:, 1])


def has_a_tie(question: Question) -> bool:
    return bool(len(_model(question).explain(question.target[:1]).equally_near))


def _prediction(question: Question) -> float:
    return _model(question).explain(question.target[:1]).prediction


def _regression_slips(question: Question) -> Slips:
    yield "sum", _prediction(question) * question.k
    yield "nearest_only", _prediction(replace(question, k=1))
    yield "everyone", _prediction(replace(question, k=len(question.points)))
    for k in (question.k - 1, question.k + 1):
        yield "wrong_k", _prediction(replace(question, k=k))
    yield (
        "inputs",
        fmean(question.points[row][0] for _, row in _on_the_line(question)[: question.k]),
    )


def _regression_steps(question: Question, say: Catalogue) -> list[Step]:
    at, average = question.target[0], _model(question).explain(question.target[:1])
    gaps = [
        f"{name_of(row)}: |{written(x)} − {_term(at)}| {about(abs(x - at))}"
        for row, (x, _) in enumerate(question.points)
    ]
    points = say.list([name_of(row) for row in average.rows])
    steps = [
        Step(say("solution.gaps"), gaps),
        Step(say("solution.nearest", count=len(average.rows), points=points)),
    ]
    if count := len(average.equally_near):
        steps.append(Step(say("regression.left_out", count=count)))
    counted = average.weights > 0
    heights, lengths = average.targets[counted].tolist(), average.distances[counted].tolist()
    if question.weights == "distance" and lengths[0] > 0:
        shown = [written(round(length, 9)) for length in lengths]
        above = " + ".join(f"{_term(y)}/{d}" for y, d in zip(heights, shown, strict=True))
        key, mean = "weighted_mean", f"({above}) / ({' + '.join(f'1/{d}' for d in shown)})"
    else:
        key = "mean" if counted.all() else "exact_mean"
        mean = f"({' + '.join(map(_term, heights))}) / {len(heights)}"
    return [*steps, Step(say(f"solution.{key}"), [f"{mean} {about(average.prediction)}"])]


def _term(value: float) -> str:
    return f"({written(value)})" if value < 0 else written(value)


TOPICS = {
    "loo": Topic("share", _draw_loo, _loo_error, _loo_slips, _loo_steps),
    "regression": Topic(
        "number", _draw_regression, _prediction, _regression_slips, _regression_steps
    ),
}
