"""The comparison's non-linear baseline: Breiman's random forest."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.base import Classifier, training_rows
from helpers.solvers.growing import Grower
from helpers.validation import whole_number

FEWEST_TREES, MOST_TREES = 100, 300
ROWS_IN_ALL = 200_000  # trees × rows, which sets the time that a fit takes
ROWS_AT_ONCE = 25_000  # trees × rows to grow together, which sets its memory


class Forest(Classifier):
    """The mean vote of trees that each grow on a bootstrap sample, drawn within each class.

    Each split chooses among √features of the features, drawn afresh. With no number of `trees`,
    a small table gets 300, and a larger one fewer, down to 100.
    """

    def __init__(self, trees: int | None = None, seed: int = 0) -> None:
        self.trees = trees
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows = training_rows(X, y, None)
        m = len(rows.X)
        if self.trees is None:
            self.trees_ = int(np.clip(ROWS_IN_ALL // m, FEWEST_TREES, MOST_TREES))
        else:
            self.trees_ = whole_number("trees", self.trees, 1)
        rng = np.random.default_rng(self.seed)
        grower = Grower(rows.X, rows.codes, rng)
        together = 1 + ROWS_AT_ONCE // m
        self._groves = [
            grower.grow(_times_drawn(rows.codes, min(together, self.trees_ - done), rng))
            for done in range(0, self.trees_, together)
        ]
        self._shares = np.bincount(rows.codes) / m
        self._remember(X, rows)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """The classes' shares count as one more vote, so that no probability is 0."""
        return self._scores(self._new_rows(X))

    def _scores(self, X: Array) -> Array:
        votes = sum(grove.votes(X) for grove in self._groves)
        return (votes + self._shares) / (self.trees_ + 1)


def _times_drawn(codes: Array, samples: int, rng: np.random.Generator) -> Array:
    """How often each bootstrap sample holds each row. No sample lacks a rare class."""
    times = np.zeros((samples, len(codes)))
    for code in np.unique(codes):
        rows = np.flatnonzero(codes == code)
        drawn = rng.choice(rows, (samples, len(rows)))
        np.add.at(times, (np.arange(samples)[:, None], drawn), 1)
    return times
