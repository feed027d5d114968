"""What the playground shows of a scene."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_app.analysis.maps import SHADES, Mapper, RegionMap
from knn_app.analysis.models import deciding_voters, fit, mistakes, scaling_of
from knn_app.analysis.stepping import Partition, partition
from knn_app.memo import memo
from knn_app.scene.datasets import Points
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Viewport
from knn_core import Explanation, KNNClassifier
from knn_core.arrays import Ints
from knn_core.selection import Progress

_QUICK_COUNT = 500_000  # mistakes are counted unasked while points × (k + 50) is at most this
_SLOW_COUNT = 30_000_000  # and never when there would be more votes than this
_LOPSIDED = 5  # one feature varies this many times as much as the other
_VISIBLE = 0.001  # of the view


@dataclass(frozen=True)
class Results:
    """What knn_core says about a scene. With no points there is nothing to say."""

    votes: tuple[Explanation, ...] = ()  # one for each query
    spread: tuple[float, ...] = (1, 1)  # the length along each axis that counts as a distance of 1
    mistakes: Ints | None = None  # rows of the training points that the model gets wrong
    map: RegionMap | None = None
    tree: Partition | None = None


def study(
    scene: Scene, viewport: Viewport | None, live: bool, mapper: Mapper, progress: Progress
) -> Results:
    points, settings = scene.points, scene.settings
    if not len(points):
        return Results()
    k = min(settings.k, len(points))
    model = memo(fit, points, k, settings.rules)
    asked = settings.mistakes and len(points) * memo(deciding_voters, model) <= _SLOW_COUNT
    check = asked or len(points) * (k + 50) <= _QUICK_COUNT
    shades = SHADES if settings.shading else 0
    return Results(
        votes=tuple(memo(KNNClassifier.explain, model, query) for query in scene.queries),
        spread=tuple(model.scaling_.spread.tolist()),
        mistakes=memo(mistakes, model, points, progress=progress) if check else None,
        map=mapper.map(model, viewport, shades, live) if viewport and settings.regions else None,
        tree=memo(partition, points, settings.standardize, settings.depth)
        if settings.tree
        else None,
    )


class Lopsided(NamedTuple):
    """One feature decides the distance almost alone."""

    wide: int  # its axis
    times: float  # its standard deviation over the other's


def main_point(scene: Scene, results: Results) -> str:
    """The name of what matters most in the picture."""
    X, y, n = scene.points.X, scene.points.y, len(scene.points)
    k, weighted = min(scene.settings.k, n), scene.settings.weights == "distance"
    if n < 2:
        return "one_point" if n else "empty"
    if (y == y[0]).all():
        return "one_class"
    identical = (X[0] == X).all()
    if k == n and (identical or not weighted):
        return "everyone_tied" if results.votes[0].tied else "everyone"
    if identical:
        return "identical"
    if results.mistakes is None:
        return "uncounted"
    if len(results.mistakes):
        # A point that decides its own vote can lose it only to another in the same place.
        return "twins" if k == 1 or weighted else "mistakes"
    return "memorised" if k == 1 else "weighted" if weighted else "perfect"


def spread_ratio(points: Points) -> float:
    """The standard deviation of y over that of x. Both must vary."""
    if len(points) < 2 or not np.ptp(points.X, axis=0).all():
        return math.nan
    across, up = scaling_of(points, True).spread.tolist()
    return float(up / across)


def lopsided(scene: Scene) -> Lopsided | None:
    """Only where each axis is drawn to a scale of its own, which hides the difference."""
    if scene.settings.standardize or scene.dataset.stretch[0] == scene.dataset.stretch[1]:
        return None
    ratio = spread_ratio(scene.points)
    if ratio >= _LOPSIDED:
        return Lopsided(1, ratio)
    return Lopsided(0, 1 / ratio) if 0 < ratio <= 1 / _LOPSIDED else None


def hatched_share(results: Results) -> float:
    """How much of the view is tied, if that is enough to see."""
    return results.map.tied_share if results.map and results.map.tied_share >= _VISIBLE else 0
