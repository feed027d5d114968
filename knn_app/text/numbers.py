"""Numbers as a sentence or a label holds them."""

import math
from collections.abc import Iterable

import numpy as np

from knn_app.settings import spell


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


def short(value: float) -> str:
    """A coordinate: two decimals, or two digits of a small one, and no trailing zeros."""
    if value and not 1e-4 <= abs(value) < 1e16:
        return f"{value:.3g}".replace("-", "−")
    decimals = 2 if abs(value) >= 0.1 or not value else 1 - math.floor(math.log10(abs(value)))
    return np.format_float_positional(value + 0.0, decimals, trim="-").replace("-", "−")


def coordinates(spot: Iterable[float]) -> str:
    return f"({', '.join(map(short, spot))})"


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two lengths that are being compared, with enough decimals to show that they differ."""
    for decimals in range(2, 17):
        texts = rounded(a, decimals), rounded(b, decimals)
        if texts[0] != texts[1] or a == b:
            break
    return texts
