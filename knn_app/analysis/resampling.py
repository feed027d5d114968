"""What would have been learnt from other training sets, and what the best answer is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knn_app.analysis.maps import affordable_regions
from knn_app.analysis.models import fit, predicted
from knn_app.analysis.tuning import Split
from knn_app.memo import memo
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import NO_MARGIN, Screen, Viewport
from knn_app.scheduling import give_way, side_by_side
from knn_app.settings import Rules
from knn_core import KNNClassifier, Population
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress, bootstrap, variance_and_bias

SAMPLES = 20
_NEW_POINTS = 1000  # where a generator's models are compared
_PLACES = 7000  # where a picture is measured
_CLEARLY_MORE = 0.01  # a difference in variance that is worth a remark


class Spread(NamedTuple):
    """How models differ over some places. Bias needs a generator, to say which class is best."""

    variance: float
    bias: float | None


@dataclass(frozen=True, eq=False)
class Maps:
    """The regions of the models of some training sets."""

    labels: Sequence[Ints]  # each one's class at each pixel
    viewport: Viewport


@dataclass(frozen=True, eq=False)
class Scatter:
    """How those models differ."""

    maps: Maps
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


def boundaries(
    split: Split,
    k: int,
    rules: Rules,
    viewport: Viewport,
    raster: Viewport,
    sharpness: float,
    samples: int,
    progress: Progress = give_way,
) -> Maps:
    """The maps get about `sharpness` pixels to a CSS pixel, and one at least to each place."""
    # An odd number of pixels to a place puts the middle one on it, so the figures stay the same.
    density = min(7, 1 + 2 * round(sharpness * raster.unit / viewport.unit / 3))
    return memo(_maps, split, k, rules, raster, density, samples, progress=progress)


def scatter(
    split: Split,
    k: int,
    rules: Rules,
    viewport: Viewport,
    raster: Viewport,
    sharpness: float,
    progress: Progress = give_way,
) -> Scatter:
    maps = boundaries(split, k, rules, viewport, raster, sharpness, SAMPLES, progress)
    (xs, ys), (low, high) = raster.pixel_centres(1), viewport.corners
    shown = np.ix_((low[1] <= ys) & (ys <= high[1]), (low[0] <= xs) & (xs <= high[0]))
    answers = np.array([labels[shown].ravel() for labels in memo(_at_places, maps)])
    chances = memo(_posterior_on, split.population, raster)[shown] if split.population else None
    in_picture = variance_and_bias(answers, None if chances is None else np.concatenate(chances))
    return Scatter(maps, Spread(*in_picture), memo(_at_new_points, split, k, rules))


def spread_of(split: Split, k: int, rules: Rules, viewport: Viewport) -> Spread:
    """The `spread` of a scatter, without its maps where those are not needed."""
    raster = raster_for(viewport, in_a_lesson=True)
    return (
        memo(_at_new_points, split, k, rules)
        or scatter(split, k, rules, viewport, raster, 0).spread
    )


def varies_far_from_points(found: Scatter) -> bool:
    """Whether the boundaries differ far more over the picture than where points fall."""
    return found.in_picture.variance > 3 * found.spread.variance + _CLEARLY_MORE


def largest_k_varies(scatters: Mapping[int, Scatter]) -> bool:
    """Whether a smaller k varies clearly less, against the usual rule."""
    variances = {k: each.spread.variance for k, each in scatters.items()}
    return variances[max(variances)] > min(variances.values()) + _CLEARLY_MORE


def raster_for(viewport: Viewport, in_a_lesson: bool) -> Viewport:
    """What is in view. Its pixels are the places where a picture is measured.

    In a lesson it is much more, so that a class on screens of many shapes shares its maps.
    """
    window, places = viewport.window, _PLACES
    size = viewport.unit * viewport.screen.plot_size
    if in_a_lesson:
        doublings = np.maximum(1, np.ceil(np.log2(size / window.size)))
        size, places = 2**doublings * np.array(window.size), 4 * _PLACES
    wide, high = np.ceil(size * math.sqrt(places / size.prod())).astype(int).tolist()
    screen = Screen(wide, high, margin=NO_MARGIN)
    return Viewport(replace(window, size=tuple(size.tolist())), screen)


def _maps(
    split: Split,
    k: int,
    rules: Rules,
    raster: Viewport,
    density: float,
    samples: int,
    progress: Progress,
) -> Maps:
    question = split, k, rules, raster
    # The first map sets the sharpness. The others get room to spare, so that all look alike.
    first, density = memo(_map, *question, 0, density, SAMPLES / 3)
    others = side_by_side(
        lambda number, _: _map(*question, number, density, SAMPLES / 6)[0],
        range(1, samples),
        progress,
    )
    return Maps([first, *others], raster)


def _map(
    split: Split, k: int, rules: Rules, raster: Viewport, number: int, density: float, haste: float
) -> tuple[Ints, float]:
    """One training set's class at each pixel, and the density that could be afforded."""
    model = _model(split, number, k, rules)
    regions, density = affordable_regions(model, raster, density, 0, haste)
    # A training set can lack a class, so each model numbers them in its own way.
    return model.classes_.astype(np.int8).take(regions.labels), density


def _at_places(maps: Maps) -> Ints:
    screen = maps.viewport.screen
    return np.array([resampled(labels, screen.height, screen.width) for labels in maps.labels])


def _model(split: Split, number: int, k: int, rules: Rules) -> KNNClassifier:
    return fit(memo(resample, split, number), k, rules)


def _at_new_points(split: Split, k: int, rules: Rules) -> Spread | None:
    if not (split.population and split.test):
        return None
    places, posterior = memo(_new_points, split.population, split.test)
    answers = side_by_side(
        lambda number, tell: predicted(_model(split, number, k, rules), places, tell),
        range(SAMPLES),
    )
    return Spread(*variance_and_bias(np.array(answers), posterior))


def _new_points(population: Population, test: Points) -> tuple[Floats, Floats]:
    """Some of the test points, and the chance of each class at each."""
    places = test.X[np.linspace(0, len(test) - 1, _NEW_POINTS).astype(int)]
    return places, population.posterior(places)


def _posterior_on(population: Population, raster: Viewport) -> Floats:
    return population.posterior_on_grid(*raster.pixel_centres(1))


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
    xs, ys = np.linspace(left, right, 320), np.linspace(bottom, top, 320)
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
