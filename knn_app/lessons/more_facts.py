"""The facts about many features, digits and regression, and the table of all facts."""

import numpy as np

from knn_app.analysis import curse, digits, regression
from knn_app.analysis.features import Comparison, compare_features, covering, cv_errors
from knn_app.analysis.projection import nearby
from knn_app.lessons.facts import IN_THE_PLANE, Asked, Fact
from knn_app.scheduling import give_way
from knn_core.selection.regression import ErrorParts


def _compared(asked: Asked) -> Comparison:
    source = asked.scene.dataset.source
    if not (found := source and compare_features(source, asked.settings, False)):
        raise ValueError("it needs a table with more than two features")
    return found


def _noisy_error(asked: Asked) -> float:
    settings = asked.settings
    noisy = curse.with_noise(curse.few_of(asked.points), curse.stop_at(settings.extra))
    return float(cv_errors(noisy, len(noisy), covering(settings.k), settings.rules)[settings.k - 1])


def _noisy_ratio(asked: Asked) -> float | None:
    points, extra = curse.few_of(asked.points), curse.stop_at(asked.settings.extra)
    return curse.distances(points, extra, asked.settings.rules).nearest_over_farthest


def _reading(asked: Asked) -> digits.Reading:
    return digits.read_digit(asked.settings, give_way)


def _digit_votes(asked: Asked) -> int:
    vote = _reading(asked).vote
    return int(np.sum(vote.labels == vote.winner))


def _digit_error(asked: Asked) -> float:
    wrong = digits.mistakes_at(asked.settings, give_way).rows
    return len(wrong) / len(digits.digits().points)


def _prediction(asked: Asked) -> float:
    model = regression.fit_numbers(asked.points, asked.settings.k, asked.settings.weights)
    return model.explain([asked.query[0]]).prediction


def _errors(asked: Asked) -> regression.Errors:
    return regression.errors_of(asked.points, asked.settings.weights, give_way)


def _parts(asked: Asked) -> ErrorParts:
    if not asked.scene.function:
        raise ValueError("it needs a true function")
    return regression.parts_of(asked.points, asked.scene.function, asked.settings.weights)


FACTS = IN_THE_PLANE | {
    "features": Fact("count", lambda asked: _compared(asked).features),
    "pair_error": Fact("rate", lambda asked: _compared(asked).pair),
    "all_error": Fact("rate", lambda asked: _compared(asked).every),
    "looking_far": Fact("count", lambda asked: nearby(asked.scene).looking_far),
    "largest_share": Fact("share", lambda asked: nearby(asked.scene).mean_shares.max()),
    "noisy_error": Fact("rate", _noisy_error),
    "noisy_ratio": Fact("share", _noisy_ratio),
    "digit": Fact("count", lambda asked: _reading(asked).vote.winner),
    "digit_votes": Fact("count", _digit_votes),
    "images": Fact("count", lambda asked: len(digits.digits().points)),
    "replaced": Fact("count", lambda asked: _reading(asked).replaced),
    "digit_error": Fact("rate", _digit_error),
    "prediction": Fact("length", _prediction),
    "squared_error": Fact(
        "fine", lambda asked: _errors(asked).curve.cv_error[asked.settings.k - 1]
    ),
    "line_error": Fact("fine", lambda asked: _errors(asked).line),
    "squared_bias": Fact("part", lambda asked: _parts(asked).squared_bias[asked.settings.k - 1]),
    "prediction_variance": Fact("part", lambda asked: _parts(asked).variance[asked.settings.k - 1]),
}
