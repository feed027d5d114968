"""Which points can be neighbours somewhere in a cell, and how many votes each class can get.

Let every pixel lie within r of the cell's centre, and let d₁ ≤ d₂ ≤ … be the distances from the
centre to the training points. By the triangle inequality, moving to a pixel changes each distance
by at most r, so the gap between two distances changes by at most 2r. Therefore a point at distance

    d < dₖ₊₁ − 2r   is among the k nearest of every pixel,
    d > dₖ + 2r     is among the k nearest of none,

and only the points in between are in doubt. Here r is called the drift, and includes rounding.

The parts that a larger cell is cut into share its candidates. So distances have the shape
(parts, cells, candidates), and tallies (classes, parts, cells).
"""

import numpy as np

from knn_core.arrays import Bools, Ints
from knn_core.regions.nearby_classes import NearbyClasses
from knn_core.regions.sketch import Rough
from knn_core.search.top_k import kth_and_next, least_of


class Contest:
    def __init__(self, distances: Rough, nearby: NearbyClasses, drift: float, k: int) -> None:
        """`nearby.counted` has the votes of points that are sure, and so no longer candidates."""
        self.distances, self.drift = distances, drift
        self.members, self.counted = nearby.members, nearby.counted

        seats = k - _total(self.counted)
        if k > 1:
            self.last_in, self.first_out = kth_and_next(distances, seats)
        else:  # too small a dₖ₊₁ is safe, and a lone voter's is not worth finding
            self.last_in = self.first_out = least_of(distances)
        self.certain: Bools = distances < (self.first_out - 2 * drift)[..., None]
        self.possible: Bools = distances <= (self.last_in + 2 * drift)[..., None]

        # The seats that the certain points leave go to doubtful ones, as few or as many as may be.
        self.certain_votes, possible_votes = self._count_both()
        doubtful = possible_votes - self.certain_votes
        free = seats - _total(self.certain_votes)
        self.fewest_seats = doubtful - np.minimum(_total(doubtful) - free, doubtful)
        self.most_seats = np.minimum(free, doubtful)

    def count(self, votes: Bools) -> Ints:
        """A tally of (classes, parts, cells, candidates) votes. Short integers add up fastest."""
        kind = self.counted.dtype
        total = votes.view(np.int8).sum(axis=-1, dtype=np.int8 if votes.shape[-1] < 128 else kind)
        return np.asarray(total, kind)

    def _count_both(self) -> tuple[Ints, Ints]:
        """Tallies of the certain and the possible. The two halves of one integer count both."""
        base = 1 << self.distances.shape[-1].bit_length()
        if base > 256:  # such an integer would be too long to pay
            return self.count(self.members & self.certain), self.count(self.members & self.possible)
        kind = np.min_scalar_type(base**2 - 1)
        both = self.certain.view(np.uint8) * kind.type(base)
        both += self.possible.view(np.uint8)
        tally = (self.members.astype(kind) * both).sum(axis=-1, dtype=kind)
        certain, possible = tally >> (base.bit_length() - 1), tally & (base - 1)
        return certain.astype(self.counted.dtype), possible.astype(self.counted.dtype)

    def weigh(self, distances: Rough) -> Rough:
        """A tally of 1/distance for each certain point. A weight of 10²⁰ stands for infinity."""
        weights = self.certain / np.maximum(distances, 1e-20)
        return np.asarray(np.einsum("...w,...w->...", self.members.astype(np.float32), weights))


def _total(tally: Ints) -> Ints:
    return np.asarray(tally.sum(axis=0, dtype=tally.dtype))
