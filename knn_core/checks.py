"""Turn what a caller passes into arrays and numbers, or say what is wrong and how to mend it."""

import math
import reprlib
from collections.abc import Collection, Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core.arrays import Floats


class NotFittedError(ValueError, AttributeError):
    """A model was asked a question before it had seen any points."""


def check_p(p: object) -> float:
    if not isinstance(p, Real) or isinstance(p, bool) or math.isnan(p):
        raise ValueError(f"p must be a number, got {p!r}. Try 1, 2 or math.inf.")
    if p < 1:
        raise ValueError(
            f"p must be at least 1, got {p}. "
            "Below 1, Lp is not a distance: a detour can be shorter."
        )
    return float(p)


def check_count(name: str, value: object, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise ValueError(f"{name} must be a whole number, got {value!r}. Pass an int, such as 5.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}. Use {least} or more.")
    return int(value)


def check_between(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        allowed = f"{low:g}" if low == high else f"a number from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {allowed}, got {value!r}.")
    return float(value)


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}.")


def as_numbers(name: str, values: ArrayLike) -> Floats:
    """`values` as an array of finite floats."""
    if isinstance(values, Iterator):
        raise ValueError(f"{name} is a {type(values).__name__}, not a table. Wrap it in list().")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"{name} has rows of different lengths: {reprlib.repr(values)}. "
            "Give every point the same number of features."
        ) from None
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} must hold real numbers, got {array.dtype}. Convert it first.")
    try:
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} must hold only numbers ({error}). Drop that column, or encode it as numbers."
        ) from None
    if not np.isfinite(numbers).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0]
        value = np.atleast_1d(numbers)[tuple(where)]
        raise ValueError(
            f"{name}{where.tolist()} is {'NaN' if np.isnan(value) else value}, which is not a "
            "finite number. Drop that point or fill in the value."
        )
    return numbers


def as_points(name: str, values: ArrayLike, features: int | None = None) -> Floats:
    """`values` as an (n, features) array."""
    points = as_numbers(name, values)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(
            f"{name} must be a table with a row for each point, got shape {points.shape}. "
            "Write one point as [[1, 2]], and one feature as [[1], [2]]."
        )
    if features is not None and points.shape[1] != features:
        raise ValueError(
            f"{name} has {points.shape[1]} features, but the training points have {features}. "
            "Pass the same columns in the same order."
        )
    return points


def as_training_points(values: ArrayLike) -> Floats:
    points = as_points("X", values)
    if len(points) == 0:
        raise ValueError("X has 0 rows, so nothing can be a neighbour. Pass at least one point.")
    return points


def as_labels(values: ArrayLike, count: int, like: NDArray[Any] | None = None) -> NDArray[Any]:
    """`values` as `count` labels: all numbers or all text, as `like` is, with none missing."""
    # As objects, because NumPy would quietly turn [1, "1"] into two equal strings.
    given = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    if given.shape not in {(count,), (count, 1)}:
        raise ValueError(
            f"y has shape {given.shape}, but there are {count} points. Give each point one label."
        )
    labels = given.ravel()
    if labels.dtype == object:
        for row, label in enumerate(labels):
            if not isinstance(label, str | Real | np.bool_) or label != label:
                raise ValueError(f"y[{row}] is {label!r}. Label that point, or drop it.")
            if isinstance(label, str) != isinstance(labels[0], str):
                raise ValueError(
                    f"y mixes text and numbers: y[0] is {labels[0]!r} and y[{row}] is {label!r}. "
                    "Use one kind of label."
                )
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f":
        as_numbers("y", labels)
    if like is not None and (labels.dtype.kind in "SUT") != (like.dtype.kind in "SUT"):
        raise ValueError(
            f"y[0] is {labels.tolist()[0]!r}, but the training labels are like "
            f"{like.tolist()[0]!r}. Use text for both, or numbers for both."
        )
    return labels
