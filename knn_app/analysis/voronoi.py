"""The Voronoi cells (Li Hang, figure 3.1): each pixel belongs to its nearest training point.

They are the regions of k = 1 when every point is a class of its own. A tally of thousands of
classes is slow, so the nearest point's row is found one hexadecimal digit at a time.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knn_app.analysis.maps import affordable_regions
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Viewport
from knn_core import KNNClassifier

_BASE = 16
_DRAG_DENSITY = (1, 1, 0.5, 0.3)  # by the number of digits, as each takes a pass of its own


@dataclass(frozen=True, eq=False)
class Voronoi:
    rows: NDArray[np.uint16]  # (height, width): the nearest point to each pixel
    viewport: Viewport
    density: float  # image pixels to a CSS pixel


def voronoi(points: Points, p: float, standardize: bool, viewport: Viewport, live: bool) -> Voronoi:
    """Slow cells get fewer pixels, above all during a drag; each pixel is exact."""
    digits = len(np.base_repr(len(points) - 1, _BASE))
    density = min(viewport.sharpest, _DRAG_DENSITY[digits - 1]) if live else viewport.sharpest
    found: list[NDArray[np.uint16]] = []
    while len(found) < digits:
        worth = _BASE ** len(found)
        model = KNNClassifier(1, p=p, standardize=standardize)
        model.fit(points.X, np.arange(len(points)) // worth % _BASE)
        regions, afforded = affordable_regions(model, viewport, density, 0, 6 if live else 2)
        if afforded == density or not found:
            found.append(regions.labels.astype(np.uint16) * np.uint16(worth))
        else:  # the digits so far are on a finer grid
            found = []
        density = afforded
    return Voronoi(np.sum(found, axis=0, dtype=np.uint16), viewport, density)
