"""Lesson 4: shifting softmax's weights, and two-class softmax against logistic regression."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers import LogisticRegression, SoftmaxRegression, datasets, plots, splits
from helpers.arrays import Array
from helpers.sliders import Choice, Panel, Readout, Slider, log_steps

_SCALED: dict[str, Any] = {"xlabel": "bill length (sd)", "ylabel": "flipper length (sd)"}
_SHIFTS = [half / 2 for half in range(-6, 7)]
_SITE_CS = [0.001, 0.005, 0.02, 0.1, 1, 10, 100]
_FACTORS = {"C / 2": 0.5, "C": 1, "2C": 2, "4C": 4}
_SOFTMAX: dict[str, Any] = {"color": plots.PURPLE, "ls": "-", "lw": 3.5, "alpha": 0.55}
_LOGISTIC: dict[str, Any] = {"color": plots.INK, "ls": "--", "lw": 1.2}


class ShiftWeights(Panel):
    """Subtract one vector from every class's weights, and predict with what is left."""

    alt = (
        "The three species' weight vectors, drawn from the origin, beside the regions that "
        "those weights give to the penguins."
    )
    controls = {
        "bill": Slider("ψ, bill", _SHIFTS, 0, site=[-3, -2.5, -1, 0, 1, 2, 3]),
        "flipper": Slider("ψ, flipper", _SHIFTS, 0, site=[-3, -1, 0, 1, 3]),
    }

    def __init__(self) -> None:
        X_mm, self.species = datasets.penguins()
        self.X = splits.standardise(X_mm)

    def setup(self, figure: Figure) -> None:
        self.weights, self.plane = figure.subplots(1, 2)
        self.weights.set(xlim=(-7, 7), ylim=(-6, 7), aspect=1, title="The shifted weights")
        self.weights.set(xlabel="weight of bill", ylabel="weight of flipper")
        self.weights.plot([-7, 7, np.nan, 0, 0], [0, 0, np.nan, -6, 7], color="0.88", lw=0.8)
        self.plane.set(xlim=(-2.8, 3.2), ylim=(-2.6, 2.6), aspect=1, **_SCALED)
        self.plane.set_title("What the shifted weights predict")
        for name in np.unique(self.species):
            look = {"color": plots.colour(name), "marker": plots.marker(name), "ls": "none"}
            self.plane.plot([], [], label=name, **look)
        plots.legend(figure)

    def draw(self, bill: float, flipper: float) -> Readout:
        model = SoftmaxRegression(C=1).fit(self.X, self.species)
        fitted = self._numbers(model)
        model.coef_ = model.coef_ - (bill, flipper)
        self.weights.plot(*model.coef_[[0, 1, 2, 0]].T, color=plots.GREY, ls=":", lw=1)
        for name, (right, up) in zip(model.classes_, model.coef_):
            look = {"color": plots.colour(name), "marker": plots.marker(name), "markevery": [1]}
            self.weights.plot([0, right], [0, up], ls="-", ms=8, **look)
        plots.regions(self.plane, model)
        plots.points(self.plane, self.X, self.species, ms=4)
        return {"as fitted": fitted, "shifted": self._numbers(model)}

    def _numbers(self, model: SoftmaxRegression) -> dict[str, float]:
        P = model.predict_proba(self.X)
        loss = -np.log(P[self.species[:, None] == model.classes_]).sum()
        penalty = np.sum(model.coef_**2) / 2
        return {
            "first bird's Adelie score": model.decision_function(self.X[:1])[0, 0],
            "its probability": P[0, 0],
            "total loss": loss,
            "penalty": penalty,
            "J": penalty + loss,
        }


class TwoFits(Panel):
    """Fit both models to two species, and look for the C at which they coincide."""

    alt = (
        "The boundaries of softmax and of logistic regression between Adelie and Chinstrap "
        "penguins, beside the two models' probability curves."
    )
    controls = {
        "C": Slider("softmax's C", log_steps(0.001, 100), 0.02, site=_SITE_CS),
        "other": Choice("logistic regression gets", list(_FACTORS), "C"),
    }

    def __init__(self) -> None:
        X_mm, self.species = datasets.penguins(species=["Adelie", "Chinstrap"])
        self.X = splits.standardise(X_mm)

    def setup(self, figure: Figure) -> None:
        self.plane, self.profile = figure.subplots(1, 2)
        self.plane.set(xlim=(-3.5, 3.5), ylim=(-3, 3.6), aspect=1, **_SCALED)
        self.plane.set_title("The two boundaries")
        self.profile.set(xlim=(-3, 3), ylim=(-0.02, 1.02), title="For a bird of average flipper")
        self.profile.set(xlabel=_SCALED["xlabel"], ylabel="probability of Chinstrap")
        plots.points(self.plane, self.X, self.species, ms=4)
        self.profile.plot([], [], label="softmax", **_SOFTMAX)
        self.profile.plot([], [], label="logistic regression", **_LOGISTIC)
        plots.legend(figure)

    def draw(self, C: float, other: str) -> Readout:
        softmax = SoftmaxRegression(C).fit(self.X, self.species)
        logistic = LogisticRegression(_FACTORS[other] * C).fit(self.X, self.species)
        # With two classes, only the difference between softmax's two scores matters.
        w = softmax.coef_[1] - softmax.coef_[0]
        b = softmax.intercept_[1] - softmax.intercept_[0]
        first = self._draw_fit(softmax, w, b, _SOFTMAX)
        second = self._draw_fit(logistic, logistic.coef_[0], logistic.intercept_[0], _LOGISTIC)

        hidden = [line for line in self.plane.lines[-2:] if not np.size(line.get_xdata())]
        if len(hidden) == 1:
            plots.note(self.plane, "one boundary out of sight")
        elif len(hidden) == 2:
            plots.note(self.plane, "both boundaries out of sight")
        gap = np.abs(logistic.predict_proba(self.X) - softmax.predict_proba(self.X)).max()
        return {
            "softmax, θ₂ − θ₁": first | {"largest gap in p": ""},
            "logistic regression, w": second | {"largest gap in p": gap},
        }

    def _draw_fit(self, model: Any, w: Array, b: float, look: dict[str, Any]) -> dict[str, Any]:
        """Draw the boundary and the curve, and return the model's numbers."""
        plots.line(self.plane, w, b, **look)
        row = np.linspace((-3, 0), (3, 0), 121)
        self.profile.plot(row[:, 0], model.predict_proba(row)[:, 1], **look)
        return {"C": f"{model.C:g}", "bill": w[0], "flipper": w[1], "intercept": b}
