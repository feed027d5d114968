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
from knn_core.kdtree import KDTree
from knn_core.scaling import Scaling
from knn_core.scan import scan
from knn_core.sieve import can_sieve, sieve
from knn_core.strategy import tree_is_faster
from knn_core.vote import TIES, WEIGHTS, Ballot, count, elect, weigh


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
        self.n_features_in_ = features = points.shape[1]
        self.scaling_ = Scaling.learn(points) if self.standardize else Scaling.none(features)
        self.points_ = self.scaling_.apply(points)
        self._column_names = list(getattr(X, "columns", []))
        self._tree: KDTree | None = None
        return self

    def ballot(self, queries: ArrayLike) -> Ballot:
        """Algorithm 3.1: find each query's k nearest, and let them vote. Gives the whole vote."""
        distances, rows = self.kneighbors(queries)
        return self._vote(distances, rows)

    def _vote(self, distances: Floats, rows: Ints) -> Ballot:
        labels = self.labels_.take(rows)
        tally = count(labels, weigh(distances, self.weights), len(self.classes_))
        return elect(tally, labels, self.ties)

    def predict(self, queries: ArrayLike) -> NDArray[Any]:
        """The class that wins the vote of each query's k nearest neighbours."""
        winners = np.concatenate([ballot.winners for ballot in self._ballots(queries)])
        return np.asarray(self.classes_[winners])

    def predict_proba(self, queries: ArrayLike) -> Floats:
        """(len(queries), classes): each class's share of the vote, in the order of `classes_`."""
        return np.concatenate([ballot.shares.T for ballot in self._ballots(queries)])

    def score(self, queries: ArrayLike, y: ArrayLike) -> float:
        """The fraction of queries that get the label given in y."""
        predicted = self.predict(queries)
        checks.check_count("The number of queries", len(predicted))
        return float(np.mean(predicted == checks.as_labels(y, len(predicted), self.classes_)))

    def kneighbors(self, queries: ArrayLike) -> tuple[Floats, Ints]:
        """(distances, rows), each (len(queries), k): the nearest training points, nearest first."""
        scaled = self._as_queries(queries)
        return self._search(scaled, len(scaled))

    def explain(self, query: ArrayLike) -> Explanation:
        """The neighbours of one query, their votes, the winner and any tie."""
        one_row: Any = query
        if hasattr(query, "to_frame"):  # a row of a data frame: its names are checked too
            one_row = one_row.to_frame().T
        elif checks.as_numbers("query", query).ndim < 2:
            one_row = np.atleast_2d(query)
        scaled = self._as_queries(one_row)
        if len(scaled) != 1:
            raise ValueError(f"explain takes one point, got {len(scaled)}. Pass it as [1, 2].")
        distances, rows = self._search(scaled, 1)
        ballot = self._vote(distances, rows)
        leaders = self.classes_[ballot.leaders[:, 0]].tolist()
        size = np.abs(scaled + self.scaling_.centre / self.scaling_.spread).max()
        rounding = 1e-15 * self.n_features_in_ * min(max(size, distances[0, -1]), 1e308)
        at_the_edge = (
            distance(scaled.T, self.points_.T, float(self.p)) - rounding <= distances[0, -1]
        )
        at_the_edge[rows[0]] = False
        return Explanation(
            rows=rows[0],
            distances=distances[0],
            labels=self.classes_[self.labels_[rows[0]]],
            weights=weigh(distances, self.weights)[0],
            tally=dict(zip(self.classes_.tolist(), ballot.tally[:, 0].tolist(), strict=True)),
            winner=self.classes_.tolist()[ballot.winners[0]],
            tied=tuple(leaders) if len(leaders) > 1 else (),
            equally_near=np.flatnonzero(at_the_edge),
            rounding=float(rounding),
        )

    def voters(self) -> int:
        """How many neighbours vote: k, or every training point if there are fewer."""
        if not hasattr(self, "points_"):
            raise checks.NotFittedError(
                "This KNNClassifier is not fitted: it has no training points. Call fit(X, y) first."
            )
        self._check_settings()
        return min(int(self.k), len(self.points_))

    def _ballots(self, queries: ArrayLike) -> Iterator[Ballot]:
        """`ballot` for a batch at a time, so that memory does not grow with queries × k."""
        scaled = self._as_queries(queries)
        for batch in batches(len(scaled), self.voters() + len(self.classes_), 8 * BATCH):
            yield self._vote(*self._search(scaled[batch], len(scaled)))

    def _search(self, queries: Floats, query_count: int) -> tuple[Floats, Ints]:
        """`query_count` includes the batches still to come, which would share a tree."""
        k, p, points = self.voters(), float(self.p), self.points_
        if self.algorithm == "kdtree" or (
            self.algorithm == "auto" and tree_is_faster(points, query_count, k, p, bool(self._tree))
        ):
            self._tree = self._tree or KDTree(points)
            return self._tree.query(queries, k, p)
        if can_sieve(points, len(queries), k, p):
            return sieve(points, queries, k)
        return scan(points, queries, k, p)

    def _as_queries(self, queries: ArrayLike) -> Floats:
        self.voters()
        names = list(getattr(queries, "columns", []))
        if names and self._column_names and names != self._column_names:
            raise ValueError(
                f"The queries have columns {names}, but the training points have "
                f"{self._column_names}. Pass the same columns in the same order."
            )
        return self.scaling_.apply(checks.as_points("queries", queries, self.n_features_in_))

    def _check_settings(self) -> None:
        checks.check_count("k", self.k)
        checks.check_p(self.p)
        checks.check_choice("weights", self.weights, WEIGHTS)
        checks.check_choice("ties", self.ties, TIES)
        checks.check_choice("algorithm", self.algorithm, ("auto", "scan", "kdtree"))
        checks.check_choice("standardize", self.standardize, (False, True))
