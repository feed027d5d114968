"""Decision regions for a viewport, as sharp as time allows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_app import scheduling
from knn_app.memo import memo
from knn_app.scene.viewport import Viewport
from knn_core import KNNClassifier, OverBudget, Regions, decision_regions
from knn_core.arrays import Ints

SHADES = 10
_DRAG_SECONDS = 0.04  # what the regions may take while something is being dragged
_GROWTH = 1.3  # the work grows a little faster than the length of the boundaries in pixels
_CROWD = 4  # with so many frames waiting, a drag's regions get half of that, and so on
_HOPELESS = 8  # times the density at which every pixel could be classified alone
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
    seconds: float = 0  # that they took

    @cached_property
    def tied_share(self) -> float:
        return int(np.count_nonzero(self.regions.tied)) / self.regions.tied.size


class Mapper:
    """Makes the maps of one figure, and learns from each how long the next will take."""

    def __init__(self) -> None:
        self._seconds_when_sharp = 0.0

    def map(self, model: KNNClassifier, viewport: Viewport, shades: int, live: bool) -> RegionMap:
        """Sharp regions. Slow ones get fewer pixels, above all during a drag; each is exact."""
        question, sharpest = (model, viewport, shades), viewport.sharpest
        if live and not memo.knows(_mapped, *question, sharpest, False):
            found = memo(_mapped, *question, sharpest * self._draft_scale(sharpest), True)
        else:
            found = memo(_mapped, *question, sharpest, False)
        self._seconds_when_sharp = found.seconds * (sharpest / found.density) ** _GROWTH
        return found

    def _draft_scale(self, sharpest: float) -> float:
        """One of a few steps, so that those who drag alike ask for the same maps."""
        allowed = _DRAG_SECONDS / (1 + scheduling.current.get().others_waiting() / _CROWD)
        steps = 2 * math.log2(max(1, self._seconds_when_sharp / allowed)) / _GROWTH
        most = 6 if sharpest >= 2 else 5  # a fine screen has more pixels to spare
        return float(2 ** (-min(round(steps), most) / 2))


def _mapped(
    model: KNNClassifier, viewport: Viewport, shades: int, wanted: float, hurried: bool
) -> RegionMap:
    clock = scheduling.current.get().clock
    start = clock()
    regions, density = affordable_regions(model, viewport, wanted, shades, 6 if hurried else 1)
    coarse = density < wanted and not hurried
    return RegionMap(regions, model.classes_, shades, viewport, density, coarse, clock() - start)


def affordable_regions(
    model: KNNClassifier, viewport: Viewport, density: float, shades: int, haste: float
) -> tuple[Regions, float]:
    """Regions within 1/`haste` of the budget, and the density at which that was possible."""
    sure = math.inf
    if model.weights == "distance":  # each pixel may then need all its voters, and k may be huge
        sure = math.sqrt(_BUDGET / haste / (3 * model.voters() * viewport.screen.plot_size.prod()))
        density = density if density < _HOPELESS * sure else sure
    while True:
        try:
            grid = viewport.pixel_centres(density)
            return decision_regions(
                model, *grid, shades, _BUDGET / haste, scheduling.give_way
            ), density
        except OverBudget:
            density = min(density / 3, sure)
