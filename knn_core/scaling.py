"""Standardising: measure each feature in its own standard deviations, so that units drop out."""

import sys
from dataclasses import dataclass
from typing import Self

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.moments import mean_and_deviation


@dataclass(frozen=True)
class Scaling:
    """x ↦ (x − centre) / spread, feature by feature."""

    centre: Floats
    spread: Floats

    @classmethod
    def none(cls, features: int) -> Self:
        return cls(np.zeros(features), np.ones(features))

    @classmethod
    def learn(cls, points: Floats) -> Self:
        """The mean and standard deviation of each feature. One that never varies keeps its unit."""
        mean, deviation = mean_and_deviation(points)
        return cls(mean, np.where(deviation > 0, deviation, 1.0))

    def undo(self, scaled: Floats) -> Floats:
        """Back to the features' own units."""
        return scaled * self.spread + self.centre

    def apply(self, values: Floats, feature: int | slice = slice(None)) -> Floats:
        """Scale whole points, or the values of one feature."""
        if not self.centre.any() and (self.spread == 1).all():
            return values.copy()
        with np.errstate(over="ignore"):
            scaled = (values - self.centre[feature]) / self.spread[feature]
        return np.asarray(scaled.clip(-sys.float_info.max, sys.float_info.max))
