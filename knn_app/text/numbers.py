"""Numbers as a sentence or a label holds them."""

import math
from collections.abc import Iterable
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

    @classmethod
    def of(cls, X: Floats) -> "Precision":
        spans = np.ptp(X, axis=0).tolist() if len(X) else [0, 0]
        return cls(tuple(max(0, 2 - math.floor(math.log10(span or 1))) for span in spans))

    def value(self, value: float, axis: int) -> str:
        text = np.format_float_positional(round(float(value), self.decimals[axis]) + 0.0, trim="-")
        return (text if len(text) < 20 else f"{value:.4g}").replace("-", "−")

    def point(self, spot: Iterable[float]) -> str:
        return f"({', '.join(self.value(value, axis) for axis, value in enumerate(spot))})"


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two lengths that are being compared, with enough decimals to show that they differ."""
    for decimals in range(2, 17):
        texts = rounded(a, decimals), rounded(b, decimals)
        if texts[0] != texts[1] or a == b:
            break
    return texts
