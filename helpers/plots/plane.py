"""Points, lines and decision regions in the plane of two features.

Draw the points or set the limits first: lines and regions fill the axes as they then stand.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.geometry import cut
from helpers.plots.style import INK, colour, marker, plain


def points(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    names: Sequence[str] | Mapping[Any, str] | Array | None = None,
    **style: Any,
) -> None:
    """Each class in its colour and marker, the rarest on top. `names[label]` is for the legend."""
    X, y = np.asarray(X), np.asarray(y)
    labels, counts = np.unique(y, return_counts=True)
    for label, count in zip(labels.tolist(), counts):
        look: dict[str, Any] = {
            "color": colour(label),
            "marker": marker(label),
            "ms": 5,
            "mec": "white",
            "mew": 0.3,
            "label": plain(label if names is None else names[label]),
            "zorder": 2 + 1 / count,
        }
        ax.plot(X[y == label, 0], X[y == label, 1], linestyle="none", **look | style)


def line(ax: Axes, w: ArrayLike, b: float, level: float = 0.0, **style: Any) -> None:
    """The line w·x + b = level. With w = 0 there is none, and only its legend entry is made."""
    _, ends = cut(_corners(ax), np.ravel(w), np.ravel(b)[0] - level)
    look: dict[str, Any] = {"color": INK, "ls": "-", "lw": 1.6, "zorder": 4}
    ax.add_artist(Line2D(ends[:, 0], ends[:, 1], **look | style))  # quicker than ax.plot


def regions(ax: Axes, model: Any) -> None:
    """Shade where each class is predicted."""
    if linear := _linear_scores(model):
        W, b = linear
        for j, label in enumerate(model.classes_):
            shape = _corners(ax)
            for rival in np.delete(np.arange(len(b)), j):
                shape, _ = cut(shape, W[j] - W[rival], b[j] - b[rival])
            if len(shape):
                ax.add_artist(Polygon(shape, fc=_tint(label), ec="0.45", lw=0.6, zorder=0))
        return
    grid, scores = _on_grid(ax, model)
    if scores.ndim == 2:  # two classes share one score
        scores = np.stack([-scores, scores], axis=-1)
    for j, label in enumerate(model.classes_):
        lead = scores[..., j] - np.delete(scores, j, axis=-1).max(axis=-1)
        ax.contourf(*grid, lead, levels=[0, np.inf], colors=[_tint(label)], zorder=0)


def margins(ax: Axes, svm: Any, **style: Any) -> None:
    """An SVM's boundary (score 0), solid, and the edges of its margin (scores ±1), dashed."""
    if hasattr(svm, "coef_"):
        line(ax, svm.coef_, svm.intercept_, **style)
        dashed = style | {"ls": "--", "lw": 0.9, "label": ""}
        for level in (-1, 1):
            line(ax, svm.coef_, svm.intercept_, level, **dashed)
        return
    grid, scores = _on_grid(ax, svm)
    look: dict[str, Any] = {"linestyles": ["--", "-", "--"], "linewidths": [0.6, 1.6, 0.6]}
    ax.contour(*grid, scores, levels=[-1, 0, 1], colors=style.get("color", INK), **look)


def _linear_scores(model: Any) -> tuple[Array, Array] | None:
    """A weight vector and an intercept for every class, if the model is linear."""
    parts = getattr(model, "estimators_", [model])
    if not all(hasattr(part, "coef_") for part in parts):
        return None
    W = np.vstack([part.coef_ for part in parts])
    b = np.concatenate([part.intercept_ for part in parts])
    if len(b) == 1:
        return np.vstack([-W, W]), np.append(-b, b)
    return W, b


def _corners(ax: Axes) -> Array:
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    ax.set_autoscale_on(False)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    return corners + 0.02 * (corners - corners.mean(axis=0))  # keeps outlines out of sight


def _on_grid(ax: Axes, model: Any, steps: int = 200) -> tuple[Sequence[Array], Array]:
    low, _, high, _ = _corners(ax)
    grid = np.meshgrid(*np.linspace(low, high, steps).T)
    scores = model.decision_function(np.reshape(grid, (2, -1)).T)
    return grid, scores.reshape(steps, steps, *scores.shape[1:])


def _tint(label: Any) -> tuple[float, float, float]:
    red, green, blue = (0.86 + 0.14 * part for part in to_rgb(colour(label)))
    return red, green, blue
