"""A fit as things to draw. A path is a list of [x₁, x₂], and a shape is a list of paths."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.geometry import cut
from helpers.models.svm import SVM
from helpers.playground.contours import contours
from helpers.playground.fitting import Fit

Shape = list[list[list[float]]]
_COLUMNS = 120  # of the grid on which a kernel's curves are traced


class Shapes:
    """Lines are exact, and curves are traced on a grid. Both run a little past the view."""

    def __init__(self, fit: Fit, axes: Mapping[str, Any]) -> None:
        self._decimals = axes["decimals"] + 2
        (left, right), (bottom, top) = axes["limits"]
        self._view = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        cell = (right - left) / _COLUMNS
        self._frame = self._view + 2 * cell * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        self._linear = all(hasattr(part, "coef_") for part in fit.parts.values())
        if self._linear:
            models = getattr(fit.model, "estimators_", [fit.model])
            lines = np.vstack([np.column_stack([m.coef_, m.intercept_]) for m in models])
            if len(lines) == 1:
                lines = np.vstack([-lines, lines])
            self._scores = lines
        else:
            sides = [
                np.arange(low - 2 * cell, high + 3 * cell, cell) for low, high in axes["limits"]
            ]
            self._grid = np.stack(np.meshgrid(*sides), axis=-1)
            self._scores = fit.kernel_scores_on_grid(*sides)
        # Either way the first axis is the class: of (w₁, w₂, b), or of the scores on the grid.
        self._position = {k: j for j, k in enumerate(fit.model.classes_.tolist())}

    def region(self, k: int) -> Shape:
        """Where class k has the top score. Empty, if that is nowhere in view."""
        j = self._position[k]
        leads = self._scores[j] - np.delete(self._scores, j, axis=0)
        if not self._linear:
            in_view = (leads[:, 2:-3, 2:-3] > 0).all(axis=0).any()
            return self._shape(*contours(self._grid, leads)) if in_view else []
        whole, seen = self._frame, self._view
        for lead in leads:
            whole, _ = cut(whole, lead[:2], lead[2])
            seen, _ = cut(seen, lead[:2], lead[2])
        return self._shape(whole) if len(seen) else []

    def everywhere(self) -> Shape:
        return self._shape(self._frame)

    def level(self, k: int, level: float) -> Shape:
        """Where the score of class k's own two-class model is at this level."""
        own = self._scores[self._position[k]]
        if self._linear:
            return self._shape(cut(self._frame, own[:2], own[2] - level)[1])
        return self._shape(*contours(self._grid, own[None] - level))

    def slack_ends(self, svm: SVM, X: Array, signs: Array) -> list[list[float] | None]:
        """For a point with slack, the nearest place on its own edge of a straight margin."""
        if not self._linear or not svm.coef_.any():
            return [None] * len(X)
        w = svm.coef_[0]
        ends = (X + np.outer(signs * svm.slack_, w) / (w @ w)).round(self._decimals)
        return [end if slack > 1e-6 else None for end, slack in zip(ends.tolist(), svm.slack_)]

    def _shape(self, *paths: Array) -> Shape:
        return [path.round(self._decimals).tolist() for path in paths if len(path)]
