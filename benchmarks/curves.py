"""error_curve against two peers: 500 points, k from 1 to 100, the same 10 folds.

uv run --group bench python benchmarks/curves.py
"""

import tracemalloc

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from timing import best_time, curve_by_searching, side_by_side

from knn_core import error_curve, make_population


def main():
    population = make_population("mixture", seed=3)
    X, y = population.sample(500)
    curve = error_curve(X, y, 100, ties="first")
    grid, split = {"n_neighbors": range(1, 101)}, PredefinedSplit(curve.fold_of)
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=split)
    ours, by_grid, by_hand = side_by_side(
        lambda: error_curve(X, y, 100, ties="first"),
        lambda: search.fit(X, y),
        lambda: curve_by_searching(X, y, 100, curve.fold_of),
        repeats=3,
    )
    gap = np.abs(1 - search.cv_results_["mean_test_score"] - curve.cv_error).max()
    print(f"ours {ours * 1e3:.1f} ms")
    for name, theirs in (("GridSearchCV", by_grid), ("one search a fold", by_hand)):
        print(f"{name} {theirs * 1e3:.0f} ms: {theirs / ours:.1f}×")
    print(f"largest difference in error: {gap:.0e}")

    X, y = population.sample(20_000)
    seconds, _ = best_time(lambda: error_curve(X, y, 100), repeats=1)
    tracemalloc.start()
    error_curve(X, y, 100)
    print(f"20,000 points: {seconds:.2f} s, peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
