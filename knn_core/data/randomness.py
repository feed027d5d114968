"""Random numbers that stay the same in every NumPy version, so that a seed can go in a link.

NumPy promises to keep the raw bits of PCG64, but not how its `Generator` methods use them.
"""

import numpy as np

from knn_core.arrays import Floats


def uniforms(rows: int, columns: int, *seed: int) -> Floats:
    """(rows, columns) numbers in [0, 1). Asking for more rows leaves the first ones as they are."""
    bits = np.random.PCG64(list(seed)).random_raw(rows * columns)
    return np.asarray((bits >> np.uint64(11)) / 2.0**53).reshape(rows, columns)


def gaussians(pairs: Floats) -> Floats:
    """Turn (n, 2) uniform numbers into n standard normal points in the plane (Box and Muller)."""
    return polar(np.sqrt(-2 * np.log1p(-pairs[:, 0])), 2 * np.pi * pairs[:, 1])


def polar(radii: Floats | float, angles: Floats) -> Floats:
    """(n, 2) points at the given radii and angles."""
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
