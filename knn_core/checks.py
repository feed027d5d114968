"""Turn what a caller passes into arrays and numbers, or say what is wrong and how to mend it."""

import math
import reprlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_core.arrays import Floats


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
    _check_convertible(name, values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"{name} has rows of different lengths: {reprlib.repr(values)}. "
            "Give every point the same number of features."
        ) from None
    if array.dtype.kind in "cmM":
        kind = "Complex data" if array.dtype.kind == "c" else "Dates and times are"
        raise ValueError(
            f"{name} must hold real numbers, got {array.dtype}. "
            f"{kind} not supported: convert to real numbers first."
        )
    try:
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        for where, cell in np.ndenumerate(np.atleast_1d(array)):
            if _is_missing(cell):
                _refuse_missing(name, where, repr(cell))
        raise ValueError(
            f"{name} must hold only numbers ({error}). Drop that column, or encode it as numbers."
        ) from None
    if not np.isfinite(numbers).all():
        where = _first(~np.isfinite(numbers))
        value = np.atleast_1d(numbers)[where]
        if np.isnan(value):
            _refuse_missing(name, where, "NaN")
        raise ValueError(
            f"{name}{list(where)} is {value}, which is not a finite number. "
            "Drop that point or correct the value."
        )
    return numbers


def as_points(name: str, values: ArrayLike, features: int | None = None) -> Floats:
    """`values` as an (n, features) array."""
    points = as_numbers(name, values)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(
            f"{name} must be a table with a row for each point, got shape {points.shape}. "
            "Write one point as [[1, 2]], and one feature as [[1], [2]]. "
            "Reshape your data to (points, features)."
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


def as_pairs(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    """Two arrays of points, with the same features on their last axes, that broadcast."""
    _check_same_columns("b has", _column_names(b), "a has", _column_names(a))
    first, second = np.atleast_1d(as_numbers("a", a), as_numbers("b", b))
    sizes = zip(first.shape[::-1], second.shape[::-1], strict=False)
    if not first.shape[-1] == second.shape[-1] > 0 or any(1 != m != n != 1 for m, n in sizes):
        raise ValueError(
            f"a has shape {first.shape} and b has shape {second.shape}. Give both the same "
            "features on the last axis; for every pair of points, pass a[:, None] and b."
        )
    return first, second


@dataclass(frozen=True)
class Features:
    """The columns of the training points, which every query must have too."""

    number: int
    names: list[Any]  # empty unless the points came as a data frame

    @classmethod
    def of(cls, X: ArrayLike, points: Floats) -> Self:
        return cls(points.shape[1], _column_names(X))

    def as_queries(self, queries: ArrayLike) -> Floats:
        names = _column_names(queries)
        _check_same_columns("The queries have", names, "the training points have", self.names)
        return as_points("queries", queries, self.number)

    def as_one_query(self, query: Any) -> Floats:
        """(1, features), from a flat list, a table of one row, or a row of a data frame."""
        if hasattr(type(query), "to_frame") and hasattr(query, "index"):
            query = query.to_frame().T
        elif (numbers := as_numbers("query", query)).ndim < 2:
            query = np.atleast_2d(numbers)
        points = self.as_queries(query)
        if len(points) != 1:
            raise ValueError(f"query must be one point, got {len(points)}. Pass it as [1, 2].")
        return points


def as_sample_weights(values: ArrayLike | None, count: int) -> Floats | None:
    if values is None:
        return None
    weights = as_numbers("sample_weight", values)
    if weights.shape != (count,) or weights.min() < 0 or not weights.any():
        raise ValueError(
            f"sample_weight is {reprlib.repr(values)}. Give each of the {count} points a weight "
            "of 0 or more, and not all of them 0."
        )
    return weights


def as_labels(values: ArrayLike, count: int, like: NDArray[Any] | None = None) -> NDArray[Any]:
    """`values` as `count` labels: all numbers or all text, as `like` is, with none missing."""
    if values is None:
        raise ValueError("y is None, but y should be a 1d array. Give each point one label.")
    _check_convertible("y", values)
    # As objects, because NumPy would quietly turn [1, "1"] into two equal strings.
    given = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if given.shape not in {(count,), (count, 1)}:
        raise ValueError(
            f"y has shape {given.shape}, but there are {count} points. Give each point one label."
        )
    labels = given.ravel()
    if labels.dtype == object:
        for row, label in enumerate(labels):
            if not isinstance(label, str | Real | np.bool_) or label != label:
                if _is_missing(label):
                    _refuse_missing("y", (row,), repr(label))
                raise ValueError(f"y[{row}] is {label!r}. Use text or a whole number as a label.")
            if isinstance(label, str) != isinstance(labels[0], str):
                raise ValueError(
                    f"y mixes text and numbers: y[0] is {labels[0]!r} and y[{row}] is {label!r}. "
                    "Use one kind of label."
                )
        labels = np.array(labels.tolist())
    if labels.dtype.kind in "fcO" and (fractional := as_numbers("y", labels) % 1 != 0).any():
        [row] = _first(fractional)
        raise ValueError(
            f"y[{row}] is {labels[row]}, which is a continuous measurement, not a class. "
            "Group the values into classes, or pass them as text if each one names a class."
        )
    if like is not None and (labels.dtype.kind in "SUT") != (like.dtype.kind in "SUT"):
        raise ValueError(
            f"y[0] is {labels.tolist()[0]!r}, but the training labels are like "
            f"{like.tolist()[0]!r}. Use text for both, or numbers for both."
        )
    return labels


def as_targets(values: ArrayLike, count: int) -> Floats:
    """`values` as `count` numbers to predict."""
    if values is None:
        raise ValueError("y is None, but y should be a 1d array. Give each point one number.")
    targets = as_numbers("y", values)
    if targets.shape not in {(count,), (count, 1)}:
        raise ValueError(
            f"y has shape {targets.shape}, but there are {count} points. "
            "Give each point one number."
        )
    return targets.flatten()


def _check_convertible(name: str, values: Any) -> None:
    """Refuse what NumPy would turn into the wrong array without a word."""
    if isinstance(values, Iterator):
        raise ValueError(f"{name} is a {type(values).__name__}, not a table. Wrap it in list().")
    if hasattr(type(values), "toarray"):
        raise ValueError(
            f"{name} is sparse ({type(values).__name__}), and only dense tables are supported. "
            f"Pass {name}.toarray()."
        )
    if isinstance(values, list | tuple) and values and np.ma.isMaskedArray(values[0]):
        values = np.ma.asarray(values)
    if np.ma.is_masked(values):
        _refuse_missing(name, _first(np.ma.getmaskarray(values)), "masked")


def _is_missing(cell: object) -> bool:
    """None, NaN, or what pandas and NumPy's masked arrays put in an empty cell."""
    if isinstance(cell, Real):
        return cell != cell
    return cell is None or type(cell).__name__ in {"NAType", "NaTType", "MaskedConstant"}


def _refuse_missing(name: str, where: tuple[int, ...], shown: str) -> NoReturn:
    place = f"row {where[0]}" if len(where) == 2 or name == "y" else "it"
    raise ValueError(
        f"{name}{list(where)} is {shown}, so {place} has a missing value. "
        "Drop that point or fill in the value."
    ) from None


def _first(chosen: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(np.argwhere(np.atleast_1d(chosen))[0].tolist())


def _column_names(table: Any) -> list[Any]:
    # In a PyArrow table, `columns` holds the data.
    kind = "column_names" if hasattr(type(table), "column_names") else "columns"
    return list(getattr(table, kind, []))


def _check_same_columns(these: str, names: list[Any], those: str, expected: list[Any]) -> None:
    if names and expected and names != expected:
        raise ValueError(
            f"{these} columns {names}, but {those} {expected}. "
            "Pass the same columns in the same order."
        )
