"""Awkward data, and slow but plainly right answers to compare with."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

# Published data sets whose licences keep them out of this repository.
REFERENCE_DATA = Path(__file__).parents[2] / "shared" / "data"

KINDS = ["gaussian", "whole", "duplicates", "collinear", "sorted", "identical", "decimal"]
PS = [1, 1.5, 2, 3, 7, 100, math.inf]


def reference_table(name):
    if not (REFERENCE_DATA / name).exists():
        pytest.skip(f"the reference data set {name} is not here")
    return np.genfromtxt(
        REFERENCE_DATA / name, delimiter=",", names=True, dtype=None, encoding="utf-8"
    )


def awkward_points(kind, rng, n, features=2):
    shape = (n, features)
    match kind:
        case "gaussian":
            return 2 * rng.normal(size=shape)
        case "whole":
            return rng.integers(-4, 5, shape).astype(float)
        case "duplicates":
            return 2 * rng.normal(size=(5, features))[rng.integers(0, 5, n)]
        case "collinear":
            return rng.integers(-4, 5, (n, 1)) * np.ones(features)
        case "sorted":
            return np.sort(2 * rng.normal(size=shape), axis=0)
        case "identical":
            return np.ones(shape)
        case "decimal":
            return np.round(2 * rng.normal(size=shape), 1)


def exact_neighbors(X, query, k, p):
    """Rows of the k nearest in exact integer arithmetic, for whole-number data and p."""

    def powered(row):
        gaps = [abs(int(a) - int(b)) for a, b in zip(X[row], query, strict=True)]
        return max(gaps) if p == math.inf else sum(gap**p for gap in gaps)

    return sorted(range(len(X)), key=powered)[:k]


def exact_winner(labels, ties):
    """The winner among equally weighted labels, given nearest first."""
    votes = Counter(labels)
    leaders = [label for label in labels if votes[label] == max(votes.values())]
    return leaders[0] if ties == "nearest" else min(leaders)
