"""Names for array types, and a way to work on lists of different lengths with NumPy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# Work is done this many numbers at a time: memory stays bounded and arrays stay in the CPU's cache.
BATCH = 1 << 16


def batches(count: int, numbers_each: int, budget: int = BATCH) -> Iterator[slice]:
    """Cut range(count) into slices of about `budget` numbers. There is always at least one."""
    step = max(1, budget // max(1, numbers_each))
    for start in range(0, max(1, count), step):
        yield slice(start, start + step)


def padded_groups(lengths: Ints, budget: int = BATCH) -> Iterator[tuple[Ints, Ints, Bools]]:
    """Lay out lists of different lengths, stored end to end, as a few rectangles.

    Lists of similar length go together, so little is spent on padding. Yields
        lists       (m,)     which lists are in this rectangle
        positions   (m, w)   where their items are stored; padding repeats a list's last item
        padding     (m, w)   True past the end of a list
    """
    starts = np.cumsum(lengths) - lengths
    shortest_first = np.argsort(lengths)
    ascending = lengths[shortest_first]
    done = 0
    while done < len(lengths):
        shortest, remaining = int(ascending[done]), len(lengths) - done
        # A group costs some NumPy calls whatever its size, so a few lists may be padded further.
        longest = shortest + shortest // 2 + 2000 // remaining
        similar = int(np.searchsorted(ascending, longest, side="right"))
        end = min(similar, done + max(1, budget // int(ascending[similar - 1])))
        lists = shortest_first[done:end]
        columns = np.arange(ascending[end - 1])
        last = ascending[done:end, None] - 1
        yield lists, starts[lists, None] + np.minimum(columns, last), columns > last
        done = end
