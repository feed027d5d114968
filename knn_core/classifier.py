"""The k-nearest-neighbour classifier (Li Hang, algorithm 3.1)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import Floats, Ints
from knn_core.neighbors import Neighborhood, NeighborModel
from knn_core.vote import TIES, Ballot, vote, weigh


@dataclass(frozen=True)
class Explanation(Neighborhood):
    """Why one query got its class."""

    labels: NDArray[Any]  # of the neighbours
    tally: dict[Any, float]  # every class, with the weight that it received
    winner: Any
    tied: tuple[Any, ...]  # the classes that shared the most votes; empty if one class led


class KNNClassifier(NeighborModel):
    """Gives a query the class that most of its k nearest training points have.

    k            how many neighbours vote; with fewer points than that, all of them do
    p            the Lp distance: any real number from 1, or math.inf
    weights      "uniform": one vote each; "distance": 1/distance each
    ties         equal votes go to the class with the "nearest" neighbour, or the "first" in order
    algorithm    "scan", "kdtree", or "auto" for the faster; the answers are identical
    standardize  measure each feature in standard deviations of the training points
    """

    _role = "classifier"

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
        self._remember(X, points)
        return self

    def predict(self, queries: ArrayLike) -> NDArray[Any]:
        """Algorithm 3.1: find each query's k nearest training points, and let them vote."""
        self._check_fitted()
        winners = []
        for distances, rows in self._nearest_in_batches(queries, len(self.classes_)):
            ballot = self._vote(distances, rows)
            winners.append(ballot.winners)
        return np.asarray(self.classes_[np.concatenate(winners)])

    def _vote(self, distances: Floats, rows: Ints) -> Ballot:
        labels, weights = self.labels_[rows], weigh(distances, self.weights)
        return vote(labels, weights, len(self.classes_), self.ties)

    def predict_proba(self, queries: ArrayLike) -> Floats:
        """(len(queries), classes): each class's share of the vote, in the order of `classes_`."""
        self._check_fitted()
        batches = self._nearest_in_batches(queries, len(self.classes_))
        return np.concatenate([self._vote(*nearest).shares.T for nearest in batches])

    def score(
        self, queries: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """The fraction of queries that get the label given in y. Some may count for more."""
        predicted = self.predict(queries)
        count = checks.check_count("The number of queries", len(predicted))
        right = predicted == checks.as_labels(y, count, self.classes_)
        return float(np.average(right, weights=checks.as_sample_weights(sample_weight, count)))

    def ballot(self, queries: ArrayLike) -> Ballot:
        """The whole vote behind `predict`: every tally, and every tie."""
        return self._vote(*self.kneighbors_for_voting(queries))

    def explain(self, query: ArrayLike) -> Explanation:
        """The neighbours of one query, their votes, the winner and any tie."""
        near = self._neighborhood(query)
        ballot = self._vote(near.distances[None], near.rows[None])
        leaders = self.classes_[ballot.leaders[:, 0]].tolist()
        return Explanation(
            **vars(near),
            labels=self.classes_[self.labels_[near.rows]],
            tally=dict(zip(self.classes_.tolist(), ballot.tally[:, 0].tolist(), strict=True)),
            winner=self.classes_.tolist()[ballot.winners[0]],
            tied=tuple(leaders) if len(leaders) > 1 else (),
        )

    def _check_settings(self) -> None:
        super()._check_settings()
        checks.check_choice("ties", self.ties, TIES)
