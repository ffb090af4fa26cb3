"""Lesson 7: the cost of a miss sets the threshold on out-of-fold probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers import LogisticRegression, datasets, load_table, metrics, plots, splits
from helpers.arrays import Array
from helpers.own_data.chart_names import chart_names
from helpers.own_data.contest.cross_validation import FOLDS, prepare
from helpers.own_data.tables.load import Table
from helpers.sliders import Panel, Readout, Slider, log_steps

_REACH = 8.0  # the axes run over logits from -8 to 8
_HIGHEST_COST = 1.46  # at which the diamond is still whole
_TICKS = np.array([0.001, 0.02, 0.5, 0.98, 0.999])


class CostOfAMiss(Panel):
    """`p` is each example's probability of the rare class, from a model that never saw it.

    `is_rare` is the truth, and `names` the common class's and the rare one's. With no arguments,
    the examples are the thyroid patients.
    """

    alt = (
        "Each class's out-of-fold probabilities with the threshold between them, beside the total "
        "cost at every threshold, with a diamond at the one that the costs imply."
    )
    size = (8.4, 3.4)
    controls = {"miss": Slider("cost of a miss", log_steps(0.1, 1000), 1, "{:g} × a false alarm")}

    def __init__(
        self,
        p: ArrayLike | None = None,
        is_rare: ArrayLike | None = None,
        names: Sequence[Any] | Array = ("common", "rare"),
    ) -> None:
        if p is None and is_rare is None:
            p, is_rare, names = _held_out(load_table(datasets.path("thyroid.csv"), "diagnosis"))
        self.p = np.asarray(p, float)
        self.is_rare = np.asarray(is_rare)
        self.names = names
        if self.p.ndim != 1 or self.p.shape != self.is_rare.shape:
            raise ValueError("Give one probability and one label for each example.")
        if not ((self.p >= 0) & (self.p <= 1)).all():
            raise ValueError("p must hold probabilities, from 0 to 1.")
        if set(self.is_rare.tolist()) != {False, True}:
            raise ValueError("is_rare must be True for some examples and False for the others.")
        self.is_rare = self.is_rare.astype(bool)
        self._shown = chart_names(names)
        self._common_p = np.sort(self.p[~self.is_rare])
        self._rare_p = np.sort(self.p[self.is_rare])

    def setup(self, figure: Figure) -> None:
        self.shares, self.costs = figure.subplots(1, 2)
        edges = np.linspace(-_REACH, _REACH, 41)
        classes = [("common", self._common_p, "--"), ("rare", self._rare_p, "-")]
        for label, (kind, p, style) in enumerate(classes):
            counts, _ = np.histogram(_logit(p), edges)
            look: dict[str, Any] = {"color": plots.colour(label), "lw": 1.6, "ls": style}
            name = f"{kind}: {self._shown[label]}"
            self.shares.stairs(counts / counts.sum(), edges, label=name, **look)
        self.shares.set(title="Right of the line is flagged", ylabel="share of the class")
        self.shares.set_xlabel("out-of-fold probability of the rare class")
        self.costs.set(title="The cost of every threshold", xlabel="threshold", ylim=(-0.04, 1.5))
        self.costs.set_ylabel("cost ÷ cost with no model")
        self.costs.axhline(1, ls=":", color=plots.GREY, label="no model")
        self.costs.plot([], [], "D", color=plots.PURPLE, label="threshold from the costs")
        for ax in (self.shares, self.costs):
            ax.set_xticks(_logit(_TICKS), [f"{tick:g}" for tick in _TICKS])
            ax.set_xlim(-_REACH - 0.2, _REACH + 0.2)
        plots.legend(figure)

    def draw(self, miss: float) -> Readout:
        t = 1 / (1 + miss)
        # With no model, flag everyone or nobody, whichever is cheaper.
        no_model = min(len(self._common_p), miss * len(self._rare_p))

        def relative_cost(logit: Array) -> Array:
            misses, alarms = self._mistakes(1 / (1 + np.exp(-logit)))
            return (miss * misses + alarms) / no_model

        logits = np.linspace(-_REACH, _REACH, 161)
        cost = float(relative_cost(_logit(t)))
        self.shares.axvline(float(_logit(t)), ls="-", color=plots.PURPLE)
        self.costs.plot(logits, relative_cost(logits), "-", color=plots.INK)
        self.costs.plot(_logit(t), min(cost, _HIGHEST_COST), "D", color=plots.PURPLE)
        if cost > _HIGHEST_COST:
            plots.note(self.costs, "the cost is off the scale")
        return {"at 0.5": self._numbers(0.5, miss), "from the costs": self._numbers(t, miss)}

    def _mistakes(self, t: Array | float) -> tuple[Any, Any]:
        """Misses and false alarms when those with p > t are flagged."""
        misses = np.searchsorted(self._rare_p, t, "right")
        alarms = len(self._common_p) - np.searchsorted(self._common_p, t, "right")
        return misses, alarms

    def _numbers(self, t: float, miss: float) -> dict[str, Any]:
        misses, alarms = self._mistakes(t)
        decimals = 1 if miss < 1 else 0
        return {
            "threshold": t,
            "misses": misses,
            "false alarms": alarms,
            "recall": 1 - misses / len(self._rare_p),
            "precision": metrics.precision(self.is_rare, self.p > t),
            "cost": f"{miss * misses + alarms:,.{decimals}f}",
        }


def _logit(p: Array | float) -> Array:
    with np.errstate(divide="ignore"):
        return np.clip(np.log(p) - np.log1p(-p), -_REACH, _REACH)


def cost_panel(table: Table) -> CostOfAMiss | None:
    """The panel for any table of two classes. For another table, prints why there is none."""
    classes = np.unique(table.y)
    if len(classes) == 2 and all(len(set(table.y[train])) == 2 for train, _ in _folds(table)):
        print(f"Logistic regression on {table.name}")
        return CostOfAMiss(*_held_out(table))
    print(f"No cost slider for {table.name}: it needs two classes, each of two cases or more.")
    return None


def _folds(table: Table) -> list[tuple[Array, Array]]:
    return splits.folds(table.y, min(FOLDS, len(set(table.groups))), groups=table.groups)


def _held_out(table: Table) -> tuple[Array, Array, list[Any]]:
    """Logistic regression's probabilities by grouped folds, the truth, and the classes' names."""
    classes, counts = np.unique(table.y, return_counts=True)
    common, rare = classes if counts[0] >= counts[1] else classes[::-1]
    is_rare = table.y == rare
    p = np.empty(len(is_rare))
    for train, test in _folds(table):
        fold = prepare(table.X, is_rare, train, test)
        model = LogisticRegression().fit(fold.X_train, fold.y_train)
        p[test] = model.predict_proba(fold.X_test)[:, 1]
    return p, is_rare, [common, rare]
