"""The neighbours of a query that has more features than the picture shows."""

from dataclasses import dataclass

import numpy as np

from knn_app.analysis.models import fit
from knn_app.scene.scene import Scene
from knn_core import Explanation, minkowski
from knn_core.arrays import Floats, Ints
from knn_core.distance import feature_shares


@dataclass(frozen=True, eq=False)
class Nearby:
    vote: Explanation  # among the scene's `voters`
    rows: Ints  # of the neighbours, among all its points
    shares: Floats  # (k, features): each feature's part of the distance to each neighbour
    looking_far: int  # neighbours that are not among the k points that look nearest

    @property
    def mean_shares(self) -> Floats:
        """Over the neighbours that are any distance away."""
        return np.asarray(self.shares.sum(axis=0) / (np.count_nonzero(self.vote.distances) or 1))


def nearby(scene: Scene) -> Nearby:
    voters, settings = scene.voters, scene.settings
    model = fit(voters, settings.k, settings.rules)
    vote, query = model.explain(scene.query), model.scaling_.apply(np.array(scene.query))
    on_screen = minkowski((voters.X - scene.queries[0]) / scene.dataset.stretch, (0, 0))
    reach = np.sort(on_screen)[len(vote.rows) - 1] * (1 + 1e-9)
    return Nearby(
        vote,
        scene.rows_of(vote.rows),
        feature_shares(model.points_[vote.rows], query, settings.p),
        int(np.sum(on_screen[vote.rows] > reach)),
    )
