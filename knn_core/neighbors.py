"""What the classifier and the regressor share: keeping the training points, and searching them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.distance import distance
from knn_core.estimator import Estimator
from knn_core.scaling import Scaling
from knn_core.search.measuring import measure
from knn_core.search.powers import rounding_error
from knn_core.search.strategy import ALGORITHMS, Searcher
from knn_core.vote import WEIGHTS, weigh


@dataclass(frozen=True)
class Neighborhood:
    """The neighbours of one query. The first three arrays list them, nearest first."""

    rows: Ints
    distances: Floats
    weights: Floats
    equally_near: Ints  # rows left out though as near as the last neighbour, within `rounding`
    rounding: float  # floats hold 0.1 only roughly, so distances this close may be equal on paper


class NeighborModel(Estimator):
    """A model that answers a query from its k nearest training points."""

    k: int
    p: float
    weights: str
    algorithm: str
    standardize: bool

    def kneighbors(self, queries: ArrayLike) -> tuple[Floats, Ints]:
        """(distances, rows), each (len(queries), k): the nearest training points, nearest first."""
        scaled = self._scaled(queries)
        return self._nearest(scaled, len(scaled), measured=True)

    def kneighbors_for_voting(self, queries: ArrayLike) -> tuple[Floats, Ints]:
        """The same rows. Equal weights need only their order, and then get 1 for each distance."""
        scaled = self._scaled(queries)
        return self._nearest(scaled, len(scaled))

    def voters(self) -> int:
        """How many neighbours count: k, or every training point if there are fewer."""
        self._check_fitted()
        self._check_settings()
        return min(int(self.k), len(self.points_))

    def _remember(self, X: ArrayLike, points: Floats) -> None:
        self.features_ = checks.Features.of(X, points)
        self.scaling_ = Scaling.learn(points) if self.standardize else Scaling.none(points.shape[1])
        self.points_ = self.scaling_.apply(points)
        self._searcher = Searcher(self.points_)

    def _neighborhood(self, query: ArrayLike) -> Neighborhood:
        self._check_fitted()
        scaled = self.scaling_.apply(self.features_.as_one_query(query))
        distances, rows = self._nearest(scaled, 1, measured=True)
        radius = distances[0, -1]
        rounding = rounding_error(scaled[0] + self.scaling_.centre / self.scaling_.spread, radius)
        as_near = distance(scaled.T, self.points_.T, float(self.p)) - rounding <= radius
        as_near[rows[0]] = False
        weights = weigh(distances, self.weights)
        return Neighborhood(rows[0], distances[0], weights[0], np.flatnonzero(as_near), rounding)

    def _nearest_in_batches(
        self, queries: ArrayLike, tallies: int = 0
    ) -> Iterator[tuple[Floats, Ints]]:
        """The voters, a batch at a time, so that memory does not grow with queries × k."""
        scaled = self._scaled(queries)
        for batch in batches(len(scaled), self.voters() + tallies, 8 * BATCH):
            yield self._nearest(scaled[batch], len(scaled))

    def _nearest(self, scaled: Floats, of_all: int, measured: bool = False) -> tuple[Floats, Ints]:
        p = float(self.p)
        rows = self._searcher.nearest(scaled, self.voters(), p, self.algorithm, of_all)
        if measured or self.weights == "distance":
            return measure(self.points_, scaled, rows, p), rows
        return np.broadcast_to(1.0, rows.shape), rows

    def _scaled(self, queries: ArrayLike) -> Floats:
        self._check_fitted()
        return self.scaling_.apply(self.features_.as_queries(queries))

    def _check_settings(self) -> None:
        checks.check_count("k", self.k)
        checks.check_p(self.p)
        checks.check_choice("weights", self.weights, WEIGHTS)
        checks.check_choice("algorithm", self.algorithm, ALGORITHMS)
        checks.check_choice("standardize", self.standardize, (False, True))
