"""The grid of pixels, and what has been painted on it."""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Bools, Floats, Ints
from knn_core.regions.rules import Outcome, Rules


@dataclass(frozen=True)
class Regions:
    """Arrays of shape (len(ys), len(xs)), of the smallest integers that fit."""

    labels: Ints  # the winner, as an index into the model's `classes_`
    tied: Bools  # True where the tie rule chose it
    shade: Ints  # the winner's share of the vote, in whole steps of 1/shades, rounded down


class Grid:
    """Keeps a small picture for each size of cell, and lays them over each other at the end.

    One number holds a cell's whole outcome: its shade, below that its winner, and then its tie.
    """

    def __init__(self, xs: Floats, ys: Floats, rules: Rules) -> None:
        self.xs, self.ys, self._rules = xs, ys, rules
        # A cell's side is a power of two, and this one covers the whole grid.
        self.size = 1 << max(1, (max(len(xs), len(ys)) - 1).bit_length())
        self._per_shade = 2 << (rules.classes - 1).bit_length()
        self._kind = np.min_scalar_type(self._per_shade * (rules.shades + 1))
        self._pictures: dict[int, Ints] = {}

    def shape_in(self, size: int) -> tuple[int, int]:
        """How many cells of this size there are, down and across."""
        return -(-len(self.ys) // size), -(-len(self.xs) // size)

    def paint(
        self, size: int, down: Ints, across: Ints, outcome: Outcome, where: Bools | bool = True
    ) -> None:
        """`down` and `across` broadcast to as many cells as the outcome has."""
        if size not in self._pictures:
            self._pictures[size] = np.zeros(self.shape_in(size), self._kind)
        picture, (winners, tied, shade) = self._pictures[size], outcome
        colours = 2 * winners.astype(self._kind, copy=False) + tied.view(np.uint8)
        if self._rules.shades:
            colours += self._per_shade * shade.astype(self._kind)
        picture.ravel()[(down * picture.shape[1] + across).ravel()] = (colours * where).ravel()

    def regions(self) -> Regions:
        size, picture = self.size, np.zeros(self.shape_in(self.size), self._kind)
        for finer in sorted({1, *self._pictures}, reverse=True):
            (height, width), times = self.shape_in(finer), size // finer
            size, picture = finer, picture.repeat(times, 1)[:, :width].repeat(times, 0)[:height]
            picture |= self._pictures.get(finer, 0)
        rules = self._rules
        labels = ((picture & (self._per_shade - 1)) // 2).astype(rules.labels.dtype)
        shade: Ints = np.broadcast_to(np.int8(0), picture.shape)
        if rules.shades:
            shade = (picture // self._per_shade).astype(np.min_scalar_type(-rules.shades - 1))
        return Regions(labels, (picture & 1).astype(bool), shade)
