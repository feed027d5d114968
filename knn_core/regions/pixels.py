"""The grid of pixels: where its cells lie, and what has been painted on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Bools, Floats, Ints
from knn_core.distance import distance
from knn_core.regions.certify import Rules


@dataclass(frozen=True)
class Regions:
    """Arrays of shape (len(ys), len(xs)), of the smallest integers that fit."""

    labels: Ints  # the winner, as an index into the model's `classes_`
    tied: Bools  # True where the tie rule chose it
    shade: Ints  # the winner's share of the vote, in whole steps of 1/shades, rounded down


class Grid:
    def __init__(self, xs: Floats, ys: Floats, rules: Rules) -> None:
        self.xs, self.ys, self._rules = xs, ys, rules
        # A cell's side is a power of two, and this one covers the whole grid.
        self.size = 1 << max(1, (max(len(xs), len(ys)) - 1).bit_length())
        # Padded, so that cells of every size tile the picture.
        shape = [1 << max(1, (len(axis) - 1).bit_length()) for axis in (ys, xs)]
        self._layers: list[NDArray[Any]] = [
            np.zeros(shape, dtype=np.min_scalar_type(-rules.classes)),
            np.zeros(shape, dtype=bool),
            np.zeros(shape, dtype=np.min_scalar_type(-rules.shades - 1)),
        ]

    def shape_in(self, size: int) -> tuple[int, int]:
        """How many cells of this size there are, down and across."""
        return -(-len(self.ys) // size), -(-len(self.xs) // size)

    def centres(self, size: int) -> tuple[Floats, Floats, float]:
        """The centres of cells along x and y, and the farthest that a pixel is from its centre."""
        centres, reaches = [], []
        for axis in (self.xs, self.ys):
            firsts = np.arange(0, len(axis), size)
            low, high = np.minimum.reduceat(axis, firsts), np.maximum.reduceat(axis, firsts)
            centre = np.where(low == high, low, low / 2 + high / 2)
            centres.append(centre)
            reaches.append(np.maximum(centre - low, high - centre).max(keepdims=True))
        return centres[0], centres[1], float(distance(reaches, np.zeros((2, 1)), self._rules.p)[0])

    def paint(self, size: int, down: Ints, across: Ints, outcome: Sequence[NDArray[Any]]) -> None:
        """Each array of an `Outcome`, as (cells, 1, 1) for plain cells, or (cells, size, size)."""
        for layer, values in zip(self._layers, outcome, strict=True):
            if values.any():
                height, width = (min(size, side) for side in layer.shape)
                blocks = layer.reshape(-1, height, layer.shape[1] // width, width)
                blocks[down, :, across, :] = values[:, :height, :width].astype(layer.dtype)

    def regions(self) -> Regions:
        labels, tied, shade = (layer[: len(self.ys), : len(self.xs)] for layer in self._layers)
        shade = shade.copy() if self._rules.shades else np.broadcast_to(np.int8(0), shade.shape)
        return Regions(labels.copy(), tied.copy(), shade)
