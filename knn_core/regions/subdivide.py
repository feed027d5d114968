"""Painting the regions, from large cells down to single pixels.

Cover the grid with square cells. Cut each in four, and try to prove that all pixels of a quarter
get the same class (`certify.py`). Paint the quarters for which that works and cut the others again.
The smallest cell is one pixel. If even that cannot be proven, it gets the classifier's own ranking
and vote, so the result equals `predict` everywhere.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from knn_core import checks
from knn_core.arrays import BATCH, Floats, Ints
from knn_core.classifier import KNNClassifier
from knn_core.regions.cells import Cells, covering, gathered
from knn_core.regions.certify import certify
from knn_core.regions.contest import Contest
from knn_core.regions.nearby_classes import NearbyClasses
from knn_core.regions.pixels import Grid, Regions
from knn_core.regions.rules import Outcome, Rules
from knn_core.regions.sketch import Sketch
from knn_core.search.measuring import measure
from knn_core.search.padding import padded_groups
from knn_core.search.tallies import count
from knn_core.search.top_k import nearest_rows
from knn_core.vote import elect, weigh

# A round of proofs costs about this many distances before it measures any. So small jobs put up
# with more padding, and skip a round by cutting their cells in sixteen.
_OVERHEAD = 100_000
_FEW_DISTANCES = 200  # for all pixels of a cell: it is then cut into pixels at once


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
    if len(grid.xs) and len(grid.ys):
        sketch = Sketch(grid.xs, grid.ys, model.points_, rules.k, rules.p)
        painter = _Painter(grid, sketch, model.points_, rules, budget, progress)
        for cells in gathered(covering(grid, sketch, model.points_, rules)):
            painter.settle(painter.unless_unanimous(cells))
    return grid.regions()


class _Painter:
    def __init__(
        self,
        grid: Grid,
        sketch: Sketch,
        points: Floats,
        rules: Rules,
        budget: float,
        progress: Callable[[float], object],
    ) -> None:
        self._grid, self._rules, self._budget, self._spent = grid, rules, budget, 0
        self._sketch, self._points, self._progress = sketch, points, progress

    def settle(self, cells: Cells) -> None:
        """Paint every pixel of these cells."""
        if not len(cells.lengths):
            return
        if cells.size == 1:
            self._classify(cells)
            return
        few = cells.size**2 * len(cells.candidates) <= _FEW_DISTANCES * len(cells.lengths)
        cuts = min(4, cells.size) if few or 16 * len(cells.candidates) < _OVERHEAD else 2
        for parts in gathered(self._unproven_parts(cells, cuts)):
            self.settle(parts)

    def unless_unanimous(self, cells: Cells) -> Cells:
        """Paint the first cells whose candidates are all of one class, and hand back the others."""
        self._spend(len(cells.candidates))
        labels = self._rules.labels[cells.candidates]
        firsts = cells.lengths.cumsum() - cells.lengths
        lowest = np.minimum.reduceat(labels, firsts)
        agreed = lowest == np.maximum.reduceat(labels, firsts)
        outcome = Outcome(lowest, np.zeros_like(agreed), np.full(len(agreed), self._rules.shades))
        self._grid.paint(cells.size, cells.down, cells.across, outcome, agreed)
        return cells.only(~agreed)

    def _unproven_parts(self, cells: Cells, cuts: int) -> Iterator[Cells]:
        """Cut each cell into cuts × cuts, paint the parts that are proven, and yield the others."""
        size, rules, steps = cells.size // cuts, self._rules, np.arange(cuts)[:, None]
        xs, ys, drift = self._sketch.centres(size)
        for group, rows in self._groups(cells, cuts**2):
            down, across = cuts * cells.down[group] + steps, cuts * cells.across[group] + steps
            on_grid = (down < len(ys))[:, None] & (across < len(xs))
            # A part beyond the edge of the grid repeats the last one within it.
            down, across = np.minimum(down, len(ys) - 1), np.minimum(across, len(xs) - 1)

            # NumPy is quickest along long lines, so the longer axis is stored innermost.
            laid = np.asfortranarray(rows) if len(rows) > rows.shape[1] else rows
            distances = self._sketch.distances(xs[across, None], ys[down[:, None], None], laid)
            nearby = NearbyClasses(rules.labels[laid], cells.counted.take(group, axis=1))
            contest = Contest(distances.reshape(-1, *rows.shape), nearby, drift, rules.k)
            proof = certify(contest, rules, will_be_cut=size > 1)
            outcome = proof.outcome._replace(winners=nearby.usual_numbers(proof.outcome.winners))
            self._grid.paint(size, down[:, None], across, outcome, proof.proven)

            if len(left := np.flatnonzero(on_grid.ravel() & ~proof.proven.ravel())):
                part, cell = np.divmod(left, len(group))
                kept = np.flatnonzero(proof.undecided[part, cell])
                counted = proof.counted.reshape(len(proof.counted), -1).take(left, axis=1)
                yield Cells(
                    size,
                    down[part // cuts, cell],
                    across[part % cuts, cell],
                    nearby.usual_tally(counted, cell),
                    np.diff(kept.searchsorted(np.arange(len(left) + 1) * rows.shape[1])),
                    rows.take(cell, axis=0).ravel()[kept],
                )

    def _classify(self, pixels: Cells) -> None:
        """By the classifier's own ranking and vote, added to the votes already counted."""
        grid, rules = self._grid, self._rules
        for group, rows in self._groups(pixels, 1):
            down, across = pixels.down[group], pixels.across[group]
            places = np.column_stack([grid.xs[across], grid.ys[down]])
            counted = pixels.counted[:, group]
            seats = rules.k - counted.sum(axis=0)
            most = int(seats.max())
            rows = nearest_rows(measure(self._points, places, rows, rules.p), rows, most)
            weights = (np.arange(most) < seats[:, None]).astype(np.float64)
            if rules.weights == "distance":
                weights = weigh(measure(self._points, places, rows, rules.p), rules.weights)
            labels = np.maximum(rules.labels[rows], 0, dtype=np.intp)  # padding has no seat
            ballot = elect(counted + count(labels, weights, rules.classes), labels, rules.ties)
            shade = rules.shade(ballot.shares.max(axis=0))
            grid.paint(1, down, across, Outcome(ballot.winners, ballot.tied, shade))

    def _groups(self, cells: Cells, parts: int) -> Iterator[tuple[Ints, Ints]]:
        """Some cells at a time, each to be measured from so many places, and their candidates."""
        budget = min(4 * BATCH, parts * BATCH, 64 * BATCH // self._rules.classes)
        for group, positions, padding in padded_groups(cells.lengths, budget, parts, _OVERHEAD):
            self._spend(parts * int(cells.lengths[group].sum()))
            yield group, np.where(padding, self._rules.no_row, cells.candidates[positions])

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
