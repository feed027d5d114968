"""A table's rows in little memory: a string for each cell would take several times as much."""

from collections.abc import Sequence
from itertools import chain
from typing import overload

import numpy as np

from knn_app.files.cells import Numeral
from knn_app.files.rows import Row, gradually


class PackedRows(Sequence[Row]):
    """Rows of one width, as one text and the place in it where each cell starts."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self.lines, self._width = [row.line for row in rows], width
        self._numerals: dict[int, Numeral] = {}  # these know more than their text
        texts, lengths = [], [np.zeros(1, np.int32)]
        for some in gradually(rows):
            cells = list(chain.from_iterable(row.cells for row in some))
            if Numeral in map(type, cells):
                numbered = enumerate(cells, sum(map(len, lengths)) - 1)
                self._numerals |= {at: cell for at, cell in numbered if isinstance(cell, Numeral)}
            texts.append("".join(cells))
            lengths.append(np.fromiter(map(len, cells), np.int32, len(cells)))
        self._text, self._starts = "".join(texts), np.concatenate(lengths).cumsum(dtype=np.int32)

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, which: int) -> Row: ...
    @overload
    def __getitem__(self, which: slice) -> list[Row]: ...
    def __getitem__(self, which: int | slice) -> Row | list[Row]:
        if isinstance(which, slice):
            return [self[row] for row in range(len(self))[which]]
        first = range(len(self))[which] * self._width
        return Row(self.lines[which], self._cells(range(first, first + self._width)))

    def column(self, column: int, rows: slice = slice(None)) -> list[str]:
        return self._cells(range(column, len(self) * self._width, self._width)[rows])

    def _cells(self, places: range) -> list[str]:
        at, text = slice(places.start, places.stop, places.step), self._text
        ends = zip(self._starts[:-1][at].tolist(), self._starts[1:][at].tolist(), strict=True)
        cells = [text[start:stop] for start, stop in ends]
        if not self._numerals:
            return cells
        return list(map(self._numerals.get, places, cells, strict=True))
