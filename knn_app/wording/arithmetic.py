"""The distance from the query to a point, worked out as a student would write it."""

import math

import numpy as np

from knn_app.analysis.models import scaling_of
from knn_app.scene.scene import Scene
from knn_app.text.numbers import exactly, rounded
from knn_core import minkowski
from knn_core.arrays import Floats


def arithmetic(scene: Scene, row: int) -> list[str]:
    """Each line has enough digits to give the last one, which is the neighbour table's figure."""
    p, ends = scene.settings.p, np.array([scene.points.X[row], scene.queries[scene.active]])
    scaling = scaling_of(scene.points, scene.settings.standardize)
    scaled = scaling.apply(ends)
    distance = float(minkowski(scaled[0], scaled[1], p))
    result = rounded(distance)
    for digits in range(3, 18):
        (point, query), spread = _short(ends, digits), _short(scaling.spread, digits)
        gaps = _short(np.abs(point - query) / spread, digits)
        if rounded(_length((point - query) / spread, p)) == rounded(_length(gaps, p)) == result:
            break
    differences = [
        f"|{_written(a)} − {_written(b, bracket=True)}|"
        + (f" / {_written(s)}" if scene.settings.standardize else "")
        for a, b, s in zip(point, query, spread, strict=True)
    ]
    terms = [f"({each})" if "/" in each and 1 < p < math.inf else each for each in differences]
    whole = distance == float(result.replace("−", "-"))
    return [
        f"d = {_formula(terms, p)}",
        f"= {_formula(list(map(_written, gaps)), p)} {'=' if whole else '≈'} {result}",
    ]


def _formula(terms: list[str], p: float) -> str:
    if p == 1:
        return " + ".join(terms)
    if p == math.inf:
        return f"max({', '.join(terms)})"
    if p == 2:
        return f"√({' + '.join(f'{term}²' for term in terms)})"
    return f"({' + '.join(f'{term}^{exactly(p)}' for term in terms)})^(1/{exactly(p)})"


def _length(gaps: Floats, p: float) -> float:
    return float(minkowski(gaps, (0, 0), p))


def _short(values: Floats, digits: int) -> Floats:
    """To this many digits, but never coarser than whole numbers."""
    shortened = [float(f"{v:.{max(digits, len(f'{abs(v):.0f}'))}g}") for v in values.flat]
    return np.reshape(shortened, values.shape)


def _written(value: float, bracket: bool = False) -> str:
    text = np.format_float_positional(value + 0.0, trim="-").replace("-", "−")
    return f"({text})" if bracket and value < 0 else text
