"""Decision regions for a viewport, as sharp as time allows."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_app.scene.viewport import Viewport
from knn_core import KNNClassifier, OverBudget, Regions, decision_regions
from knn_core.arrays import Ints

SHADES = 10
_DRAG_SECONDS = 0.04  # what the regions may take while something is being dragged
_BUDGET = 60e6  # distances for one attempt at the regions: about a second


@dataclass(frozen=True, eq=False)
class RegionMap:
    """The regions of one viewport."""

    regions: Regions
    classes: Ints  # the class number of each of `regions.labels`
    shades: int
    viewport: Viewport
    density: float  # image pixels to a CSS pixel
    coarse: bool  # less sharp than the screen even at rest, to bound the work

    @cached_property
    def tied_share(self) -> float:
        return int(np.count_nonzero(self.regions.tied)) / self.regions.tied.size


class Mapper:
    """Makes the maps of one figure, and learns from each how long the next will take."""

    def __init__(self) -> None:
        self._map: RegionMap | None = None
        self._mapped: object = None
        self._is_draft = False
        self._seconds_when_sharp = 0.0

    def map(self, model: KNNClassifier, viewport: Viewport, shades: int, live: bool) -> RegionMap:
        """Sharp regions. Slow ones get fewer pixels, above all during a drag; each is exact."""
        question = (model, viewport, shades)
        if self._map and question == self._mapped and (live or not self._is_draft):
            return self._map
        # The work grows a little faster than the length of the boundaries in pixels.
        slowness = self._seconds_when_sharp / _DRAG_SECONDS if live else 0
        wanted = viewport.sharpest * max(0.2, max(1, slowness) ** (-1 / 1.3))

        start = time.perf_counter()
        regions, density = affordable_regions(model, viewport, wanted, shades, 6 if live else 1)
        seconds = time.perf_counter() - start

        self._seconds_when_sharp = seconds * (viewport.sharpest / density) ** 1.3
        self._mapped, self._is_draft = question, live and density < viewport.sharpest
        coarse = density < wanted and not live
        self._map = RegionMap(regions, model.classes_, shades, viewport, density, coarse)
        return self._map


def affordable_regions(
    model: KNNClassifier, viewport: Viewport, density: float, shades: int, haste: float
) -> tuple[Regions, float]:
    """Regions within 1/`haste` of the budget, and the density at which that was possible."""
    while True:
        try:
            grid = viewport.pixel_centres(density)
            return decision_regions(model, *grid, shades, _BUDGET / haste), density
        except OverBudget:
            density /= 3
