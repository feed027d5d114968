"""decision_regions against its peers on the same 600 × 600 grid.

    python benchmarks/regions.py [--large] [--weights distance] [--shades 10] [--seed N]

Each time includes fitting, and is the best of three runs. Every pixel is compared as well. The
fastest peer is the faster of pykdtree (p = 2 only) and SciPy's cKDTree, on all cores, plus a vote.
"""

import argparse
import statistics

import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import KNeighborsClassifier
from timing import best_time

from knn_core import KNNClassifier, decision_regions, make_population

PIXELS, REPEATS = 600, 3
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
LARGE_CASES = [
    ("moons", 20_000, 2, 1, 2),
    ("moons", 20_000, 2, 15, 2),
    ("mixture", 20_000, 4, 5, 2),
    ("spirals", 20_000, 3, 9, 1),
    ("blobs", 20_000, 3, 75, 3),
]


def vote(labels, classes):
    if labels.ndim == 1:
        return labels
    if classes == 2:
        return 2 * labels.sum(axis=1) > labels.shape[1]
    return np.argmax([np.count_nonzero(labels == each, axis=1) for each in range(classes)], axis=0)


def compare(shape, n, classes, k, p, seed, weights, shades):
    """Our time, scikit-learn's, the fastest peer's, and the pixels that differ from the second."""
    X, y = make_population(shape, classes=classes, seed=seed).sample(n)
    xs, ys = np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, PIXELS).T
    grid, small = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), y.astype(np.int8)

    def ours():
        return decision_regions(KNNClassifier(k, p, weights).fit(X, y), xs, ys, shades)

    def scikit_learn():
        peer = KNeighborsClassifier(k, p=p, weights=weights).fit(X, y)
        return peer.predict_proba(grid).argmax(axis=1) if shades else peer.predict(grid)

    searches = [lambda: cKDTree(X).query(grid, k, p=p, workers=-1)]
    searches += [lambda: KDTree(X).query(grid, k, sqr_dists=True)] * (p == 2)
    our_time, regions = best_time(ours, REPEATS)
    their_time, expected = best_time(scikit_learn, REPEATS)
    fastest = min(best_time(lambda s=s: vote(small[s()[1]], classes), REPEATS)[0] for s in searches)
    # The two settle tied votes by different rules, so those pixels are left out.
    different = (regions.labels.ravel() != expected) & ~regions.tied.ravel()
    return our_time, their_time, fastest, int(different.sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="20,000 points")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--weights", default="uniform", choices=["uniform", "distance"])
    parser.add_argument("--shades", type=int, default=0, help="compare with predict_proba")
    options = vars(parser.parse_args())

    print("shape         points classes   k  p   ours ms  scikit-learn  fastest peer  differing")
    ratios = []
    for shape, n, classes, k, p in LARGE_CASES if options.pop("large") else CLASSROOM_CASES:
        ours, theirs, fastest, different = compare(shape, n, classes, k, p, **options)
        ratios.append((theirs / ours, fastest / ours))
        print(
            f"{shape:13} {n:6} {classes:7} {k:3} {p:2} {ours * 1e3:9.1f} "
            f"{theirs / ours:12.1f}× {fastest / ours:12.1f}× {different:10}"
        )
    for peer, each in zip(["scikit-learn", "fastest peer"], zip(*ratios, strict=True), strict=True):
        mean = statistics.geometric_mean(each)
        print(f"{peer}: geometric mean {mean:.1f}×, lowest {min(each):.1f}×")


if __name__ == "__main__":
    main()
