"""Turn what a user passes in into clean arrays, or say what is wrong with it and what to do."""

import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array

LARGEST_VALUE = 1e50  # the solvers square values and multiply them by C


def as_rows(X: ArrayLike) -> Array:
    """X as an m×n array to choose rows from: floats if it can be, but gaps and text are welcome."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Pass X.toarray() instead.")
    try:
        table = np.asarray(X)
    except ValueError:
        raise ValueError(
            "The rows of X differ in length. Give every row the same number of features."
        ) from None
    if table.size == 0:
        raise ValueError(f"X is empty (shape {table.shape}). It needs a row and a column at least.")
    if table.ndim != 2:
        raise ValueError(
            f"X must be a 2-D table with one row for each example, but its shape is {table.shape}. "
            "Reshape your data: np.reshape(X, (-1, 1)) for one feature, or (1, -1) for one example."
        )
    try:
        return _as_floats(X, "X")
    except ValueError:
        # NumPy would quietly turn the numbers of the row ["red", 1.5] into words.
        return np.asarray(X, dtype=object) if table.dtype.kind == "U" else table


def as_features(X: ArrayLike) -> Array:
    """X as an m×n array of finite floats. It may share memory with X, so never write to it."""
    table = _as_floats(as_rows(X), "X")
    if table.min() > -LARGEST_VALUE and table.max() < LARGEST_VALUE:  # false if there is a NaN
        return table
    row, column = np.argwhere(~(np.abs(table) < LARGEST_VALUE))[0]
    value = table[row, column]
    fault = "a missing value (NaN)" if np.isnan(value) else f"an infinite or huge value ({value})"
    raise ValueError(f"X has {fault} at X[{row}, {column}]. Drop that row, or fill the value in.")


def as_features_like(X: ArrayLike, width: int, names: Sequence[Any], fitted: str) -> Array:
    """As `as_features`, for new rows, which must have the columns of the training rows.

    `fitted` names what was fitted on those, for the messages.
    """
    table = as_features(X)
    if table.shape[1] != width:
        raise ValueError(  # scikit-learn's checks look for these words
            f"X has {table.shape[1]} features, but {fitted} is expecting {width} features as "
            "input. Pass the columns that it was fitted on, in the same order."
        )
    given = column_names(X)
    if given and names and given != names:
        raise ValueError(
            f"{fitted} was fitted on the columns {names}, but X has {given}. "
            "Pass the same columns, in the same order."
        )
    if given and not names and given != list(range(width)):
        warnings.warn(
            f"{fitted} was fitted without column names, so it takes the columns of X by position. "
            "Check their order, then pass X.to_numpy().",
            stacklevel=3,
        )
    return table


def column_names(X: ArrayLike) -> list[Any]:
    """A data frame's. Any other table has none."""
    return list(getattr(X, "columns", []))


def as_labels(y: ArrayLike, rows: int | None = None, name: str = "y") -> Array:
    """y as a flat array of class labels."""
    try:
        labels = np.asarray(y)
    except ValueError:
        raise ValueError(f"{name} is ragged. Give each row exactly one label.") from None
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1 or not labels.size:
        raise ValueError(
            f"{name} should be a 1d array or list with one label for each row, but its shape is "
            f"{labels.shape}. For one-hot rows, use {name}.argmax(axis=1)."
        )
    if rows is not None and len(labels) != rows:
        raise ValueError(
            f"There are {rows} rows but {name} has {len(labels)} labels. Give each row one label."
        )
    # NumPy would quietly turn the list ["cat", 1, nan] into three words.
    if labels.dtype == object or (labels.dtype.kind == "U" and not isinstance(y, np.ndarray)):
        labels = _of_one_type(np.asarray(y, dtype=object).ravel().tolist(), name)
    if labels.dtype.kind == "f":
        if not np.isfinite(labels).all():
            raise ValueError(f"{name} has missing or infinite labels. Drop those rows.")
        fractional = labels[labels != np.round(labels)]
        if fractional.size:
            raise ValueError(
                f"{name} holds continuous measurements such as {fractional[0]:g}, not class "
                f"labels. Turn them into classes first, for example with {name} > threshold."
            )
    return labels


def _of_one_type(labels: list[Any], name: str) -> Array:
    types = set(map(type, labels))
    all_text = all(issubclass(kind, str) for kind in types)
    all_numbers = all(issubclass(kind, Real | np.bool_) for kind in types)
    if not (all_text or all_numbers):
        found = ", ".join(sorted(kind.__name__ for kind in types))
        raise ValueError(
            f"{name} has missing labels or mixes types ({found}). Drop the rows that have no "
            "label, and use all text or all whole numbers."
        )
    return np.array(labels)


def as_pair(y: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    y = as_labels(y)
    predicted = as_labels(predicted, len(y), "predicted")
    if (y.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("Only one of y and predicted is text. Use the same labels in both.")
    return y, predicted


def as_scores(scores: ArrayLike) -> Array:
    """Scores as a flat array of floats. An infinite one, such as log 0, still has its rank."""
    values = _as_floats(scores, "scores")
    if values.ndim != 1:
        raise ValueError("Give one score for each row, such as predict_proba(X)[:, 1].")
    missing = np.flatnonzero(np.isnan(values))
    if missing.size:
        raise ValueError(f"scores[{missing[0]}] is missing (NaN), so that row cannot be judged.")
    return values


def encode_classes(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them."""
    classes = np.unique(labels)
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class ({classes[0]}). A classifier needs rows of at least two."
        )
    # Undersampling can leave real classes one row each, so names and small codes are trusted.
    mostly_distinct = len(classes) > max(15, len(labels) / 2)
    large_numbers = classes.dtype.kind in "iuf" and classes[-1] > 100
    if mostly_distinct and (large_numbers or len(classes) > 100):
        raise ValueError(
            f"y has {len(classes)} different values in {len(labels)} rows, so it looks like "
            "measurements or identifiers, not class labels. Group the values into a few classes."
        )
    return classes, np.searchsorted(classes, labels)


def as_weights(sample_weight: ArrayLike | None, rows: int) -> Array:
    if sample_weight is None:
        return np.ones(rows)
    weights = _as_floats(sample_weight, "sample_weight")
    if weights.shape != (rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but X has {rows} rows. "
            "Give each row one weight."
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight has a negative, missing or infinite entry.")
    return weights


def positive_number(name: str, value: Any, allow_infinity: bool = False) -> float:
    if not isinstance(value, Real) or not float(value) > 0:
        raise ValueError(f"{name} must be a number above 0, not {value!r}. Try {name}=1.0.")
    if allow_infinity and value == np.inf:
        return np.inf
    if not 1 / LARGEST_VALUE < float(value) < LARGEST_VALUE:
        raise ValueError(f"{name}={value} is too extreme. Use a finite value from 1e-8 to 1e8.")
    return float(value)


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def one_of(name: str, value: Any, options: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"Unknown {name} {value!r}. Use {' or '.join(map(repr, options))}.")


def _as_floats(values: Any, name: str) -> Array:
    try:
        if np.asarray(values).dtype.kind in "cmM":
            raise TypeError("it has complex numbers, dates or times")
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers only ({error}). Fill in missing values, and turn "
            "text into columns of 0 and 1 or leave it out."
        ) from None
