"""What would have been learnt from other training sets, and what the best answer is."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_app.analysis.maps import affordable_regions
from knn_app.analysis.models import fit
from knn_app.analysis.tuning import Split
from knn_app.memo import memo
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Viewport
from knn_app.settings import Rules
from knn_core import KNNClassifier, Population
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress, bootstrap, variance_and_bias

SAMPLES = 20
_NEW_POINTS = 1000  # where a generator's models are compared
_CLEARLY_MORE = 0.01  # a difference in variance that is worth a remark


class Spread(NamedTuple):
    """How models differ over some places. Bias needs a generator, to say which class is best."""

    variance: float
    bias: float | None


@dataclass(frozen=True, eq=False)
class Scatter:
    """The models of `SAMPLES` training sets."""

    labels: Sequence[Ints]  # each one's class at each pixel
    viewport: Viewport
    in_picture: Spread
    at_new_points: Spread | None  # only a generator can make new points

    @property
    def spread(self) -> Spread:
        """The figures that come first."""
        return self.at_new_points or self.in_picture


def resample(split: Split, number: int) -> Points:
    """Training set 0 is the scene's. Others come from its generator, or else are bootstraps."""
    n = len(split.train)
    if number == 0:
        return split.train
    if split.population:
        return Points(*split.population.sample(n, draw=1 + number))  # draw 1 is the test set
    return split.train[bootstrap(n, number)]


def scatter(
    split: Split,
    k: int,
    rules: Rules,
    viewport: Viewport,
    draft: bool,
    progress: Progress,
) -> Scatter:
    models, labels, answers = [], [], []
    density, (xs, ys) = 0.5 if draft else min(viewport.sharpest, 1.5), _lattice(viewport)
    for model in _models(split, k, rules):
        regions, density = affordable_regions(model, viewport, density, 0, haste=SAMPLES / 2)
        labels.append(regions.labels.astype(np.uint8))
        # A training set can lack a class, so each model numbers them in its own way.
        sampled = resampled(regions.labels, len(ys), len(xs))
        answers.append(model.classes_.astype(np.int8).take(sampled.ravel()))
        models.append(model)
        progress(len(models) / SAMPLES)
    posterior = memo(_posterior_in, split.population, viewport) if split.population else None
    in_picture = Spread(*variance_and_bias(np.array(answers), posterior))
    return Scatter(labels, viewport, in_picture, _at_new_points(split, models))


def spread_of(split: Split, k: int, rules: Rules, viewport: Viewport) -> Spread:
    """The `spread` of a scatter, without its picture where that is not needed."""
    return (
        _at_new_points(split, _models(split, k, rules))
        or scatter(split, k, rules, viewport, False, lambda done: None).spread
    )


def varies_far_from_points(found: Scatter) -> bool:
    """Whether the boundaries differ far more over the picture than where points fall."""
    return found.in_picture.variance > 3 * found.spread.variance + _CLEARLY_MORE


def largest_k_varies(scatters: Mapping[int, Scatter]) -> bool:
    """Whether a smaller k varies clearly less, against the usual rule."""
    variances = {k: each.spread.variance for k, each in scatters.items()}
    return variances[max(variances)] > min(variances.values()) + _CLEARLY_MORE


def _models(split: Split, k: int, rules: Rules) -> Iterator[KNNClassifier]:
    return (fit(resample(split, number), k, rules) for number in range(SAMPLES))


def _at_new_points(split: Split, models: Iterable[KNNClassifier]) -> Spread | None:
    if not (split.population and split.test):
        return None
    places, posterior = memo(_new_points, split.population, split.test)
    answers = np.array([model.predict(places) for model in models])
    return Spread(*variance_and_bias(answers, posterior))


def _new_points(population: Population, test: Points) -> tuple[Floats, Floats]:
    """Some of the test points, and the chance of each class at each."""
    places = test.X[np.linspace(0, len(test) - 1, _NEW_POINTS).astype(int)]
    return places, population.posterior(places)


def _lattice(viewport: Viewport) -> tuple[Floats, Floats]:
    """Where a picture is measured: about 10,000 places, whatever its size and sharpness."""
    return viewport.pixel_centres(math.sqrt(10_000 / viewport.screen.plot_size.prod()))


def _posterior_in(population: Population, viewport: Viewport) -> Floats:
    return np.concatenate(population.posterior_on_grid(*_lattice(viewport)))


def resampled(pixels: Ints, height: int, width: int) -> Ints:
    down, across = (
        ((np.arange(new) + 0.5) * old / new).astype(np.intp)
        for old, new in zip(pixels.shape, (height, width), strict=True)
    )
    return np.asarray(pixels[down][:, across])


def bayes_boundary(population: Population, viewport: Viewport) -> list[Floats]:
    """The lines along which the most probable label changes."""
    from contourpy import contour_generator  # here, because the first frame does not need it

    (left, bottom), (right, top) = viewport.corners
    xs, ys = np.linspace(left, right, 240), np.linspace(bottom, top, 240)
    # Logarithms stay smooth where the chances themselves jump from 0 to 1.
    odds = np.log(np.maximum(population.posterior_on_grid(xs, ys), 1e-300))
    lines: list[Floats] = []
    for label in range(odds.shape[2] - 1):
        # Against later labels only, and not inside earlier ones, so each line is drawn once.
        lead = odds[..., label] - odds[..., label + 1 :].max(axis=2)
        inside_earlier = odds.argmax(axis=2) < label
        # Labels that are equally likely everywhere, as in pure noise, have no line between them.
        if (np.abs(lead[~inside_earlier]) > 1e-9).any():
            contours = contour_generator(xs, ys, np.ma.masked_array(lead, inside_earlier))
            lines += [np.asarray(line) for line in contours.lines(-1e-9)]
    return lines
