"""Lesson 2's panels against scikit-learn's fit and SciPy's normal distribution."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.integrate import quad
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from helpers import datasets, oversample, plots, sample_attributes, smote, undersample
from helpers.sliders.lesson2 import RatioAndThreshold, Samplers


def drawn(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    (numbers,) = panel.draw(**values).values()
    return panel, numbers


def reference(X, y):
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    w, b = model.coef_[0], model.intercept_[0]
    common, rare = (norm(w @ (x, 0) + b, np.hypot(*w)) for x in (-1, 1))
    return model, common, rare  # with the distribution of each class's scores


def ink(ax):
    (line,) = (x for x in ax.lines if x.get_color() == plots.INK and len(x.get_xdata()))
    return line.get_xydata()


@pytest.mark.parametrize("count, threshold", list(product([1, 10, 1000], [0.01, 0.5, 0.9])))
def test_the_ratio_panel_shows_exact_numbers_and_curves(count, threshold):
    panel, numbers = drawn(RatioAndThreshold, rare=count, threshold=threshold)
    _, common, rare = reference(*datasets.two_blobs(1000, count, 2))
    cut = logit(threshold)

    def precision(z):
        return count * rare.sf(z) / (count * rare.sf(z) + 1000 * common.sf(z))

    assert numbers == pytest.approx(
        {
            "accuracy": (count * rare.sf(cut) + 1000 * common.cdf(cut)) / (count + 1000),
            "recall": rare.sf(cut),
            "precision": precision(cut),
            "BA": (rare.sf(cut) + common.cdf(cut)) / 2,
            "AUC": norm.cdf((rare.mean() - common.mean()) / (rare.std() * np.sqrt(2))),
            "AP": quad(lambda z: precision(z) * rare.pdf(z), *rare.ppf([1e-9, 1 - 1e-9]))[0],
        },
        abs=2e-4,
    )
    fpr, recall = ink(panel.roc).T
    assert fpr == pytest.approx(common.sf(rare.isf(recall)), abs=1e-4)
    recall, precisions = ink(panel.pr).T
    assert precisions == pytest.approx(precision(rare.isf(recall)), abs=1e-4)
    diamonds = np.ravel([ax.lines[-1].get_xydata() for ax in (panel.roc, panel.pr)])
    expected = [common.sf(cut), rare.sf(cut), rare.sf(cut), precision(cut)]
    assert diamonds == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [1, 5, 20, 1000])
def test_the_boundary_lies_at_the_threshold_or_a_note_says_it_is_out_of_sight(count):
    model, _, _ = reference(*datasets.two_blobs(1000, count, 2))
    at_corners = model.predict_proba(list(product([-5, 5], [-4, 4])))[:, 1]
    for threshold in (0.01, 0.5, 0.9):
        panel, _ = drawn(RatioAndThreshold, rare=count, threshold=threshold)
        in_sight = at_corners.min() < threshold < at_corners.max()
        notes = [text.get_text() for text in panel.plane.texts]
        assert notes == ([] if in_sight else ["boundary out of sight"])
        if in_sight:
            assert model.predict_proba(ink(panel.plane))[:, 1] == pytest.approx(threshold, abs=1e-5)


SAMPLERS = {
    "none": lambda X, y: (X, y),
    "undersample": undersample,
    "duplicate": oversample,
    "attribute-wise": sample_attributes,
    "SMOTE": lambda X, y: smote(X, y) if y.sum() > 1 else (X, y),
}


@pytest.mark.parametrize("sampler, count", list(product(SAMPLERS, [1, 250])))
def test_the_sampler_panel_shows_exact_numbers_and_probabilities(sampler, count):
    panel, numbers = drawn(Samplers, sampler=sampler, rare=count)
    model, common, rare = reference(*SAMPLERS[sampler](*datasets.two_blobs(500, count, 2)))
    fpr, recall = common.sf(0), rare.sf(0)
    precision = count * recall / (count * recall + 500 * fpr)
    expected = {"recall": recall, "FPR": fpr, "precision": precision, "BA": (recall + 1 - fpr) / 2}
    assert numbers == pytest.approx(expected, abs=1e-4)

    x, fitted = ink(panel.profile).T
    assert fitted == pytest.approx(model.predict_proba(np.c_[x, 0 * x])[:, 1], abs=1e-4)
    true_logit = np.log(count * norm.pdf(x, 1) / (500 * norm.pdf(x, -1)))
    assert panel.profile.lines[-1].get_ydata() == pytest.approx(expit(true_logit))
    if count > 1:
        assert model.decision_function(ink(panel.plane)) == pytest.approx(0, abs=1e-4)
