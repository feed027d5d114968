"""Numbers as a sentence or a label holds them."""

import math
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from knn_app.settings import spell
from knn_core.arrays import Floats


def exactly(value: float | str) -> str:
    return "∞" if value == math.inf else spell(value)


def rounded(value: float, decimals: int = 3) -> str:
    """A fixed number of decimals, unless that would hide a small number or pad a huge one."""
    if value and not 10.0 ** (1 - decimals) <= abs(value) < 1e10:
        return f"{value:.{max(2, decimals - 1)}g}".replace("-", "−")
    thousands = max(0, len(f"{abs(value):.0f}") - 3)
    return f"{value:.{max(0, decimals - thousands)}f}".replace("-", "−")


def percent(share: float) -> str:
    """Whole percents, with a decimal where rounding would make it look like none or all."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def rate(share: float | None) -> str:
    """An error rate, always with one decimal, so that a column of them lines up."""
    if share is None:
        return "–"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


class Precision(NamedTuple):
    """How many decimals tell some points apart, along x and along y."""

    decimals: tuple[int, ...]
    extra: tuple[int, ...] = (0, 0)  # digits that a comparison needs beyond those

    @classmethod
    def of(cls, X: Floats) -> Precision:
        spans = np.ptp(X, axis=0).tolist() if len(X) else [0, 0]
        return cls(tuple(max(0, 2 - math.floor(math.log10(span or 1))) for span in spans))

    def telling_apart(self, values: Sequence[float], axis: int) -> Precision:
        """With enough digits along one axis to show every difference between these values."""
        for digits in count():
            finer = self._replace(extra=(0, digits) if axis else (digits, 0))
            if _compare_alike(values, [finer.value(value, axis) for value in values]):
                break
        return finer

    def value(self, value: float, axis: int) -> str:
        extra = self.extra[axis]
        short = round(float(value), self.decimals[axis] + extra) + 0.0
        text = np.format_float_positional(short, trim="-")
        return (text if len(text) < 20 else f"{value:.{min(17, 4 + extra)}g}").replace("-", "−")

    def point(self, spot: Iterable[float]) -> str:
        return f"({', '.join(self.value(value, axis) for axis, value in enumerate(spot))})"


def told_apart(*lengths: float, least: int = 2) -> list[str]:
    """Lengths that are being compared, with enough decimals to show every difference."""
    for decimals in count(least):
        texts = [rounded(length, decimals) for length in lengths]
        if _compare_alike(lengths, texts):
            break
    return texts


def _compare_alike(values: Sequence[float], texts: list[str]) -> bool:
    """Whether a reader of the texts would find each pair less, equal or more, as it really is."""
    real, read = np.array(values), np.array([float(text.replace("−", "-")) for text in texts])
    return np.array_equal(real[:, None] < real, read[:, None] < read)
