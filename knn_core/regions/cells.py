"""The cells that `subdivide.py` has still to settle, and those that it starts from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_core.arrays import BATCH, Bools, Floats, Ints
from knn_core.regions.pixels import Grid
from knn_core.regions.rules import Rules
from knn_core.regions.sketch import Sketch
from knn_core.search.flat_tree import FlatTree
from knn_core.search.tree_search import Leaves

_MOST_NUMBERS = 4 * BATCH  # in one `Cells`, to keep memory bounded


@dataclass(frozen=True)
class Cells:
    """m unproven cells of one size, with what is known about their neighbours so far."""

    size: int  # pixels along a side: a power of two
    down: Ints  # (m,) position, counted in cells
    across: Ints
    counted: Ints  # (classes, m) votes of points that are neighbours of every pixel in the cell
    lengths: Ints  # (m,) how many points may still be neighbours of some of its pixels
    candidates: Ints  # those points' rows, cell after cell

    def only(self, chosen: Bools) -> Cells:
        return Cells(
            self.size,
            self.down[chosen],
            self.across[chosen],
            self.counted[:, chosen],
            self.lengths[chosen],
            self.candidates[chosen.repeat(self.lengths)],
        )


def gathered(parts: Iterator[Cells]) -> Iterator[Cells]:
    """The same cells in fewer, larger parts, as each part costs many NumPy calls."""
    held: list[Cells] = []
    for part in parts:
        held.append(part)
        if (
            sum(each.candidates.size + each.counted.size + 3 * len(each.down) for each in held)
            > _MOST_NUMBERS
        ):
            yield _joined(held)
            held = []
    if held:
        yield _joined(held)


def _joined(parts: list[Cells]) -> Cells:
    if len(parts) == 1:
        return parts[0]
    fields = [(c.down, c.across, c.counted, c.lengths, c.candidates) for c in parts]
    return Cells(parts[0].size, *(np.concatenate(f, axis=-1) for f in zip(*fields, strict=True)))


def covering(grid: Grid, sketch: Sketch, points: Floats, rules: Rules) -> Iterator[Cells]:
    """Cells that together cover the grid, and no vote counted yet."""
    rows = _possible_neighbors(points, rules.k)
    from_a_tree = len(rows) >= max(1000, 100 * (1 + rules.k)) and rules.k <= 200
    # Large cells prove nothing, so start with as many as can be afforded.
    most = BATCH // (8 * len(rows))
    if from_a_tree:
        most = min(len(rows) // (4 + rules.k // 10), _MOST_NUMBERS // rules.classes)
    size = grid.size
    while size > 2 and math.prod(grid.shape_in(size // 2)) <= most:
        size //= 2
    down, across = np.indices(grid.shape_in(size)).reshape(2, -1)
    no_votes = np.zeros((rules.classes, len(down)), np.min_scalar_type(-len(rows) - 1))
    if not from_a_tree:
        lengths = np.full(len(down), len(rows))
        yield Cells(size, down, across, no_votes, lengths, np.tile(rows, len(down)))
        return

    xs, ys, drift = sketch.centres(size)
    centres = np.column_stack([xs[across], ys[down]]).astype(np.float64)
    leaves, reach = Leaves(FlatTree(sketch.points[rows])), np.full(len(down), drift)
    for some, lengths, listed in leaves.shortlists(centres, reach, rules.k, rules.p):
        yield Cells(size, down[some], across[some], no_votes[:, some], lengths, rows[listed])


def _possible_neighbors(points: Floats, k: int) -> Ints:
    """Every row, less repeats of a point beyond its k-th: lower rows always get in before those."""
    xs = np.sort(points[:, 0])
    if not (xs[k:] == xs[:-k]).any():  # nothing is repeated that often
        return np.arange(len(points))
    order = np.lexsort(points.T)
    repeat = np.zeros(len(points), dtype=bool)
    repeat[order[k:]] = (points[order[k:]] == points[order[:-k]]).all(axis=1)
    return np.flatnonzero(~repeat)
