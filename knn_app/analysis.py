"""Asking knn_core about a scene, and not asking again while the question stays the same."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

from knn_app.datasets import Points
from knn_app.scene import Scene
from knn_app.viewport import Viewport
from knn_core import Explanation, KDTree, KNNClassifier, OverBudget, Regions, decision_regions
from knn_core.arrays import Ints

SHADES = 10
_DRAG_SECONDS = 0.04  # what the regions may take while something is being dragged
_BUDGET = 60e6  # distances for one attempt at the regions: about a second
_QUICK_COUNT = 500_000  # mistakes are counted unasked while points × (k + 50) is at most this

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Memo:
    """Remembers the latest result of each function, so its size is bounded by the code."""

    def __init__(self) -> None:
        self._latest: dict[object, tuple[object, Any]] = {}

    def __call__(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        if work not in self._latest or self._latest[work][0] != (args, kwargs):
            self._latest[work] = (args, kwargs), work(*args, **kwargs)
        return cast(Result, self._latest[work][1])


@dataclass(frozen=True, eq=False)
class RegionMap:
    """The regions of one viewport."""

    regions: Regions
    classes: Ints  # the class number of each of `regions.labels`
    shades: int
    viewport: Viewport
    density: float  # image pixels to a CSS pixel
    coarse: bool  # less sharp than the screen even at rest, to bound the work

    @cached_property
    def tied_share(self) -> float:
        return int(np.count_nonzero(self.regions.tied)) / self.regions.tied.size


@dataclass(frozen=True)
class Results:
    """What knn_core says about a scene. With no points there is nothing to say."""

    votes: tuple[Explanation, ...] = ()  # one for each query
    mistakes: Ints | None = None  # rows of the training points that the model gets wrong
    map: RegionMap | None = None
    tree: KDTree | None = None


class Analyst:
    """Works out the results for one visitor's scenes, one after another."""

    def __init__(self) -> None:
        self._memo = Memo()
        self._map: RegionMap | None = None
        self._mapped: object = None
        self._is_draft = False
        self._seconds_when_sharp = 0.0

    def study(self, scene: Scene, viewport: Viewport | None, live: bool = False) -> Results:
        points, settings = scene.points, scene.settings
        if not len(points):
            return Results()
        k = min(settings.k, len(points))
        model = self._memo(_fit, points, k, settings.p, settings.weights, settings.ties)
        check = settings.mistakes or len(points) * (k + 50) <= _QUICK_COUNT
        shades = SHADES if settings.shading else 0
        return Results(
            votes=tuple(model.explain(query) for query in scene.queries),
            mistakes=self._memo(_mistakes, model, points) if check else None,
            map=self._regions(model, viewport, shades, live)
            if viewport and settings.regions
            else None,
            tree=self._memo(_textbook_tree, points) if settings.tree else None,
        )

    def _regions(
        self, model: KNNClassifier, viewport: Viewport, shades: int, live: bool
    ) -> RegionMap:
        """Sharp regions. Slow ones get fewer pixels, above all during a drag; each is exact."""
        question = (model, viewport, shades)
        if self._map and question == self._mapped and (live or not self._is_draft):
            return self._map
        # The work grows a little faster than the length of the boundaries in pixels.
        slowness = self._seconds_when_sharp / _DRAG_SECONDS if live else 0
        wanted = density = viewport.sharpest * max(0.2, max(1, slowness) ** (-1 / 1.3))

        start = time.perf_counter()
        while True:
            try:
                grid = viewport.pixel_centres(density)
                regions = decision_regions(model, *grid, shades, _BUDGET / (6 if live else 1))
                break
            except OverBudget:
                density /= 3
        seconds = time.perf_counter() - start

        self._seconds_when_sharp = seconds * (viewport.sharpest / density) ** 1.3
        self._mapped, self._is_draft = question, live and density < viewport.sharpest
        coarse = density < wanted and not live
        self._map = RegionMap(regions, model.classes_, shades, viewport, density, coarse)
        return self._map


def _fit(points: Points, k: int, p: float, weights: str, ties: str) -> KNNClassifier:
    return KNNClassifier(k, p, weights, ties).fit(points.X, points.y)


def _mistakes(model: KNNClassifier, points: Points) -> Ints:
    return np.flatnonzero(model.predict(points.X) != points.y)


def _textbook_tree(points: Points) -> KDTree:
    return KDTree(points.X, leaf_size=1)
