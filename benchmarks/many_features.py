"""The library beyond two features, beside scikit-learn on all cores.

    uv run --group bench python benchmarks/many_features.py [--seed N] [--only DATA]

Fit and predict trains on four fifths of the rows, with k = 5. A curve is ten folds for k from 1 to
50. Its peer makes one `NearestNeighbors` search a fold, and keeps running totals of the votes.
The peer counts with `n_jobs=-1` or without, whichever is faster.
"""

import argparse
import math
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.neighbors import KNeighborsClassifier
from timing import curve_by_searching, side_by_side

from knn_core import KNNClassifier, error_curve, stratified_folds


def clusters(random, n, features, classes):
    y = random.integers(0, classes, n)
    return random.normal(size=(classes, features))[y] / 2 + random.normal(size=(n, features)), y


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    data = {
        "cancer": load_breast_cancer(return_X_y=True),
        "digits": load_digits(return_X_y=True),
        "8 features": clusters(random, 10_000, 8, 3),
        "784 features": clusters(random, 2000, 784, 10),
    }
    print("data          p    predict ms   ratio    curve ms   ratio")
    for name, (X, y) in data.items():
        for p in (1, 2, math.inf) if name.startswith(options.only) else ():
            print(f"{name:12} {p:3}", *compared(X, y, p, random))


def compared(X, y, p, random):
    asked = random.random(len(X)) < 0.2
    known, queries, folds = (X[~asked], y[~asked]), X[asked], stratified_folds(y)
    for ours, theirs in [
        (
            lambda: KNNClassifier(5, p, ties="first").fit(*known).predict(queries),
            lambda jobs: KNeighborsClassifier(5, p=p, n_jobs=jobs).fit(*known).predict(queries),
        ),
        (
            lambda: error_curve(X, y, 50, p, folds=folds).cv_error,
            lambda jobs: curve_by_searching(X, y, 50, folds, p, jobs),
        ),
    ]:
        peers = partial(theirs, None), partial(theirs, -1)
        our_time, *their_times = side_by_side(ours, *peers, repeats=3)
        yield f"{our_time * 1e3:11.1f} {min(their_times) / our_time:6.2f}×"


if __name__ == "__main__":
    main()
