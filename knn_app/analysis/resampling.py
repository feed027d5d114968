"""What would have been learnt from other training sets, and what the best answer is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from knn_app.analysis.maps import affordable_regions
from knn_app.analysis.models import fit
from knn_app.analysis.tuning import Split
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Viewport
from knn_app.settings import Rules
from knn_core import KNNClassifier, Population
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress, bootstrap, variance_and_bias

SAMPLES = 20
_PLACES = 1000  # where the models are compared


@dataclass(frozen=True, eq=False)
class Scatter:
    """The models of `SAMPLES` training sets."""

    labels: Sequence[Ints]  # each one's class at each pixel
    viewport: Viewport
    variance: float
    bias: float | None


def resample(split: Split, number: int) -> Points:
    """Training set 0 is the scene's. Others come from its generator, or else are bootstraps."""
    n = len(split.train)
    if number == 0:
        return split.train
    if split.population:
        return Points(*split.population.sample(n, draw=1 + number))  # draw 1 is the test set
    return split.train[bootstrap(n, number)]


def scatter(
    split: Split, k: int, rules: Rules, viewport: Viewport, draft: bool, progress: Progress
) -> Scatter:
    models, labels, density = [], [], 0.5 if draft else min(viewport.sharpest, 1.5)
    for model in _models(split, k, rules):
        regions, density = affordable_regions(model, viewport, density, 0, haste=SAMPLES / 2)
        labels.append(regions.labels.astype(np.uint8))
        models.append(model)
        progress(len(models) / SAMPLES)
    return Scatter(labels, viewport, *_compare(split, models))


def variance_and_bias_of(split: Split, k: int, rules: Rules) -> tuple[float, float | None]:
    return _compare(split, _models(split, k, rules))


def _models(split: Split, k: int, rules: Rules) -> Iterator[KNNClassifier]:
    return (fit(resample(split, number), k, rules) for number in range(SAMPLES))


def _compare(split: Split, models: Iterable[KNNClassifier]) -> tuple[float, float | None]:
    fresh = split.test if split.population and split.test else split.train
    places = fresh.X[np.unique(np.linspace(0, len(fresh) - 1, _PLACES).astype(int))]
    posterior = split.population.posterior(places) if split.population else None
    return variance_and_bias(np.array([model.predict(places) for model in models]), posterior)


def bayes_boundary(population: Population, viewport: Viewport) -> list[Floats]:
    """The lines along which the most probable label changes."""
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
