"""Reading a handwritten digit from the images that are nearest to it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from knn_app.analysis.features import covering
from knn_app.analysis.models import fit
from knn_app.memo import memo
from knn_app.scene.datasets import Dataset, Points, Probe
from knn_app.scene.ink import EXAMPLE, strokes_of
from knn_app.scene.links import read_link
from knn_app.scene.scene import Scene
from knn_app.settings import Rules, Settings
from knn_core import ErrorCurve, Explanation, error_curve
from knn_core.arrays import Floats, Ints
from knn_core.data.handwriting import image_of, shifted
from knn_core.selection import Progress


@dataclass(frozen=True, eq=False)
class Mistakes:
    """The images that cross-validation gets wrong."""

    k: int
    rows: Ints
    curve: ErrorCurve


@dataclass(frozen=True, eq=False)
class Reading:
    scene: Scene  # whose points are the images that vote, and whose query is the digit
    vote: Explanation
    unshifted: Explanation | None  # the vote before the digit was shifted, if it was
    mistakes: Mistakes | None  # while they are being browsed
    row: int | None  # the one of them that is the query

    @property
    def image(self) -> Floats:
        return np.reshape(self.scene.query, (8, 8))

    def neighbor(self, rank: int) -> Floats:
        return np.reshape(self.scene.points.features[self.vote.rows[rank]], (8, 8))

    @property
    def replaced(self) -> int:
        """How many of the neighbours the shift has changed."""
        return len(np.setdiff1d(self.vote.rows, self.unshifted.rows)) if self.unshifted else 0


@lru_cache(maxsize=1)
def digits() -> Dataset:
    return read_link({"data": "digits", "features": "all"})[0].dataset


def rules_of(settings: Settings) -> Rules:
    """Pixels share one unit, so they are never standardised."""
    return settings.rules._replace(standardize=False)


def mistakes_at(settings: Settings, progress: Progress) -> Mistakes:
    curve = memo(_curve, covering(settings.k), rules_of(settings), progress=progress)
    k = min(settings.k, len(curve.k))
    return Mistakes(k, np.flatnonzero(curve.cv_winners[:, k - 1] != curve.labels), curve)


def read_digit(settings: Settings, progress: Progress) -> Reading:
    voters, mistakes, row = digits().points, None, None
    if settings.wrong:
        mistakes = mistakes_at(settings, progress)
        row = int(mistakes.rows[min(settings.wrong, len(mistakes.rows)) - 1])
        image = voters.features[row].reshape(8, 8)
        voters = memo(_other_folds, mistakes.curve, int(mistakes.curve.fold_of[row]))
    else:
        image = memo(_image, settings.ink or EXAMPLE)
    model = memo(fit, voters, settings.k, rules_of(settings))
    query = shifted(image, settings.right, settings.down).ravel()
    plain = replace(settings, data="digits", standardize=False)
    scene = Scene(plain, digits(), voters, ()).with_probe(Probe(tuple(query.tolist())))
    before = model.explain(image.ravel()) if settings.right or settings.down else None
    return Reading(scene, model.explain(query), before, mistakes, row)


def _image(ink: str) -> Floats:
    return image_of(strokes_of(ink))


def _curve(max_k: int, rules: Rules, progress: Progress) -> ErrorCurve:
    points = digits().points
    return error_curve(points.features, points.y, max_k, progress=progress, **rules._asdict())


def _other_folds(curve: ErrorCurve, fold: int) -> Points:
    return digits().points[curve.fold_of != fold]
