"""The classes that can get a vote in each of some cells.

A proof's work grows with the number of classes, yet few of them come near any one cell. So where
there are many, each cell numbers its own from 0, in their usual order.
"""

import numpy as np

from knn_core.arrays import Bools, Ints

_FEW_CLASSES = 4  # so few are not worth numbering anew


class NearbyClasses:
    def __init__(self, labels: Ints, counted: Ints) -> None:
        """From the (cells, candidates) labels, and the (classes, cells) votes already counted."""
        self._classes, self._cells = len(counted), np.arange(len(labels))
        self._names = np.arange(self._classes, dtype=labels.dtype)[:, None]
        if self._classes > _FEW_CLASSES:
            present = counted > 0
            present[labels, self._cells[:, None]] = True  # padding adds a class that gets no vote
            most = present.sum(axis=0).max()
            self._names = np.argsort(~present, axis=0, kind="stable")[:most].astype(labels.dtype)
            counted = counted[self._names, self._cells]
        # Each has a second axis for the parts of a cell.
        self.members: Bools = (labels == self._names[..., None])[:, None]
        self.counted = counted[:, None]

    def usual_numbers(self, winners: Ints) -> Ints:
        """Of the (parts, cells) winners."""
        return self._names[winners, self._cells] if self._classes > _FEW_CLASSES else winners

    def usual_tally(self, tally: Ints, cells: Ints) -> Ints:
        """With a line for every class, from a tally whose columns belong to these cells."""
        if self._classes <= _FEW_CLASSES:
            return tally
        full = np.zeros((self._classes, len(cells)), tally.dtype)
        full[self._names[:, cells], np.arange(len(cells))] = tally
        return full
