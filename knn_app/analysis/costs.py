"""The tree against the scan. These do not depend on the scene, so all visitors share them."""

from dataclasses import dataclass
from functools import lru_cache

from knn_core.experiments import Trial, in_a_cube, on_a_ring
from knn_core.selection import Progress

SIZES = (10, 30, 100, 300, 1000, 3000, 10_000)
DIMENSIONS = (1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30)
CUBE_POINTS = 1000
QUERIES = 20

cube_trial = lru_cache(maxsize=512)(in_a_cube)
_ring_trial = lru_cache(maxsize=256)(on_a_ring)


@dataclass(frozen=True, eq=False)
class Costs:
    scattered: list[Trial]  # for each of SIZES
    ring: list[Trial]
    by_dimension: list[Trial]  # for each of DIMENSIONS


def measure_costs(k: int, p: float, progress: Progress) -> Costs:
    costs = Costs([], [], [])
    for n in SIZES:
        costs.scattered.append(cube_trial(n, 2, QUERIES, k, p))
        costs.ring.append(_ring_trial(n, k, p))
    for features in DIMENSIONS:
        costs.by_dimension.append(cube_trial(CUBE_POINTS, features, QUERIES, k, p))
        progress(len(costs.by_dimension) / len(DIMENSIONS))
    return costs
