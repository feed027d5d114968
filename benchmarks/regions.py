"""decision_regions against scikit-learn's predict on the same 600 × 600 grid.

    uv run python benchmarks/regions.py

Each time includes fitting, and is the best of a few runs. Every pixel is compared as well.
"""

import argparse
import statistics

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from timing import best_time

from knn_core import KNNClassifier, decision_regions, make_population

PIXELS = 600
CLASSROOM_CASES = [  # shape, points, classes, k, p
    ("moons", 200, 2, 1, 2),
    ("moons", 200, 2, 15, 2),
    ("mixture", 200, 2, 4, 2),
    ("blobs", 300, 4, 5, 1),
    ("spirals", 500, 3, 1, 2),
    ("rings", 500, 3, 25, 3),
    ("xor", 1000, 2, 75, 1),
    ("checkerboard", 1000, 2, 7, 3),
    ("mixture", 2000, 4, 1, 2),
    ("blobs", 2000, 3, 30, 2),
    ("moons", 2000, 2, 75, 2),
    ("noise", 200, 3, 9, 2),
]


def compare(shape, n, classes, k, p, seed, weights, shades):
    """Our time, scikit-learn's time, and the number of pixels on which the two disagree."""
    X, y = make_population(shape, classes=classes, seed=seed).sample(n)
    xs, ys = np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, PIXELS).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def ours():
        model = KNNClassifier(k, p, weights).fit(X, y)
        return decision_regions(model, xs, ys, shades)

    def theirs():
        peer = KNeighborsClassifier(k, p=p, weights=weights).fit(X, y)
        return peer.predict_proba(grid).argmax(axis=1) if shades else peer.predict(grid)

    our_time, regions = best_time(ours, repeats=5)
    their_time, expected = best_time(theirs, repeats=2)
    # The two settle tied votes by different rules, so those pixels are left out.
    different = (regions.labels.ravel() != expected) & ~regions.tied.ravel()
    return our_time, their_time, int(different.sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--weights", default="uniform", choices=["uniform", "distance"])
    parser.add_argument("--shades", type=int, default=0, help="compare with predict_proba")
    options = vars(parser.parse_args())

    print("shape         points classes   k  p   ours ms  sklearn ms   ratio  pixels differing")
    ratios = []
    for shape, n, classes, k, p in CLASSROOM_CASES:
        ours, theirs, different = compare(shape, n, classes, k, p, **options)
        ratios.append(theirs / ours)
        print(
            f"{shape:13} {n:6} {classes:7} {k:3} {p:2} {ours * 1e3:9.1f} {theirs * 1e3:11.0f} "
            f"{ratios[-1]:6.1f}× {different:17}"
        )
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}×, lowest {min(ratios):.1f}×")


if __name__ == "__main__":
    main()
