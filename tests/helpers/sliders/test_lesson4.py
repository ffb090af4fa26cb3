"""All that lesson 4's panels show, against scikit-learn's fits."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

from harness.pictures import PanelPicture
from harness.references import logistic
from helpers import datasets, plots
from helpers.sliders.lesson4 import ShiftWeights, TwoFits

AXES = "bill length (sd)", "flipper length (sd)"


@pytest.mark.parametrize("bill, flipper", [(0, 0), (-3, 3), (3, -3)])
def test_shift_weights(bill, flipper):
    X_mm, species = datasets.penguins()
    X = scale(X_mm)
    model = logistic(X, species)
    shifted = model.coef_ - (bill, flipper)

    def numbers(W):
        Z = X @ W.T + model.intercept_ - model.intercept_.mean()
        P = softmax(Z, axis=1)
        loss = log_loss(species, P, normalize=False)
        penalty = np.sum(W**2) / 2
        first_bird = {"first bird's Adelie score": Z[0, 0], "its probability": P[0, 0]}
        totals = {"total loss": loss, "penalty": penalty, "J": loss + penalty}
        return approx(first_bird | totals, abs=1e-5)

    with PanelPicture(
        ShiftWeights(), {"ψ, bill": f"{bill}", "ψ, flipper": f"{flipper}"}
    ) as picture:
        weights = picture.chart("The shifted weights", "weight of bill", "weight of flipper")
        for name, tip in zip(model.classes_, shifted):
            assert weights.xy(name) == approx(np.array([(0, 0), tip]), abs=1e-5)
            assert weights.ax.viewLim.contains(*tip)
        assert weights.xy(colour=plots.GREY) == approx(shifted[[0, 1, 2, 0]], abs=1e-5)
        assert np.nanmax(np.abs(weights.xy(colour="0.88").prod(axis=1))) == 0  # the two axes

        plane = picture.chart("What the shifted weights predict", *AXES)
        plane.assert_points(X, species)
        colours = map(picture.colour, model.classes_)
        plane.assert_regions(colours, lambda places: model.predict_proba(places).argmax(axis=1))
    assert picture.numbers == {"as fitted": numbers(model.coef_), "shifted": numbers(shifted)}


@pytest.mark.parametrize(
    "C, other, factor, notes",
    [
        (0.02, "C", 1, []),
        (100, "2C", 2, []),
        (0.001, "4C", 4, ["one boundary out of sight"]),
        (0.001, "C / 2", 0.5, ["both boundaries out of sight"]),
    ],
)
def test_two_fits(C, other, factor, notes):
    X_mm, species = datasets.penguins(species=["Adelie", "Chinstrap"])
    X = scale(X_mm)
    # On two classes, softmax at C is logistic regression at 2C.
    first, second = logistic(X, species, 2 * C), logistic(X, species, factor * C)

    def numbers(model, its_C, gap):
        weights = dict(zip(["bill", "flipper", "intercept"], [*model.coef_[0], *model.intercept_]))
        return approx({"C": f"{its_C:g}", **weights, "largest gap in p": gap}, abs=1e-5)

    positions = {"softmax's C": f"{C}", "logistic regression gets": other}
    with PanelPicture(TwoFits(), positions) as picture:
        plane = picture.chart("The two boundaries", *AXES)
        profile = picture.chart(x=AXES[0], y="probability of Chinstrap")
        plane.assert_points(X, species)
        for name, model in {"softmax": first, "logistic regression": second}.items():
            plane.assert_lines(plane.marks(name), model.decision_function, [0])
            x, p = profile.xy(name).T
            assert p == approx(model.predict_proba(np.c_[x, 0 * x])[:, 1], abs=1e-5)
        hidden = sum(len(set(model.predict(plane.corners))) == 1 for model in (first, second))
        assert plane.notes() == notes and bool(hidden) == bool(notes)
    gap = np.abs(first.predict_proba(X) - second.predict_proba(X)).max()
    assert picture.numbers == {
        "softmax, θ₂ − θ₁": numbers(first, C, ""),
        "logistic regression, w": numbers(second, factor * C, gap),
    }
