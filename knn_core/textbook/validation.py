"""Choosing k. A small k follows the noise, and a large k smooths real structure away."""

from collections.abc import Sequence
from fractions import Fraction
from statistics import mean

from knn_core.textbook.neighbors import Label, Point, classify

type Examples = Sequence[tuple[Point, Label]]
type Folds = Sequence[int]  # for each example, the number of its fold


def error_rate(train: Examples, test: Examples, k: int, p: float) -> Fraction:
    """The share of the test examples that the training examples classify wrongly."""
    points, labels = zip(*train, strict=True)
    wrong = [classify(points, labels, query, k, p) != label for query, label in test]
    return Fraction(wrong.count(True), len(test))


def cross_validate(examples: Examples, folds: Folds, k: int, p: float) -> Fraction:
    """Hold out each fold in turn, train on the others, and take the mean error."""
    errors = []
    for held_out in set(folds):
        train = [examples[row] for row, fold in enumerate(folds) if fold != held_out]
        test = [examples[row] for row, fold in enumerate(folds) if fold == held_out]
        errors.append(error_rate(train, test, k, p))
    return mean(errors)


def best_k(examples: Examples, folds: Folds, max_k: int, p: float) -> int:
    """The k with the lowest cross-validation error. Of several, the smallest."""
    return min(range(1, max_k + 1), key=lambda k: cross_validate(examples, folds, k, p))
