"""What a lesson can ask about a scene, and how knn_core works each answer out."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from knn_app.analysis import costs, tuning
from knn_app.analysis.models import fit, mistakes, scaling_of
from knn_app.analysis.playground import spread_ratio
from knn_app.analysis.resampling import Spread, spread_of
from knn_app.analysis.stepping import partition, search
from knn_app.scene.datasets import Points, Spot
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Screen, Viewport, Window
from knn_app.scheduling import give_way
from knn_app.settings import CHAPTERS, MAX_POINTS, Number
from knn_core import Explanation, KNNClassifier, Step, decision_regions, error_curve, minkowski
from knn_core.arrays import Ints


class Unknown(ValueError):
    """A question that cannot be understood."""


class Asked:
    """A scene, and the question's words that are not settings. The rest is worked out on demand."""

    def __init__(self, scene: Scene, words: dict[str, str]) -> None:
        self.scene, self.points, self.settings = scene, scene.points, scene.settings
        self._words = words
        self.query = scene.queries[scene.active]

    def word(self, name: str) -> str:
        if name not in self._words:
            raise Unknown(f"it needs {name}=…")
        return self._words[name]

    def whole(self, name: str, most: int) -> int:
        return int(Number(1, most, whole=True).parse(self.word(name)))

    def label(self) -> int:
        return self.scene.dataset.class_names.index(self.word("class"))

    def model(self) -> KNNClassifier:
        return fit(self.points, self.settings.k, self.settings.rules)

    def plane(self) -> Points:
        if self.scene.probe:
            raise ValueError("it needs a model with two features")
        return self.points

    def viewport(self) -> Viewport:
        """A lesson is checked before any screen is known, so its picture has a fixed shape."""
        return Viewport(Window.around(self.scene), Screen(400, 300))

    def vote(self) -> Explanation:
        return fit(self.scene.voters, self.settings.k, self.settings.rules).explain(
            self.scene.query
        )

    def neighbors(self) -> Ints:
        return self.scene.rows_of(self.vote().rows)

    def rank(self) -> int:
        """Of a neighbour, from 0."""
        return self.whole("number", MAX_POINTS) - 1

    def farthest(self) -> int:
        everyone = fit(self.points, len(self.points), self.settings.rules)
        return int(everyone.explain(self.scene.query).rows[-1])

    def spot(self, row: int) -> Spot:
        x, y = self.points.X[row].tolist()
        return x, y

    def distance(self, row: int, p: float) -> float:
        ends = scaling_of(self.points, self.settings.standardize).apply(
            np.array([self.points.features[row], self.scene.query])
        )
        return float(minkowski(ends[0], ends[1], p))

    def tuned(self) -> tuning.Tuning:
        return tuning.tune(self.scene.with_setting("reveal", 1), lambda task: give_way)

    def steps(self, action: str) -> list[Step]:
        parts = partition(self.plane(), self.settings.standardize)
        found = search(parts, self.query, self.settings.k, self.settings.p)
        return [step for step in found.steps if step.action == action]

    def trial(self) -> Any:
        features = self.whole("dimensions", costs.DIMENSIONS[-1])
        return costs.cube_trial(
            costs.CUBE_POINTS, features, costs.QUERIES, int(self.settings.seek), self.settings.p
        )


def _train_error(asked: Asked) -> float:
    """As the page counts it: only those on choosing k hold points out."""
    settings, train = asked.settings, asked.points
    if settings.page in CHAPTERS["choosing"]:
        train = tuning.split_of(asked.scene).train
    return len(mistakes(fit(train, settings.k, settings.rules), train)) / len(train)


def _cv_error(asked: Asked) -> float:
    """Of one k, so that it is quick enough to follow a drawing."""
    settings, train = asked.settings, tuning.split_of(asked.scene).train
    k, folds = settings.k, tuning.folds_for(settings, len(train))
    curve = error_curve(
        train.features, train.y, k, folds=tuning.as_folds(folds), **settings.rules._asdict()
    )
    return float(curve.cv_error[k - 1])


def _area(asked: Asked) -> float:
    model = asked.model()
    labels = decision_regions(model, *asked.viewport().pixel_centres(1)).labels
    return float(np.mean(model.classes_[labels] == asked.label()))


def _crossover(asked: Asked) -> float:
    """The p at which the first two points are equally near, by bisection."""

    def first_is_nearer(p: float) -> bool:
        return asked.distance(0, p) < asked.distance(1, p)

    low, high = 1.0, 100.0
    if first_is_nearer(low) == first_is_nearer(high):
        raise ValueError("the nearer of the first two points is the same for every p")
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (
            (middle, high) if first_is_nearer(middle) == first_is_nearer(low) else (low, middle)
        )
    return low


def _test_errors(asked: Asked) -> Any:
    errors = asked.tuned().test_error
    if errors is None:
        raise ValueError("these points have no test set; add holdout=1")
    return errors


def _lowest_test_error(asked: Asked) -> float:
    errors = _test_errors(asked)
    return float(errors[tuning.offered(len(errors), asked.settings.odd) - 1].min())


def _spread(asked: Asked) -> Spread:
    split = tuning.split_of(asked.scene)
    return spread_of(split, asked.settings.k, asked.settings.rules, asked.viewport())


def _node(asked: Asked) -> Spot:
    parts = partition(asked.plane(), asked.settings.standardize)
    return asked.spot(parts.rows[asked.whole("number", len(asked.points)) - 1])


class Fact(NamedTuple):
    kind: str  # how it is written
    find: Callable[[Asked], Any]


IN_THE_PLANE = {
    "n": Fact("count", lambda asked: len(asked.points)),
    "k": Fact("count", lambda asked: asked.settings.k),
    "p": Fact("length", lambda asked: asked.settings.p),
    "size": Fact("count", lambda asked: np.sum(asked.points.y == asked.label())),
    "second_size": Fact(
        "count", lambda asked: np.sort(np.bincount(asked.points.y, minlength=2))[-2]
    ),
    "spread_ratio": Fact("count", lambda asked: spread_ratio(asked.points)),
    "winner": Fact("class", lambda asked: asked.vote().winner),
    "votes": Fact("count", lambda asked: np.sum(asked.vote().labels == asked.label())),
    "tied": Fact("count", lambda asked: len(asked.vote().tied)),
    "radius": Fact("length", lambda asked: asked.vote().distances[-1]),
    "nearest": Fact("point", lambda asked: asked.spot(asked.neighbors()[0])),
    "query": Fact("point", lambda asked: asked.query),
    "point": Fact("point", lambda asked: asked.spot(asked.whole("row", MAX_POINTS) - 1)),
    "neighbour": Fact("point", lambda asked: asked.spot(asked.neighbors()[asked.rank()])),
    "farthest": Fact("point", lambda asked: asked.spot(asked.farthest())),
    "farthest_distance": Fact(
        "length", lambda asked: asked.distance(asked.farthest(), asked.settings.p)
    ),
    "weight": Fact("length", lambda asked: asked.vote().weights[asked.rank()]),
    "total_weight": Fact("length", lambda asked: asked.vote().tally.get(asked.label(), 0)),
    "distance": Fact(
        "length", lambda asked: asked.distance(asked.whole("row", MAX_POINTS) - 1, asked.settings.p)
    ),
    "crossover_p": Fact("fine", _crossover),
    "area": Fact("rate", _area),
    "train_error": Fact("rate", _train_error),
    "cv_error": Fact("rate", _cv_error),
    "best_k": Fact("count", lambda asked: asked.tuned().best_k),
    "test_error": Fact("rate", lambda asked: _test_errors(asked)[asked.settings.k - 1]),
    "lowest_test_error": Fact("rate", _lowest_test_error),
    "test_size": Fact("count", lambda asked: len(tuning.split_of(asked.scene).test or ())),
    "bayes_error": Fact("rate", lambda asked: asked.tuned().bayes_error),
    "variance": Fact("rate", lambda asked: _spread(asked).variance),
    "bias": Fact("rate", lambda asked: _spread(asked).bias),
    "node": Fact("point", _node),
    "first_measured": Fact("point", lambda asked: asked.spot(asked.steps("measure")[0].index)),
    "measured": Fact("count", lambda asked: len(asked.steps("measure"))),
    "crossings": Fact("count", lambda asked: len(asked.steps("cross"))),
    "tree_distances": Fact("count", lambda asked: asked.trial().distances),
    "nearest_over_farthest": Fact(
        "rate", lambda asked: asked.trial().nearest / asked.trial().farthest
    ),
}
