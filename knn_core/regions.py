"""Decision regions: the class of every pixel of a grid, without classifying every pixel.

Cover the grid with square cells. Cut each in four, and try to prove that all pixels of a quarter
get the same class (`certify.py`). Paint the quarters for which that works and cut the others again.
Only pixels right on a boundary are ever classified one by one, with the classifier's own ranking
and vote, so the result equals `predict` everywhere.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core import checks
from knn_core.arrays import BATCH, Bools, Floats, Ints, padded_groups
from knn_core.certify import Outcome, Rules, certify, classify
from knn_core.classifier import KNNClassifier
from knn_core.distance import distance
from knn_core.kdtree import KDTree

_MANY_POINTS = 5000


@dataclass(frozen=True)
class Regions:
    """Arrays of shape (len(ys), len(xs)), of the smallest integers that fit."""

    labels: Ints  # the winner, as an index into the model's `classes_`
    tied: Bools  # True where the tie rule chose it
    shade: Ints  # the winner's share of the vote, in whole steps of 1/shades, rounded down


class OverBudget(ValueError):
    """Drawing the regions would take more distances than the caller allowed."""


def decision_regions(
    model: KNNClassifier, xs: ArrayLike, ys: ArrayLike, shades: int = 0, budget: float = math.inf
) -> Regions:
    """What a model fitted on two features predicts at every (x, y) of a grid.

    With `shades=10`, `.shade` also tells the winner's share of the vote in tenths.
    Raises `OverBudget` rather than compute more than `budget` distances.
    """
    rules = Rules.of(model, checks.check_count("shades", shades, least=0))
    if model.n_features_in_ != 2:
        raise ValueError(
            f"Regions are drawn in a plane, but the model has {model.n_features_in_} features. "
            "Fit it on two."
        )
    grid = _Grid(_as_axis("xs", xs, model, 0), _as_axis("ys", ys, model, 1), rules)
    waiting = [_Cells.covering(grid, model.points_, rules)] if grid.has_pixels else []
    columns = np.ascontiguousarray(model.points_.T)
    spent = 0
    while waiting:
        cells = waiting.pop()
        if len(cells.candidates) > 8 * BATCH and len(cells.lengths) > 1:
            waiting += cells.halves()  # finishing one half first keeps memory bounded
            continue
        spent += 4 * len(cells.candidates)
        if spent > budget:
            raise OverBudget(f"This grid takes over {budget:g} distances. Use fewer pixels.")
        waiting += _Cells.joined(list(_unproven_quarters(cells, grid, columns, rules)))
    return grid.regions()


@dataclass(frozen=True)
class _Cells:
    """m unproven cells of one size, with what is known about their neighbours so far."""

    size: int  # pixels along a side: a power of two
    down: Ints  # (m,) position, counted in cells
    across: Ints
    counted: Ints  # (classes, m) votes of points that are neighbours of every pixel in the cell
    lengths: Ints  # (m,) how many points may still be neighbours of some of its pixels
    candidates: Ints  # those points' rows, cell after cell

    @staticmethod
    def covering(grid: "_Grid", points: Floats, rules: Rules) -> "_Cells":
        rows = _possible_neighbors(points, rules.k)
        if (
            len(rows) >= _MANY_POINTS
            and rules.k <= 100
            and (cells := _Cells.from_a_tree(grid, points, rows, rules))
        ):
            return cells
        # Large cells prove nothing, so start with the smallest that one batch can measure.
        size = grid.size
        while size > 2 and 4 * math.prod(grid.shape_in(size // 2)) * len(rows) <= BATCH // 2:
            size //= 2
        down, across = np.indices(grid.shape_in(size)).reshape(2, -1)
        no_votes = np.zeros((rules.classes, len(down)), dtype=np.intp)
        return _Cells(
            size, down, across, no_votes, np.full(len(down), len(rows)), np.tile(rows, len(down))
        )

    @staticmethod
    def from_a_tree(grid: "_Grid", points: Floats, rows: Ints, rules: Rules) -> "_Cells | None":
        """With many points, a kd-tree finds small cells' candidates sooner than cutting does."""
        size = min(grid.size, 16)
        down, across = np.indices(grid.shape_in(size)).reshape(2, -1)
        xs, ys, radius = grid.centres(size, rules.p)
        centres = np.column_stack([xs[across], ys[down]])
        lists = KDTree(points[rows]).shortlists(centres, np.array(radius), rules.k, rules.p)
        no_votes = np.zeros((rules.classes, len(down)), dtype=np.intp)
        return _Cells(size, down, across, no_votes, lists[0], rows[lists[1]]) if lists else None

    @staticmethod
    def joined(parts: list["_Cells"]) -> list["_Cells"]:
        """The parts as one, in a list that is empty if there are none."""
        fields = zip(
            *((c.down, c.across, c.counted, c.lengths, c.candidates) for c in parts), strict=True
        )
        arrays = [np.concatenate(field, axis=-1) for field in fields]
        return [_Cells(parts[0].size, *arrays)] if parts else []

    def halves(self) -> list["_Cells"]:
        half = len(self.lengths) // 2
        cut = int(self.lengths[:half].sum())
        return [
            _Cells(
                self.size,
                self.down[cells],
                self.across[cells],
                self.counted[:, cells],
                self.lengths[cells],
                self.candidates[rows],
            )
            for cells, rows in [(slice(half), slice(cut)), (slice(half, None), slice(cut, None))]
        ]


def _unproven_quarters(
    cells: _Cells, grid: "_Grid", columns: Floats, rules: Rules
) -> Iterator[_Cells]:
    """Cut cells in four, paint the quarters that can be proven, and hand back the others."""
    size = cells.size // 2
    xs, ys, radius = grid.centres(size, rules.p)
    for group, positions, padding in padded_groups(cells.lengths, BATCH // 4):
        rows = cells.candidates[positions]
        down = 2 * cells.down[group] + np.array([0, 1])[:, None, None]
        across = 2 * cells.across[group] + np.array([0, 1])[None, :, None]
        centres = [xs.take(across, mode="clip")[..., None], ys.take(down, mode="clip")[..., None]]
        distances = distance(centres, columns.take(rows, axis=1), rules.p)  # (2, 2, cells, width)
        if padding.any():
            distances += np.where(padding, np.inf, 0)
            rows[padding] = rules.no_row

        # From here on, each quarter is a cell of its own.
        distances = distances.reshape(-1, rows.shape[1])
        rows, counted = np.tile(rows, (4, 1)), np.tile(cells.counted[:, group], 4)
        down, across = (index.ravel() for index in np.broadcast_arrays(down, across))
        on_grid = (down < len(ys)) & (across < len(xs))

        if size == 1:
            grid.paint(size, down, across, classify(distances, rows, counted, rules), on_grid)
            continue
        proof = certify(distances, rows, counted, radius, on_grid, rules)
        grid.paint(size, down, across, proof.outcome, on_grid & proof.proven)
        left = np.flatnonzero(on_grid & ~proof.proven)
        if len(left):
            inherited = proof.counted[:, left], proof.lengths[left], proof.rows
            yield _Cells(size, down[left], across[left], *inherited)


class _Grid:
    """The pixels: where cells of each size lie, and what has been painted on them."""

    def __init__(self, xs: Floats, ys: Floats, rules: Rules) -> None:
        self._axes, self._shaded = (xs, ys), rules.shades > 0
        self.has_pixels = len(xs) > 0 and len(ys) > 0
        # Padded to powers of two, so that cells of every size tile the picture.
        shape = [1 << max(1, (len(axis) - 1).bit_length()) for axis in (ys, xs)]
        self.size = max(shape)
        self._layers: list[NDArray[Any]] = [
            np.zeros(shape, dtype=np.min_scalar_type(-rules.classes)),
            np.zeros(shape, dtype=bool),
            np.zeros(shape, dtype=np.min_scalar_type(-rules.shades - 1)),
        ]

    def shape_in(self, size: int) -> tuple[int, int]:
        """How many cells of this size there are, down and across."""
        xs, ys = self._axes
        return -(-len(ys) // size), -(-len(xs) // size)

    def centres(self, size: int, p: float) -> tuple[Floats, Floats, float]:
        """The centres of cells along x and y, and the farthest that a pixel is from its centre."""
        centres, reaches = [], []
        for axis in self._axes:
            firsts = np.arange(0, len(axis), size)
            low, high = np.minimum.reduceat(axis, firsts), np.maximum.reduceat(axis, firsts)
            centre = np.where(low == high, low, low / 2 + high / 2)
            centres.append(centre)
            reaches.append(np.maximum(centre - low, high - centre).max(keepdims=True))
        return centres[0], centres[1], float(distance(reaches, np.zeros((2, 1)), p)[0])

    def paint(self, size: int, down: Ints, across: Ints, outcome: Outcome, where: Bools) -> None:
        cells = np.flatnonzero(where)
        for layer, values in zip(self._layers, outcome, strict=True):
            marked = cells[values[cells] != 0]
            if not len(marked):
                continue
            height, width = (min(size, side) for side in layer.shape)
            blocks = layer.reshape(-1, height, layer.shape[1] // width, width)
            blocks[down[marked], :, across[marked], :] = values[marked, None, None]

    def regions(self) -> Regions:
        xs, ys = self._axes
        labels, tied, shade = (layer[: len(ys), : len(xs)] for layer in self._layers)
        return Regions(
            labels.copy(),
            tied.copy(),
            shade.copy() if self._shaded else np.broadcast_to(np.int8(0), shade.shape),
        )


def _as_axis(name: str, values: ArrayLike, model: KNNClassifier, feature: int) -> Floats:
    axis = checks.as_numbers(name, values)
    if axis.ndim != 1:
        raise ValueError(
            f"{name} must be a flat list of coordinates, got shape {axis.shape}. "
            "Pass np.linspace(low, high, pixels), not a meshgrid."
        )
    return model.scaling_.apply(axis, feature)


def _possible_neighbors(points: Floats, k: int) -> Ints:
    """Every row, less repeats of a point beyond its k-th: lower rows always get in before those."""
    if len(np.unique(points[:, 0])) + k > len(points):  # nothing is repeated that often
        return np.arange(len(points))
    order = np.lexsort(points.T)
    repeat = np.zeros(len(points), dtype=bool)
    repeat[order[k:]] = (points[order[k:]] == points[order[:-k]]).all(axis=1)
    return np.flatnonzero(~repeat)
