"""Means and standard deviations that neither overflow nor mistake rounding for variation."""

import numpy as np

from knn_core.arrays import Floats

# 0.1 + 0.2 and 0.3 differ in their last digit. Values that agree this closely are one value.
_SAME_WITHIN = 1e-14


def mean_and_deviation(points: Floats) -> tuple[Floats, Floats]:
    """Of each feature. The deviation is exactly 0 if the values differ only by rounding."""
    # Dividing by a power of two is exact, and keeps the squares below from overflowing.
    size = np.ldexp(0.5, np.frexp(np.abs(points).max(axis=0))[1])
    small = points / size
    varies = np.ptp(small, axis=0) > _SAME_WITHIN
    return small.mean(axis=0) * size, np.where(varies, small.std(axis=0) * size, 0.0)
