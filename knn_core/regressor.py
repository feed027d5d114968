"""k-nearest-neighbour regression (ISLR, section 3.5): a mean takes the place of the vote."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import Floats
from knn_core.neighbors import Neighborhood, NeighborModel
from knn_core.vote import weigh


@dataclass(frozen=True)
class Average(Neighborhood):
    """Why one query got its number."""

    targets: Floats  # of the neighbours
    prediction: float


class KNNRegressor(NeighborModel):
    """Gives a query the mean of the numbers that its k nearest training points have.

    The arguments are those of `KNNClassifier`. A mean cannot tie, so there is no `ties`.
    """

    _role = "regressor"

    def __init__(
        self,
        k: int = 5,
        p: float = 2,
        weights: str = "uniform",
        algorithm: str = "auto",
        standardize: bool = False,
    ) -> None:
        self.k = k
        self.p = p
        self.weights = weights
        self.algorithm = algorithm
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the training points, and the number that each has."""
        self._check_settings()
        points = checks.as_training_points(X)
        self.targets_ = checks.as_targets(y, len(points))
        self._remember(X, points)
        return self

    def predict(self, queries: ArrayLike) -> Floats:
        """Find each query's k nearest training points, and average their numbers."""
        means = []
        for distances, rows in self._nearest_in_batches(queries):
            means.append(mean(self.targets_[rows], weigh(distances, self.weights)))
        return np.concatenate(means)

    def score(
        self, queries: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """R²: 1 for perfect answers, and 0 for answers no better than the mean of y."""
        predicted = self.predict(queries)
        count = checks.check_count("The number of queries", len(predicted))
        truth, weights = checks.as_targets(y, count), checks.as_sample_weights(sample_weight, count)
        error = np.average((truth - predicted) ** 2, weights=weights)
        spread = np.average((truth - np.average(truth, weights=weights)) ** 2, weights=weights)
        return float(1 - error / spread if spread else error == 0)

    def explain(self, query: ArrayLike) -> Average:
        """The neighbours of one query, their numbers, and the mean."""
        near = self._neighborhood(query)
        targets = self.targets_[near.rows]
        return Average(**vars(near), targets=targets, prediction=float(mean(targets, near.weights)))


def least_squares(x: Floats, y: Floats, at: Floats) -> Floats:
    """For comparison: the heights, `at` some inputs, of the line with the least squared error."""
    centred = x - x.mean()
    slope = centred @ (y - y.mean()) / (centred @ centred) if np.ptp(x) else 0
    return np.asarray(y.mean() + slope * (at - x.mean()))


def mean(targets: Floats, weights: Floats) -> Floats:
    """Σ weight · target / Σ weight, over the last axis."""
    # Weights of at most 1 cannot make a product overflow.
    weights = weights / weights[..., :1]
    return np.asarray((weights * targets).sum(axis=-1) / weights.sum(axis=-1))
