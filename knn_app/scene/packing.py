"""Points in few bytes and without loss, so that a drawing fits in a QR code.

A drawn coordinate has few decimals and lies in a small range. So each column of a block of points
is scaled to whole numbers, which become the digits of one large number whose base is that range.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Bools, Floats

BLOCK = 128  # points; one with many decimals then costs only its own block
_MOST_DECIMALS = 9
_LARGEST = 1e6  # so that a scaled value is a whole number that a float holds exactly


class Digits(NamedTuple):
    """How one column of a block is written: each value is (low + digit) / 10 ** decimals."""

    decimals: int
    low: int
    base: int

    def length(self, count: int) -> int:
        """In bytes."""
        return (int(self.base**count - 1).bit_length() + 7) // 8


def packable(table: Floats) -> Bools:
    """Which rows have few enough digits."""
    scale = 10**_MOST_DECIMALS
    short = (np.abs(table) < _LARGEST) & (np.round(table * scale) / scale == table)
    return np.asarray(short.all(axis=1))


def pack(table: Floats) -> tuple[list[Digits], bytes]:
    """`table` has the columns x, y and class, and every row is `packable`."""
    keys, packed = [], b""
    for column in _columns(table):
        decimals, wholes = _as_wholes(column)
        key, number = Digits(decimals, min(wholes), max(wholes) - min(wholes) + 1), 0
        for whole in reversed(wholes):
            number = number * key.base + whole - key.low
        keys.append(key)
        packed += number.to_bytes(key.length(len(wholes)))
    return keys, packed


def unpack(count: int, keys: list[Digits], packed: bytes) -> Floats:
    """Raises ValueError unless the bytes hold exactly this many points."""
    table, start = np.empty((count, 3)), 0
    for column, key in zip(_columns(table), keys, strict=True):
        if not (0 <= key.decimals <= _MOST_DECIMALS and 1 <= key.base <= 2**53):
            raise ValueError(key)
        stop = start + key.length(len(column))
        number, wholes = int.from_bytes(packed[start:stop]), np.empty(len(column), np.int64)
        for row in range(len(column)):
            number, digit = divmod(number, key.base)
            wholes[row] = key.low + digit
        column[:] = wholes / 10**key.decimals
        start = stop
    if start != len(packed):
        raise ValueError(len(packed))
    return table


def _columns(table: Floats) -> Iterator[Floats]:
    for start in range(0, len(table), BLOCK):
        yield from table[start : start + BLOCK].T


def _as_wholes(column: Floats) -> tuple[int, list[int]]:
    """With the fewest decimals that give every value back exactly."""
    for decimals in range(_MOST_DECIMALS + 1):
        wholes = np.round(column * 10**decimals)
        if (wholes / 10**decimals == column).all():
            break
    return decimals, wholes.astype(np.int64).tolist()
