"""What a model comparison found, in words and in charts. Each names the table that it is about."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.own_data import charts
from helpers.own_data.contest import cross_validation as cv
from helpers.own_data.contest.metric import Metric, rare_class
from helpers.own_data.contest.size_limit import FEWEST_ROWS
from helpers.own_data.contest.uncertainty import independent_rows, noise, wilson
from helpers.own_data.refusal import Refusal
from helpers.own_data.tables.load import Table
from helpers.own_data.tables.messages import listed
from helpers.plots.charts import table_text

FEW_ROWS = 25  # with fewer, a recall can be out by more than 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """For each method, `scores` has a number for each fold, and `recalls` one for each class."""

    table: Table
    sample: Table  # the rows that were used: the table itself, unless a quick run sampled it
    quick: bool
    metric: Metric
    Cs: Sequence[float]
    methods: dict[str, Any]  # the simplest first
    own: list[str]  # the learner's
    unjudged: list[str]  # left out, as they give nothing that the metric can judge
    gammas: dict[str, dict[str, float]]  # the settings that RBF candidates were given
    scores: dict[str, Array]
    recalls: dict[str, Array]

    @property
    def top(self) -> str:
        return self._ranked()[0]

    @property
    def unbeaten(self) -> list[str]:
        """The top method and those within its noise, the simplest first."""
        return [name for name in self.methods if not self._beats(self.top, name)]

    @property
    def simplest(self) -> str:
        """Of the unbeaten methods that score better than the baseline. `top` is the better bet."""
        ranked = self._ranked()
        useful = ranked[: ranked.index("baseline")] if "baseline" in ranked else ranked
        return next((name for name in self.unbeaten if name in useful), self.top)

    def best_C(self, method: str) -> float:
        """The C that the inner folds choose, given all the rows that were compared."""
        self._require(method)
        y = np.searchsorted(self.metric.classes, self.sample.y)
        inner = []
        if cv.can_choose_C(y, self.Cs):
            inner = cv.inner_folds(self.sample.X, y, self.sample.groups, held_out=np.arange(0))
        return cv.Scorer(self.metric, self.Cs).choose_C(self.methods[method], inner)

    def plot_scores(self) -> None:
        """A dot for each method's score in each fold."""
        charts.plot_scores(self.scores, self._measure, self.sample.name)

    def show_recalls(self, *methods: str) -> None:
        """Each class's recall with its interval. By default, of the top and the simplest method."""
        methods = methods or tuple(dict.fromkeys([self.top, self.simplest]))
        self._require(*methods)
        counts = np.unique(self.sample.y, return_counts=True)[1]
        cases = independent_rows(self.sample.y, self.sample.groups)
        bars = {name: (self.recalls[name], *wilson(self.recalls[name], cases)) for name in methods}
        charts.plot_intervals(bars, self.sample.y, self.sample.name)
        rows: dict[Any, dict[str, Any]] = {}
        for j in np.argsort(-counts, kind="stable"):
            row = {"examples": counts[j]}
            for name, (recall, low, high) in bars.items():
                row[name] = f"{recall[j]:.2f} ({low[j]:z.2f} to {high[j]:.2f})"
            rows[self.metric.classes[j]] = row
        print(f"Recalls on {self.sample.name}, with 95% intervals\n{table_text(rows)}")
        if self._is_grouped:
            print(
                "The intervals allow for the groups: rows that belong together count as one case."
            )
        if not self.metric.judges_labels:
            print(f"These come from naming the likeliest class, which {self.metric.name} ignores.")

    def __repr__(self) -> str:
        top = self.top
        rows = {}
        for name in self._ranked():
            gaps = self._gaps(top, name)
            verdict = "behind" if self._beats(top, name) else "within the noise"
            rows[name] = {
                "score": self.scores[name].mean(),
                "gap": gaps.mean(),
                "noise": noise(gaps),
                "verdict": verdict,
            }
        rows[top] |= {"gap": "", "noise": "", "verdict": "top"}
        remarks = [textwrap.fill(text, 100, subsequent_indent="  ") for text in self._remarks()]
        return "\n".join([f"{self.sample.name}: {self._measure}", table_text(rows), "", *remarks])

    def _remarks(self) -> list[str]:
        remarks = [self._advice()]
        if self._is_grouped:
            groups = self.sample.groups
            remarks.append(
                f"The {len(groups):,} rows form {len(np.unique(groups)):,} groups, and no model "
                "was tested on a group that it trained on."
            )
        if "baseline" in self.unbeaten:
            remarks.append("No method is clearly better than the baseline, which uses no feature.")
        else:
            remarks += self._linear_or_not()
        if self.unjudged:
            remarks.append(f"Left out, as they give no probabilities: {listed(self.unjudged, 30)}.")
        if self.gammas:
            remarks.append(
                f"With no gamma given, {listed(self.gammas)} got 1 ÷ the number of features: "
                f"1/{self.table.X.shape[1]}."
            )
        return remarks + self._small_classes() + self._shortcuts()

    def _advice(self) -> str:
        if self.simplest == self.top:
            return f"Top: {self.top}."
        gap = self._gaps(self.top, self.simplest).mean()
        return (
            f"Top: {self.top}. Take it, unless a simpler candidate is worth its gap to you "
            f"({self.simplest}: {gap:z.3f}). Within the noise does not mean equal."
        )

    def _shortcuts(self) -> list[str]:
        if not self.quick:
            return []
        remark = "This was a quick comparison, at C = 1 alone."
        if self.sample is not self.table:
            remark += (
                f" It used a stratified sample, {len(self.sample.y):,} of the "
                f"{len(self.table.y):,} rows. A rare class keeps up to {FEWEST_ROWS} rows, even "
                "beyond its share. With all the rows, the scores could be better and their order "
                "different."
            )
        return [remark]

    def _small_classes(self) -> list[str]:
        remarks = []
        unit = "groups" if self._is_grouped else "examples"
        y, groups = self.sample.y, self.sample.groups
        cases = {label: len(set(groups[y == label])) for label in self.metric.classes.tolist()}
        if small := [f"{label!r} ({n})" for label, n in cases.items() if n < FEW_ROWS]:
            names = ", ".join(small[:10])
            if len(small) > 10:
                names += f", and {len(small) - 10} more"
            remarks.append(f"Too small to judge, with under {FEW_ROWS} {unit}: {names}.")
        if min(cases.values()) < cv.FOLDS:
            remarks.append("Some folds lack a class, so the noise is only a rough guide.")
        return remarks

    def _linear_or_not(self) -> list[str]:
        linear = [name for name in self._ranked() if name not in ("baseline", "forest", *self.own)]
        if "forest" not in self.scores or not linear:
            return []
        best = "the best linear method"
        if self._beats("forest", linear[0]):
            return [f"A linear model is not enough: the forest is clearly ahead of {best}."]
        if self._beats(linear[0], "forest"):
            return [
                f"A linear model is enough, as far as the forest can tell: it is behind {best}."
            ]
        return [f"A linear model may be enough: this table cannot tell the forest from {best}."]

    @property
    def _is_grouped(self) -> bool:
        return cv.groups_to_split_by(self.sample.groups) is not None

    @property
    def _measure(self) -> str:
        name = self.metric.name
        classes = self.metric.classes.tolist()
        if name == "cost":
            name = "cost per example"
        elif name == "average precision" and len(classes) > 2:
            name += " of each class"
        elif name == "average precision":
            name += f" of {classes[rare_class(self.metric.counts)]!r}"
        better = "higher" if self.metric.sign > 0 else "lower"
        return f"{name}, {better} is better"

    def _ranked(self) -> list[str]:
        means = {name: scores.mean().round(9) for name, scores in self.scores.items()}
        return sorted(means, key=lambda name: -self.metric.sign * means[name])

    def _gaps(self, first: str, second: str) -> Array:
        return self.metric.sign * (self.scores[first] - self.scores[second])

    def _beats(self, first: str, second: str) -> bool:
        gaps = self._gaps(first, second)
        return bool(gaps.mean() > noise(gaps) + 1e-9)  # by more than rounding

    def _require(self, *methods: str) -> None:
        if unknown := [name for name in methods if name not in self.methods]:
            raise Refusal(
                f"There is no method {listed(unknown)}. Choose from {listed(self.methods, 30)}."
            )
