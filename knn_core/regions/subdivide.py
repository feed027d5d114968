"""Painting the regions, from large cells down to single pixels.

Cover the grid with square cells. Cut each in four, and try to prove that all pixels of a quarter
get the same class (`certify.py`). Paint the quarters for which that works and cut the others again.
Only pixels close to a boundary are ever classified one by one, with the classifier's own ranking
and vote, so the result equals `predict` everywhere.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import BATCH, Bools, Floats, Ints, batches
from knn_core.classifier import KNNClassifier
from knn_core.distance import distance
from knn_core.regions.cells import Cells, covering, gathered
from knn_core.regions.certify import Outcome, Rules, certify, classify
from knn_core.regions.pixels import Grid, Regions
from knn_core.search.padding import padded_groups, strike_out

_DOWN, _ACROSS = np.indices((2, 2))[..., None]  # of the four quarters
_FEW_DISTANCES = 200  # for all pixels of a cell: classifying them is then quicker than proving


class OverBudget(ValueError):
    """Drawing the regions would take more distances than the caller allowed."""


def decision_regions(
    model: KNNClassifier,
    xs: ArrayLike,
    ys: ArrayLike,
    shades: int = 0,
    budget: float = math.inf,
    progress: Callable[[float], object] = lambda spent: None,
) -> Regions:
    """What a model fitted on two features predicts at every (x, y) of a grid.

    With `shades=10`, `.shade` also tells the winner's share of the vote in tenths.
    Raises `OverBudget` rather than compute much more than `budget` distances, and tells
    `progress` now and then what fraction of those it has used.
    """
    rules = Rules.of(model, checks.check_count("shades", shades, least=0))
    if model.n_features_in_ != 2:
        raise ValueError(
            f"Regions are drawn in a plane, but the model has {model.n_features_in_} features. "
            "Fit it on two."
        )
    grid = Grid(_as_axis("xs", xs, model, 0), _as_axis("ys", ys, model, 1), rules)
    painter = _Painter(grid, model.points_, rules, budget, progress)
    if len(grid.xs) and len(grid.ys):
        for cells in gathered(covering(grid, model.points_, rules)):
            painter.settle(painter.unless_unanimous(cells))
    return grid.regions()


class _Painter:
    def __init__(
        self,
        grid: Grid,
        points: Floats,
        rules: Rules,
        budget: float,
        progress: Callable[[float], object],
    ) -> None:
        self._grid, self._rules, self._budget, self._spent = grid, rules, budget, 0
        self._columns, self._progress = np.ascontiguousarray(points.T), progress

    def settle(self, cells: Cells) -> None:
        """Paint every pixel of these cells."""
        if not len(cells.lengths):
            return
        if cells.size == 2 or cells.size**2 * cells.lengths.mean() <= _FEW_DISTANCES:
            self._classify_pixels(cells)
            return
        for quarters in gathered(self._unproven_quarters(cells)):
            self.settle(quarters)

    def unless_unanimous(self, cells: Cells) -> Cells:
        """Paint the first cells whose candidates are all of one class, and hand back the others."""
        self._spend(len(cells.candidates))
        labels = self._rules.labels[cells.candidates]
        firsts = cells.lengths.cumsum() - cells.lengths
        lowest = np.minimum.reduceat(labels, firsts)
        agreed = lowest == np.maximum.reduceat(labels, firsts)
        outcome = Outcome.unanimous(lowest, self._rules)
        self._grid.paint(cells.size, cells.down[agreed], cells.across[agreed], outcome.of(agreed))
        return cells.only(~agreed)

    def _unproven_quarters(self, cells: Cells) -> Iterator[Cells]:
        """Cut cells in four, paint the quarters that can be proven, and hand back the others."""
        size, rules = cells.size // 2, self._rules
        xs, ys, radius = self._grid.centres(size)
        for group, positions, padding in self._groups(cells, 4, BATCH):
            rows = cells.candidates[positions]
            down, across = 2 * cells.down[group] + _DOWN, 2 * cells.across[group] + _ACROSS
            centres = [xs.take(across[:1], mode="clip"), ys.take(down[:, :1], mode="clip")]
            points = [column[rows] for column in self._columns]
            distances = distance([axis[..., None] for axis in centres], points, rules.p)
            strike_out(padding, distances, rows, rules.no_row)  # (2, 2, cells, width)

            # From here on, each quarter is a cell of its own.
            distances, rows = distances.reshape(-1, rows.shape[1]), np.concatenate([rows] * 4)
            counted = np.concatenate([cells.counted.take(group, axis=1)] * 4, axis=1)
            down, across = down.ravel(), across.ravel()
            on_grid = (down < len(ys)) & (across < len(xs))

            proof = certify(distances, rows, counted, radius, on_grid, rules)
            done = np.flatnonzero(on_grid & proof.proven)
            self._grid.paint(size, down[done], across[done], proof.outcome.of(done))
            if len(left := np.flatnonzero(on_grid & ~proof.proven)):
                inherited = proof.counted[:, left], proof.lengths[left], proof.rows
                yield Cells(size, down[left], across[left], *inherited)

    def _classify_pixels(self, cells: Cells) -> None:
        size, grid, rules = cells.size, self._grid, self._rules
        steps = np.arange(size)[:, None]
        for group, positions, padding in self._groups(cells, size**2, BATCH):
            # Arrays are (width, size, size, cells), as NumPy is quickest along a long last axis.
            rows = cells.candidates[positions.T.copy()][:, None, None]
            down, across = cells.down[group], cells.across[group]
            xs = grid.xs.take(size * across + steps, mode="clip")
            ys = grid.ys.take(size * down + steps, mode="clip")[:, None]
            distances = distance([xs, ys], [column[rows] for column in self._columns], rules.p)
            strike_out(padding.T[:, None, None], distances, rows, rules.no_row)

            by_pixel = distances.reshape(len(rows), size**2, -1).transpose(1, 2, 0)
            outcome = classify(by_pixel, rows[:, 0, 0].T, cells.counted[:, group], rules)
            blocks = [layer.reshape(size, size, -1).transpose(2, 0, 1) for layer in outcome]
            grid.paint(size, down, across, blocks)

    def _groups(self, cells: Cells, parts: int, budget: int) -> Iterator[tuple[Ints, Ints, Bools]]:
        """`padded_groups` of cells that are each measured from so many places."""
        for group, positions, padding in padded_groups(cells.lengths, budget, parts):
            self._spend(parts * positions.size)
            # With very many classes, the tallies are larger than the distances.
            for some in batches(len(group), parts * self._rules.classes, 4 * BATCH):
                yield group[some], positions[some], padding[some]

    def _spend(self, distances: int) -> None:
        self._spent += distances
        if self._spent > self._budget:
            raise OverBudget(f"This grid takes over {self._budget:g} distances. Use fewer pixels.")
        self._progress(self._spent / self._budget)


def _as_axis(name: str, values: ArrayLike, model: KNNClassifier, feature: int) -> Floats:
    axis = checks.as_numbers(name, values)
    if axis.ndim != 1:
        raise ValueError(
            f"{name} must be a flat list of coordinates, got shape {axis.shape}. "
            "Pass np.linspace(low, high, pixels), not a meshgrid."
        )
    return model.scaling_.apply(axis, feature)
