"""Timing shared by the benchmarks."""

import time

import numpy as np
from sklearn.neighbors import NearestNeighbors


def best_time(work, repeats):
    """The shortest of several runs in seconds, and what the work returned."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def _undisturbed(work):
    time.sleep(0.15)  # the idle threads of BLAS and OpenMP spin for a while after the last work
    return best_time(work, 2)[0]


def side_by_side(*works, repeats):
    """The best time of each. They take turns, so that a busy moment slows them all."""
    turns = [[_undisturbed(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*turns, strict=True)]


def curve_by_searching(X, y, max_k, folds, p=2, jobs=None):
    """The quickest error curve that a few lines of scikit-learn give."""
    errors = []
    for fold in range(folds.max() + 1):
        held, search = folds == fold, NearestNeighbors(n_neighbors=max_k, p=p, n_jobs=jobs)
        rows = search.fit(X[~held]).kneighbors(X[held], return_distance=False)
        totals = (y[~held][rows, None] == np.arange(y.max() + 1)).cumsum(axis=1)
        errors.append((totals.argmax(axis=2) != y[held, None]).mean(axis=0))
    return np.mean(errors, axis=0)
