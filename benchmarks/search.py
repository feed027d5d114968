"""The scan, the kd-tree, and what algorithm="auto" makes of them, beside scikit-learn.

    uv run --group bench python benchmarks/search.py [FEATURES]

Each time is one fit and one predict on Gaussian points.
"""

import itertools
import statistics
import sys

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from timing import best_time

from knn_core import KNNClassifier


def milliseconds(model, X, y, Q):
    return best_time(lambda: model.fit(X, y).predict(Q), repeats=3)[0] * 1e3


def main():
    rng = np.random.default_rng(1)
    regrets, ratios = [], []
    print("features points queries   k    scan  kdtree    auto sklearn (ms)")
    for features, n, queries, k in itertools.product(
        [int(sys.argv[1]) if sys.argv[1:] else 2],
        [20, 300, 3000, 20_000],
        [1, 150, 3000, 20_000],
        [1, 9, 50],
    ):
        X, Q = rng.normal(size=(n, features)), rng.normal(size=(queries, features))
        data = X, rng.integers(0, 3, n), Q
        # On the largest jobs, the algorithm that is plainly slower would take minutes.
        skipped = n * queries >= 1e8 and ("kdtree" if features > 5 else "scan")
        scan, tree, auto = (
            milliseconds(KNNClassifier(k, algorithm=name), *data) if name != skipped else np.inf
            for name in ("scan", "kdtree", "auto")
        )
        peer = milliseconds(KNeighborsClassifier(min(k, n)), *data)
        regrets.append(auto / min(scan, tree))
        ratios.append(peer / auto)
        times = " ".join(f"{time:7.1f}" for time in (scan, tree, auto, peer))
        print(f"{features:8} {n:6} {queries:7} {k:3} {times}")
    mean = statistics.geometric_mean
    print(f"auto's time over the faster algorithm's: {mean(regrets):.2f}, worst {max(regrets):.2f}")
    print(f"speed against scikit-learn: {mean(ratios):.2f}×, lowest {min(ratios):.2f}×")


if __name__ == "__main__":
    main()
