"""The three clouds in a row that lessons 1 and 3 compare, which must be the same points."""

from typing import Any

import numpy as np

from helpers import datasets
from helpers.arrays import Array
from helpers.sliders.engine.controls import Slider
from helpers.sliders.exact_rates import class_recall

NAMES = ["left", "middle", "right"]
RATIO = Slider("class ratio", [1, 3, 10, 20, 30, 45, 60, 100, 150, 200, 300], 300, "300:{}:300")


def training_rows(middle: int, d: float) -> tuple[Array, Array]:
    return datasets.blobs([300, middle, 300], _centres(d))


def recalls(model: Any, d: float) -> dict[str, float]:
    """Each class's exact recall, under softmax or a linear one-vs-rest."""
    parts = getattr(model, "estimators_", [model])
    W = np.vstack([part.coef_ for part in parts])
    b = np.concatenate([part.intercept_ for part in parts])
    return {name: class_recall(W, b, j, _centres(d)[j]) for j, name in enumerate(NAMES)}


def _centres(d: float) -> Array:
    return np.array([(-d, 0), (0, 0), (d, 0)])
