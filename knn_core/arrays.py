"""Names for array types, and a way to do large work a batch at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

# Work is done this many numbers at a time: memory stays bounded and arrays stay in the CPU's cache.
BATCH = 1 << 16


def batches(count: int, numbers_each: int, budget: int = BATCH) -> Iterator[slice]:
    """Cut range(count) into slices of about `budget` numbers. There is always at least one."""
    step = max(1, budget // max(1, numbers_each))
    for start in range(0, max(1, count), step):
        yield slice(start, start + step)
