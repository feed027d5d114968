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


def _keep_memory_between_batches() -> None:
    """The C allocator gives a batch's memory back to the system and then asks for it again, which
    takes a quarter of the time. It stops once it has seen a larger array freed."""
    np.empty(32 * BATCH)


_keep_memory_between_batches()


def batches(count: int, numbers_each: int, budget: int = BATCH) -> Iterator[slice]:
    """Cut range(count) into slices of about `budget` numbers. There is always at least one."""
    step = max(1, budget // max(1, numbers_each))
    for start in range(0, max(1, count), step):
        yield slice(start, start + step)


def padded_groups(
    lengths: Ints, budget: int = BATCH, numbers_each: int = 1
) -> Iterator[tuple[Ints, Ints, Bools]]:
    """Lay out lists of different lengths, stored end to end, as a few rectangles.

    Lists of similar length go together, so little is spent on padding. An item leads to
    `numbers_each` numbers of work, and a rectangle to about `budget`. Yields
        lists       (m,)     which lists are in this rectangle
        positions   (m, w)   where their items are stored; padding repeats a list's last item
        padding     (m, w)   True past the end of a list
    """
    if not len(lengths):
        return
    starts = np.cumsum(lengths) - lengths
    shortest_first = np.argsort(lengths.astype(np.min_scalar_type(lengths.max())), kind="stable")
    ascending = lengths[shortest_first]
    done = 0
    while done < len(lengths):
        shortest, remaining = int(ascending[done]), len(lengths) - done
        # A group costs some NumPy calls whatever its size, so a few lists may be padded further.
        longest = shortest + shortest // 2 + 8000 // (remaining * numbers_each)
        similar = int(np.searchsorted(ascending, longest, side="right"))
        end = min(similar, done + max(1, budget // (numbers_each * int(ascending[similar - 1]))))
        lists = shortest_first[done:end]
        columns = np.arange(ascending[end - 1])
        last = ascending[done:end, None] - 1
        yield lists, starts[lists, None] + np.minimum(columns, last), columns > last
        done = end


def first_true(table: Bools) -> Ints:
    """`table.argmax(axis=0)` where each column has a True: far faster for a few long lines."""
    countdown = np.arange(len(table), 0, -1, dtype=np.min_scalar_type(len(table)))
    return len(table) - np.asarray((table * countdown[:, None]).max(axis=0), dtype=np.intp)


def several_true(table: Bools) -> Bools:
    """Which columns have more than one True."""
    return np.asarray(table.sum(axis=0, dtype=np.min_scalar_type(len(table))) > 1)
