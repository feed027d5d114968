"""Lists of different lengths, for NumPy, which only works on rectangles.

Short lists are padded to the length of their neighbours.
"""

from collections.abc import Iterator

import numpy as np

from knn_core.arrays import BATCH, Bools, Ints


def padded_groups(
    lengths: Ints, budget: int = BATCH, numbers_each: int = 1, overhead: int = 8000
) -> Iterator[tuple[Ints, Ints, Bools]]:
    """Lay out lists of different lengths, stored end to end, as a few rectangles.

    Lists of similar length go together, so little is spent on padding. An item leads to
    `numbers_each` numbers of work, and a rectangle to about `budget`. A rectangle costs `overhead`
    whatever its size, so a few lists may be padded further. Yields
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
        longest = shortest + shortest // 2 + overhead // (remaining * numbers_each)
        similar = int(np.searchsorted(ascending, longest, side="right"))
        end = min(similar, done + max(1, budget // (numbers_each * int(ascending[similar - 1]))))
        lists = shortest_first[done:end]
        columns = np.arange(ascending[end - 1])
        last = ascending[done:end, None] - 1
        yield lists, starts[lists, None] + np.minimum(columns, last), columns > last
        done = end
