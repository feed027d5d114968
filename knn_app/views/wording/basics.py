"""Numbers and class names as a sentence holds them."""

import math

from knn_app.scene import Scene
from knn_app.settings import spell
from knn_app.text import Catalogue


def class_titles(scene: Scene, say: Catalogue) -> list[str]:
    """Each class as a sentence names it: "Gentoo", but "Class B"."""
    names = scene.dataset.class_names
    return [name if len(name) > 2 else say("words.class", name=name) for name in names]


def exactly(value: float | str) -> str:
    return "∞" if value == math.inf else spell(value)


def rounded(value: float, decimals: int = 3) -> str:
    """A fixed number of decimals, unless that would hide a small number or pad a huge one."""
    plain = value == 0 or 10.0 ** (1 - decimals) <= abs(value) < 1e5
    return (f"{value:.{decimals}f}" if plain else f"{value:.{decimals - 1}g}").replace("-", "−")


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
