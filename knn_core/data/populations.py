"""Generated data whose true class densities are known.

Every population is made the same way: pick a class, pick one of its centres, add round Gaussian
noise, and now and then flip the label. So each density is a mixture of Gaussians, and the chance
of each label at any place can be computed exactly.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats, Ints, batches
from knn_core.data.randomness import gaussians, uniforms
from knn_core.data.shapes import SHAPES
from knn_core.distance import distance


@dataclass(frozen=True, eq=False)
class Population:
    centres: list[Floats]  # for each class, (centres, 2)
    priors: Floats  # (classes,): the chance of each class, before any flip
    noise: float  # the standard deviation of a point around its centre
    flip: float  # the chance that a label is replaced by one of the others
    seed: int

    def sample(self, n: int, draw: int = 0) -> tuple[Floats, Ints]:
        """(X, y) for n independent points. Another `draw` gives an independent sample.

        Point i always uses the same six random numbers. So a larger n extends the sample, more
        noise moves each point further from its own centre, and more flips add to those there are.
        """
        n, draw = checks.check_count("n", n, least=0), checks.check_count("draw", draw, least=0)
        chance = uniforms(n, 6, self.seed, 0, draw)
        classes = len(self.centres)
        labels = np.searchsorted(np.cumsum(self.priors)[:-1], chance[:, 0], side="right")

        sizes = np.array([len(centres) for centres in self.centres])
        picked = (np.cumsum(sizes) - sizes)[labels] + (chance[:, 1] * sizes[labels]).astype(int)
        points = np.concatenate(self.centres)[picked] + self.noise * gaussians(chance[:, 2:4])

        another = (labels + 1 + (chance[:, 5] * (classes - 1)).astype(int)) % classes
        return points, np.where(chance[:, 4] < self.flip, another, labels)

    def density(self, points: ArrayLike) -> Floats:
        """(len(points), classes): the joint density of each place with each label."""
        if self.noise == 0:
            raise ValueError("With noise=0 all points lie on centres: use noise > 0 for a density.")
        relative, log_scale = self._relative_density(points)
        return np.asarray(relative * np.exp(log_scale) / (2 * np.pi * self.noise**2))

    def posterior(self, points: ArrayLike) -> Floats:
        """(len(points), classes): the chance of each label at each place, by Bayes' rule."""
        relative, _ = self._relative_density(points)
        return np.asarray(relative / relative.sum(axis=1, keepdims=True))

    def posterior_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """(len(ys), len(xs), classes): `posterior` at every point of a grid, but much faster."""
        density = self._density_on_grid(xs, ys)
        down, across = np.nonzero(density.sum(axis=2) < 1e-120)  # too far out for that shortcut
        density[down, across] = self.posterior(np.column_stack([xs[across], ys[down]]))
        return np.asarray(density / density.sum(axis=2, keepdims=True))

    def bayes_error(self) -> float:
        """The error of always picking the most probable label. No classifier can do better."""
        centres = np.concatenate(self.centres)
        low, high = centres.min(axis=0) - 6 * self.noise, centres.max(axis=0) + 6 * self.noise
        if self.noise <= (high - low).max() / 400:  # finer than the grid below: average a sample
            return float(1 - self.posterior(self.sample(10_000)[0]).max(axis=1).mean())
        density = self._density_on_grid(*np.linspace(low, high, 800).T)
        return max(0.0, float(1 - density.max(axis=2).sum() / density.sum()))

    @property
    def _variance(self) -> float:
        return max(self.noise, 1e-9) ** 2  # with no noise, the nearest centre decides

    @property
    def _label_chances(self) -> Floats:
        """(classes, classes): the chance of picking a given centre of a class, then a label."""
        classes, sizes = len(self.centres), [len(centres) for centres in self.centres]
        flips = np.where(np.eye(classes), 1 - self.flip, self.flip / (classes - 1))
        return np.asarray(flips * (self.priors / sizes)[:, None])

    def _density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """The joint density, up to a constant factor.

        A round Gaussian is a bell in x times a bell in y, so their sum is a matrix product.
        """

        def bells(axis: Floats, means: Floats) -> Floats:
            exponents = (axis[:, None] - means) ** 2 / (-2 * self._variance)
            return np.exp(np.maximum(exponents, -345))  # products nearer 0 than this are very slow

        sums = [bells(ys, centres[:, 1]) @ bells(xs, centres[:, 0]).T for centres in self.centres]
        return np.asarray(np.stack(sums, axis=2) @ self._label_chances)

    def _relative_density(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """The joint density relative to the nearest centre's Gaussian, and that Gaussian's log.

        Far from all centres the density itself underflows to 0; this ratio never does.
        """
        places = checks.as_points("points", points, features=2)
        chances = np.repeat(self._label_chances, [len(c) for c in self.centres], axis=0)
        columns = np.concatenate(self.centres).T.copy()
        relative, log_scale = np.empty((len(places), len(self.centres))), np.empty((len(places), 1))
        for batch in batches(len(places), len(chances)):
            squares = distance(places[batch].T[:, :, None], columns, 2.0) ** 2
            exponents = squares / (-2 * self._variance)
            log_scale[batch] = exponents.max(axis=1, keepdims=True)
            relative[batch] = np.exp(np.maximum(exponents - log_scale[batch], -600)) @ chances
        return relative, log_scale


def make_population(
    shape: str,
    *,
    noise: float | None = None,
    classes: int | None = None,
    balance: float = 1,
    flip: float = 0,
    seed: int = 0,
) -> Population:
    """A population with one of the `SHAPES`; `noise` and `classes` default to what suits it.

    `balance` is the size of the last class relative to each of the others.
    """
    checks.check_choice("shape", shape, SHAPES)
    design = SHAPES[shape]
    classes = checks.check_count("classes", design.classes if classes is None else classes, least=2)
    checks.check_between(f"classes for {shape}", classes, 2, design.most_classes)
    seed = checks.check_count("seed", seed, least=0)
    sizes = np.append(np.ones(classes - 1), checks.check_between("balance", balance, 0.001, 1))
    return Population(
        centres=design.centres(classes, seed),
        priors=sizes / sizes.sum(),
        noise=checks.check_between("noise", design.noise if noise is None else noise, 0, 1000),
        flip=checks.check_between("flip", flip, 0, 1),
        seed=seed,
    )
