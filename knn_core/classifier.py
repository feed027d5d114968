"""The k-nearest-neighbour classifier (Li Hang, algorithm 3.1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.distance import distance
from knn_core.estimator import Estimator
from knn_core.scaling import Scaling
from knn_core.search.powers import rounding_error
from knn_core.search.strategy import ALGORITHMS, Searcher
from knn_core.vote import TIES, WEIGHTS, Ballot, vote, weigh


@dataclass(frozen=True)
class Explanation:
    """Why one query got its class. The first four arrays list the neighbours, nearest first."""

    rows: Ints
    distances: Floats
    labels: NDArray[Any]
    weights: Floats
    tally: dict[Any, float]  # every class, with the weight that it received
    winner: Any
    tied: tuple[Any, ...]  # the classes that shared the most votes; empty if one class led
    equally_near: Ints  # rows left out though as near as the last neighbour, within `rounding`
    rounding: float  # floats hold 0.1 only roughly, so distances this close may be equal on paper


class KNNClassifier(Estimator):
    """Gives a query the class that most of its k nearest training points have.

    k            how many neighbours vote; with fewer points than that, all of them do
    p            the Lp distance: any real number from 1, or math.inf
    weights      "uniform": one vote each; "distance": 1/distance each
    ties         equal votes go to the class with the "nearest" neighbour, or the "first" in order
    algorithm    "scan", "kdtree", or "auto" for the faster; the answers are identical
    standardize  measure each feature in standard deviations of the training points
    """

    def __init__(
        self,
        k: int = 5,
        p: float = 2,
        weights: str = "uniform",
        ties: str = "nearest",
        algorithm: str = "auto",
        standardize: bool = False,
    ) -> None:
        self.k = k
        self.p = p
        self.weights = weights
        self.ties = ties
        self.algorithm = algorithm
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the training points. That is all the learning there is."""
        self._check_settings()
        points = checks.as_training_points(X)
        self.classes_, self.labels_ = np.unique(
            checks.as_labels(y, len(points)), return_inverse=True
        )
        self.features_ = checks.Features.of(X, points)
        self.scaling_ = Scaling.learn(points) if self.standardize else Scaling.none(points.shape[1])
        self.points_ = self.scaling_.apply(points)
        self._searcher = Searcher(self.points_)
        return self

    def predict(self, queries: ArrayLike) -> NDArray[Any]:
        """Algorithm 3.1: find each query's k nearest training points, and let them vote."""
        winners = []
        for distances, rows in self._nearest_in_batches(queries):
            ballot = self._vote(distances, rows)
            winners.append(ballot.winners)
        return np.asarray(self.classes_[np.concatenate(winners)])

    def _vote(self, distances: Floats, rows: Ints) -> Ballot:
        labels, weights = self.labels_.take(rows), weigh(distances, self.weights)
        return vote(labels, weights, len(self.classes_), self.ties)

    def predict_proba(self, queries: ArrayLike) -> Floats:
        """(len(queries), classes): each class's share of the vote, in the order of `classes_`."""
        ballots = (self._vote(*nearest) for nearest in self._nearest_in_batches(queries))
        return np.concatenate([ballot.shares.T for ballot in ballots])

    def score(
        self, queries: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """The fraction of queries that get the label given in y. Some may count for more."""
        predicted = self.predict(queries)
        count = checks.check_count("The number of queries", len(predicted))
        right = predicted == checks.as_labels(y, count, self.classes_)
        return float(np.average(right, weights=checks.as_sample_weights(sample_weight, count)))

    def kneighbors(self, queries: ArrayLike) -> tuple[Floats, Ints]:
        """(distances, rows), each (len(queries), k): the nearest training points, nearest first."""
        scaled = self._scaled(queries)
        return self._nearest(scaled, len(scaled))

    def ballot(self, queries: ArrayLike) -> Ballot:
        """The whole vote behind `predict`: every tally, and every tie."""
        return self._vote(*self.kneighbors(queries))

    def explain(self, query: ArrayLike) -> Explanation:
        """The neighbours of one query, their votes, the winner and any tie."""
        self._check_fitted()
        scaled = self.scaling_.apply(self.features_.as_one_query(query))
        distances, rows = self._nearest(scaled, 1)
        ballot = self._vote(distances, rows)
        leaders = self.classes_[ballot.leaders[:, 0]].tolist()

        radius = distances[0, -1]
        rounding = rounding_error(scaled[0] + self.scaling_.centre / self.scaling_.spread, radius)
        as_near = distance(scaled.T, self.points_.T, float(self.p)) - rounding <= radius
        as_near[rows[0]] = False
        return Explanation(
            rows=rows[0],
            distances=distances[0],
            labels=self.classes_[self.labels_[rows[0]]],
            weights=weigh(distances, self.weights)[0],
            tally=dict(zip(self.classes_.tolist(), ballot.tally[:, 0].tolist(), strict=True)),
            winner=self.classes_.tolist()[ballot.winners[0]],
            tied=tuple(leaders) if len(leaders) > 1 else (),
            equally_near=np.flatnonzero(as_near),
            rounding=rounding,
        )

    def voters(self) -> int:
        """How many neighbours vote: k, or every training point if there are fewer."""
        self._check_fitted()
        self._check_settings()
        return min(int(self.k), len(self.points_))

    def _nearest_in_batches(self, queries: ArrayLike) -> Iterator[tuple[Floats, Ints]]:
        """`kneighbors` for a batch at a time, so that memory does not grow with queries × k."""
        scaled = self._scaled(queries)
        for batch in batches(len(scaled), self.voters() + len(self.classes_), 8 * BATCH):
            yield self._nearest(scaled[batch], len(scaled))

    def _nearest(self, scaled: Floats, of_all: int) -> tuple[Floats, Ints]:
        return self._searcher.nearest(scaled, self.voters(), float(self.p), self.algorithm, of_all)

    def _scaled(self, queries: ArrayLike) -> Floats:
        self._check_fitted()
        return self.scaling_.apply(self.features_.as_queries(queries))

    def _check_settings(self) -> None:
        checks.check_count("k", self.k)
        checks.check_p(self.p)
        checks.check_choice("weights", self.weights, WEIGHTS)
        checks.check_choice("ties", self.ties, TIES)
        checks.check_choice("algorithm", self.algorithm, ALGORITHMS)
        checks.check_choice("standardize", self.standardize, (False, True))
