"""plot_regions against mlxtend's plot_decision_regions, each on a grid of 640 × 480.

    uv run --group bench python benchmarks/plots.py

Both get a fitted model. A time is the CPU time of the best of three calls, which return a figure
but do not show it; ours includes turning it into JSON. mlxtend classifies one point for each pixel
of its figure, with scikit-learn's KNeighborsClassifier, and Matplotlib's default is 640 × 480.
"""

import statistics
import time
import warnings
from functools import partial

import matplotlib.pyplot as plt
from mlxtend.plotting import plot_decision_regions
from sklearn.neighbors import KNeighborsClassifier

from knn_app.plots import plot_regions
from knn_core import KNNClassifier, make_population

PIXELS = 640, 480
CASES = [  # shape, points, classes, k, p
    ("moons", 200, 2, 1, 2),
    ("moons", 200, 2, 15, 2),
    ("blobs", 300, 4, 5, 1),
    ("spirals", 500, 3, 1, 2),
    ("noise", 200, 3, 9, 2),
    ("mixture", 2000, 4, 15, 2),
]


def cpu_time(work):
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def ours(model):
    plot_regions(model, pixels=PIXELS).to_json()


def mlxtend(model, X, y):
    plt.figure(figsize=[side / 100 for side in PIXELS], dpi=100)
    plot_decision_regions(X, y, model)
    plt.close()


def main():
    plt.switch_backend("agg")
    warnings.filterwarnings("ignore", "You passed an edgecolor")  # of mlxtend's own markers
    print(f"{'case':34}{'ours':>9}{'mlxtend':>11}{'ratio':>8}")
    ratios = []
    for shape, n, classes, k, p in CASES:
        X, y = make_population(shape, classes=classes).sample(n)
        quick = cpu_time(partial(ours, KNNClassifier(k, p).fit(X, y)))
        slow = cpu_time(partial(mlxtend, KNeighborsClassifier(k, p=p).fit(X, y), X, y))
        ratios.append(slow / quick)
        case = f"{shape}, n={n}, k={k}, p={p}"
        print(f"{case:34}{1000 * quick:6.0f} ms{1000 * slow:8.0f} ms{ratios[-1]:7.1f}×")
    print(f"Median {statistics.median(ratios):.1f}×, least {min(ratios):.1f}×")


if __name__ == "__main__":
    main()
