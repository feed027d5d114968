"""A faster scan for the Euclidean distance with many features.

|q − x|² = |q|² − 2 q·x + |x|². The first term is the same for all of a query's points, and one
matrix product gives the other two for all pairs. That rounds too much to rank by, but it rules most
points out. Only the rest are measured.
"""

import numpy as np

from knn_core.arrays import BATCH, Floats, Ints, batches
from knn_core.distance import distance
from knn_core.search.padding import padded_groups, strike_out
from knn_core.search.top_k import nearest, smallest


def can_sieve(points: Floats, query_count: int, k: int, p: float) -> bool:
    """Whether it applies, and rules out enough to pay."""
    return p == 2 and points.shape[1] > 2 and query_count >= 4 and len(points) >= 8 * k + 50


def sieve(points: Floats, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """What `scan` gives for p = 2."""
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
    columns, estimate = np.ascontiguousarray(points.T), _Estimate(points)
    for batch in batches(len(queries), len(points), 16 * BATCH):
        asked = queries[batch]
        owners, listed = np.divmod(estimate.may_be_nearest(asked, k), len(points))
        for group, positions, padding in padded_groups(np.bincount(owners), BATCH, len(columns)):
            offered = listed.take(positions)
            measured = distance(asked[group].T[:, :, None], columns.take(offered, axis=1), 2.0)
            strike_out(padding, measured, offered, len(points))
            distances[batch][group], rows[batch][group] = nearest(measured, offered, k)
    return distances, rows


class _Estimate:
    @np.errstate(all="ignore")
    def __init__(self, points: Floats) -> None:
        self._centre = points.mean(axis=0)  # a shared offset would only add to the rounding
        centred = points - self._centre
        squares = np.einsum("ij,ij->i", centred, centred)
        self._terms, self._largest = np.vstack([-2 * centred.T, squares]), squares.max()

    @np.errstate(all="ignore")
    def may_be_nearest(self, queries: Floats, k: int) -> Ints:
        """Flat positions in the (queries, points) table."""
        centred, (terms, n) = queries - self._centre, self._terms.shape
        table = np.column_stack([centred, np.ones(len(queries))]) @ self._terms
        size = self._largest + np.einsum("ij,ij->i", centred, centred)
        # Each term adds an error of a few times 10⁻¹⁶ of that size, to each side of a comparison.
        rounding = np.where(size < 1e300, 1e-14 * terms * size + 1e-300, np.inf)

        # The k-th smallest of some groups' minima is at least the k-th smallest of all.
        groups = min(n, 8 * k + 200)
        minima = table[:, : n - n % groups].reshape(len(table), -1, groups).min(axis=1)
        limit = smallest(minima, k)[:, -1] + rounding
        return np.flatnonzero(~(table > limit[:, None]))  # what overflowed is not ruled out
