"""From the points, names and limits that a playground is given to plain data, or a clear error."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from keyword import iskeyword
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.palette import colour, marker
from helpers.validation import as_features, as_labels

MOST_CLASSES = 4
MOST_POINTS = 2000  # a kernel fit to so many takes seconds
_SHAPE = 1.5  # width ÷ height, where the limits leave it open
_MOST_SQUARES = 14  # of the grid, across the view


def points(X: Any, y: Any) -> tuple[Array, Array]:
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither for an empty playground.")
    if X is None or (_is_empty(y) and _is_empty(X)):
        return np.empty((0, 2)), np.empty(0, int)
    X = as_features(X)
    if X.shape[1] != 2:
        raise ValueError(
            f"The playground is a plane, so X needs 2 columns, not {X.shape[1]}. "
            "Give each point as [x₁, x₂], or choose two features, as in X[:, [0, 1]]."
        )
    if len(X) > MOST_POINTS:
        raise ValueError(
            f"X has {len(X):,} points, and the playground takes {MOST_POINTS:,} at most. "
            "Pass a sample: it is quick with up to 500."
        )
    return X, as_labels(y, len(X))


def classes(y: Array, names: Sequence[str] | Mapping[Any, str] | None) -> list[dict[str, Any]]:
    """The label, name, colour and marker of each class on offer, in the order of the labels."""
    present = np.unique(y).tolist()
    if names is None:
        names = {label: _name(label, present) for label in _at_least_two(present)}
    elif isinstance(names, str) or not np.iterable(names):
        raise ValueError(f"names must be a list or a dict, such as ['cat', 'dog'], not {names!r}.")
    elif not isinstance(names, Mapping):
        names = dict(enumerate(names))
    if not 2 <= len(names) <= MOST_CLASSES:
        raise ValueError(f"The playground takes 2 to {MOST_CLASSES} classes, not {len(names)}.")
    labels = np.unique(as_labels(list(names), name="names")).tolist()
    if unnamed := [label for label in present if label not in labels]:
        raise ValueError(
            f"y has the labels {unnamed}, but names covers {labels}. "
            "Give names as a dict from each label to its name."
        )
    return [
        {"label": label, "name": str(names[label]), "colour": colour(key), "marker": marker(key)}
        for label, key in zip(labels, _palette_keys(labels))
    ]


def axes(X: Array, xlim: Any, ylim: Any) -> dict[str, Any]:
    """The limits, the ticks, and the decimals to which a point is placed."""
    limits = _round_the_points(X)
    if xlim is not None:
        limits[0] = _limits("xlim", xlim)
    if ylim is not None:
        limits[1] = _limits("ylim", ylim)

    # An axis is only ever widened: to the usual shape if it is free, else just enough to be usable.
    narrowest = _SHAPE if xlim is None else 1
    widest = _SHAPE if ylim is None else 3
    width, height = np.ptp(limits, axis=1)
    new_width = max(width, height * narrowest)
    new_height = max(height, width / widest)
    limits += np.outer([new_width - width, new_height - height], [-0.5, 0.5])

    power = int(np.floor(np.log10(new_width / 8)))
    round_steps = [digit * 10.0**power for digit in (1, 2, 5, 10)]
    tick = min(step for step in round_steps if new_width / step <= _MOST_SQUARES)
    return {
        "limits": limits.tolist(),
        "ticks": [_ticks(low, high, tick) for low, high in limits],
        "tick": tick,
        "decimals": 2 - power,
    }


def variable(name: Any) -> str:
    if not isinstance(name, str) or not name.isidentifier() or iskeyword(name):
        raise ValueError(f"variable must be a Python name, such as 'points', not {name!r}.")
    return name


def _is_empty(values: Any) -> bool:
    return hasattr(values, "__len__") and np.size(values) == 0


def _at_least_two(labels: list[Any]) -> list[Any]:
    if not labels:
        return list(range(MOST_CLASSES))
    if len(labels) > 1:
        return labels
    [only] = labels
    if isinstance(only, str):
        return [only, "another" if only == "other" else "other"]
    second = 0 if only == 1 else 1
    return [only, type(only)(second)]  # so that True is joined by False


def _name(label: Any, labels: list[Any]) -> str:
    if isinstance(label, str | bool):
        return str(label)
    if -1 in labels:
        return f"class {int(label):+d}".replace("-", "−")
    return f"class {int(label)}".replace("-", "−")


def _palette_keys(labels: list[Any]) -> Sequence[Any]:
    """Classes keep their looks from the lessons, if those differ and the view can draw them."""
    with suppress(ValueError):
        markers = {marker(label) for label in labels}
        if len(markers) == len(labels) and markers <= set(map(marker, range(MOST_CLASSES))):
            return labels
    return range(len(labels))


def _round_the_points(X: Array) -> Array:
    """Low and high for each axis, with some room to spare."""
    if not len(X):
        X = np.zeros((1, 2))
    low, high = X.min(axis=0), X.max(axis=0)
    room = 0.15 * (high - low).max()
    if room == 0:
        room = max(4.0, 1e-3 * np.abs(high).max())
    return np.column_stack([low - room, high + room])


def _ticks(low: float, high: float, step: float) -> list[list[Any]]:
    """Each multiple of the step, with its text."""
    places = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
    return [[place, f"{place:z.12g}".replace("-", "−")] for place in places.tolist()]


def _limits(name: str, given: Any) -> Array:
    with suppress(TypeError, ValueError):
        low, high = as_features([given])[0]
        if low < high:
            return np.array([low, high])
    raise ValueError(f"{name} must be two numbers, low then high, such as (-5, 5), not {given!r}.")
