"""Compare whatever a learner produced with what was expected, and say how it differs."""

import re
from typing import Any

import numpy as np

from course_tools.exercises.judging.verdict import Wrong
from helpers.arrays import Array

_LONGEST_SHOWN = 400
_NOISE = 1e-9  # of floating point
_RATIO = re.compile(r"\s*(\d*\.?\d+)\s*(?:[:：∶/]|to)\s*(\d*\.?\d+)\s*")
_LONG_DECIMAL = re.compile(r"\d+\.\d{7,}")

NOT_EXPECTED = "It is not the expected value."
NOT_FINITE = "It holds NaN or infinity. Look for 0/0, the log of 0, or an overflow."
AN_ARRAY = "an array of shape {}"


def show(value: Any) -> str:
    """A short picture of a value, for the plain-text part of the feedback."""
    # The legacy style prints 0.5 and not np.float64(0.5), also inside a list or a tuple.
    with np.printoptions(precision=4, threshold=24, edgeitems=3, suppress=True, legacy="1.25"):
        text = repr(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + " ..."


def show_briefly(value: Any) -> str:
    """As `show`, with 0.3 for 0.30000000000000004."""
    return _LONG_DECIMAL.sub(lambda number: f"{float(number[0]):.7g}", show(value))


def read_ratio(value: Any) -> Any:
    """The number that a text such as "9:1" stands for. Anything else comes back as it is."""
    ratio = _RATIO.fullmatch(value) if isinstance(value, str) else None
    if ratio is None or float(ratio[2]) == 0:
        return value
    return float(ratio[1]) / float(ratio[2])


def numbers(value: Any, shape: tuple[int, ...] | None = None) -> Array:
    """`value` as finite floats of this shape. Raises `Wrong`, with the reason, if it is not."""
    array = _shaped(value, float, shape)
    if not np.isfinite(array).all():
        raise Wrong(NOT_FINITE)
    return array


def difference(got: Any, expected: Any, tolerance: float) -> str | None:
    """How `got` differs from `expected`, in a sentence; None if they agree.

    A tuple or a dict is compared item by item, and anything else as one array.
    """
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return "It should be a dict with the keys that the exercise names."
        got = [got[key] for key in expected]
        expected = tuple(expected.values())
    if isinstance(expected, tuple):
        items = list(got) if np.iterable(got) and not isinstance(got, str | dict) else [got]
        if len(items) != len(expected):
            return f"It should have {len(expected)} items, and has {len(items)}."
        for item, expected_item in zip(items, expected):
            if fault := difference(item, expected_item, tolerance):
                return fault
        return None
    try:
        agree = _arrays_agree(got, np.asarray(expected), tolerance)
    except Wrong as wrong:
        return wrong.verdict.message
    return None if agree else NOT_EXPECTED


def is_rounded(got: Any, expected: Any, tolerance: float) -> bool:
    """Whether each entry is right, or rounded to one or two decimals, or cut off after two.

    A whole number is another answer, and no rounding: 0 for 0.001, or 1 for 0.96.
    """
    try:
        exact = numbers(expected)
        array = numbers(got, exact.shape)
    except Wrong:
        return False

    def has_decimals(count: int) -> Array:
        return abs(array - array.round(count)) < _NOISE

    gap = abs(array - exact)
    to_one = has_decimals(1) & (gap < 0.05 + _NOISE)
    to_two = has_decimals(2) & (gap < 0.005 + _NOISE)
    cut_off = has_decimals(2) & (gap < 0.01 - _NOISE) & (abs(array) < abs(exact))
    right = np.isclose(array, exact, rtol=tolerance, atol=tolerance)
    rounded = (to_one | to_two | cut_off) & ~has_decimals(0)
    return bool(np.all(right | rounded))


def is_reordered(got: Any, expected: Any, tolerance: float) -> bool:
    """Whether `got` holds the numbers of `expected`, in any order."""
    try:
        exact = numbers(expected)
        array = numbers(got, exact.shape)
    except Wrong:
        return False
    return _arrays_agree(np.sort(array, axis=None), np.sort(exact, axis=None), tolerance)


def wrong_shape(wanted: tuple[int, ...], found: str) -> str:
    return f"It should be {describe(wanted)}, and is {found}."


def describe(shape: tuple[int, ...]) -> str:
    return AN_ARRAY.format(shape) if shape else "a single value"


def _arrays_agree(got: Any, expected: Array, tolerance: float) -> bool:
    if expected.dtype.kind not in "biuf":
        return bool(np.all(_shaped(got, object, expected.shape) == expected))
    # A known mistake may itself produce NaN, and then NaN is what identifies it.
    if np.isfinite(expected).all():
        array = numbers(got, expected.shape)
    else:
        array = _shaped(got, float, expected.shape)
    return np.allclose(array, expected, rtol=tolerance, atol=tolerance, equal_nan=True)


def _shaped(value: Any, dtype: type, shape: tuple[int, ...] | None) -> Array:
    if value is None:
        raise Wrong("It is `None`. Is a `return` missing?")
    try:
        array: Array = np.asarray(value, dtype=dtype)
    except (TypeError, ValueError, OverflowError):
        wanted = "a number" if shape == () else "a list or an array of numbers"
        raise Wrong(f"It should be {wanted}.") from None
    if shape == () and array.size == 1:
        return array.reshape(())
    if shape is not None and array.shape != shape:
        raise Wrong(wrong_shape(shape, describe(array.shape)))
    return array
