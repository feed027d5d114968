"""Principal components: the flat picture of many features that keeps the most of their spread."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knn_core.arrays import Floats
from knn_core.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Components:
    """The two directions along which the standardised points vary most."""

    scaling: Scaling
    directions: Floats  # (features, 2)
    shares: Floats  # (2,): of the total variance

    @classmethod
    def learn(cls, points: Floats) -> Self:
        scaling = Scaling.learn(points)
        scaled = scaling.apply(points)
        variances, directions = np.linalg.eigh(scaled.T @ scaled)  # the largest come last
        directions = directions[:, :-3:-1]
        # A direction is as good as its opposite. Take the one whose largest part is positive.
        directions *= np.sign(directions[np.abs(directions).round(9).argmax(axis=0), [0, 1]])
        return cls(scaling, directions, variances[:-3:-1].clip(0) / (variances.sum() or 1))

    def apply(self, points: Floats) -> Floats:
        """(n, 2)"""
        return np.asarray(self.scaling.apply(points) @ self.directions)
