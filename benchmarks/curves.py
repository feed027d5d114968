"""error_curve against GridSearchCV: 500 points, k from 1 to 100, the same 10 folds.

uv run --group bench python benchmarks/curves.py
"""

import tracemalloc

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from timing import best_time

from knn_core import error_curve, make_population


def main():
    population = make_population("mixture", seed=3)
    X, y = population.sample(500)
    ours, curve = best_time(lambda: error_curve(X, y, 100, ties="first"), repeats=5)
    grid, split = {"n_neighbors": range(1, 101)}, PredefinedSplit(curve.fold_of)
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=split)
    theirs, _ = best_time(lambda: search.fit(X, y), repeats=2)
    gap = np.abs(1 - search.cv_results_["mean_test_score"] - curve.cv_error).max()
    print(f"ours {ours * 1e3:.1f} ms, GridSearchCV {theirs * 1e3:.0f} ms: {theirs / ours:.0f}×")
    print(f"largest difference in error: {gap:.0e}")

    X, y = population.sample(20_000)
    seconds, _ = best_time(lambda: error_curve(X, y, 100), repeats=1)
    tracemalloc.start()
    error_curve(X, y, 100)
    print(f"20,000 points: {seconds:.2f} s, peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
