"""All that lesson 2's panels show, against scikit-learn's fit and SciPy's normal distribution."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import norm

from harness.pictures import PanelPicture
from harness.references import cloud_scores, logistic
from helpers import datasets, oversample, plots, sample_attributes, smote, undersample
from helpers.sliders.lesson2 import RatioAndThreshold, Samplers

NAMES = ["common", "rare"]
BLACK_LINE = {"colour": plots.INK, "line": "-"}


def assert_boundary(plane, model, level, notes=()):
    plane.assert_lines(plane.marks(**BLACK_LINE), model.decision_function, [level])
    at_corners = model.decision_function(plane.corners)
    if not at_corners.min() < level < at_corners.max():
        notes = [*notes, "boundary out of sight"]
    assert "\n".join(plane.notes()) == "\n".join(notes)


@pytest.mark.parametrize("count, threshold", [(1000, 0.5), (1000, 0.01), (20, 0.9), (1, 0.9)])
def test_ratio_and_threshold(count, threshold):
    X, y = datasets.two_blobs(1000, count, 2)
    model = logistic(X, y)
    common, rare = cloud_scores(model.coef_[0], model.intercept_[0], d=2)
    cut = logit(threshold)

    def precision(z):
        return count * rare.sf(z) / (count * rare.sf(z) + 1000 * common.sf(z))

    positions = {"class ratio": f"1000:{count}", "threshold": f"{threshold}"}
    with PanelPicture(RatioAndThreshold(), positions) as picture:
        plane = picture.chart("Training points and boundary", "$x_1$", "$x_2$")
        plane.assert_points(X, y, NAMES)
        assert_boundary(plane, model, cut)

        roc = picture.chart("ROC curve", "false positive rate", "recall")
        fpr, recall = roc.xy(**BLACK_LINE).T
        assert np.ptp(recall) == approx(1) and fpr == approx(common.sf(rare.isf(recall)), abs=1e-4)
        assert roc.xy("at this threshold")[0] == approx([common.sf(cut), rare.sf(cut)], abs=1e-4)
        assert roc.xy("guessing").tolist() == [[0, 0], [1, 1]]

        pr = picture.chart("Precision-recall curve", "recall", "precision")
        recall, curve = pr.xy(**BLACK_LINE).T
        assert np.ptp(recall) == approx(1) and curve == approx(
            precision(rare.isf(recall)), abs=1e-4
        )
        assert pr.xy("at this threshold")[0] == approx([rare.sf(cut), precision(cut)], abs=1e-4)
        assert pr.xy("guessing")[:, 1] == approx([y.mean()] * 2)
    expected = {
        "accuracy": (count * rare.sf(cut) + 1000 * common.cdf(cut)) / (count + 1000),
        "recall": rare.sf(cut),
        "precision": precision(cut),
        "BA": (rare.sf(cut) + common.cdf(cut)) / 2,
        "AUC": norm.cdf((rare.mean() - common.mean()) / (rare.std() * np.sqrt(2))),
        "AP": precision(rare.isf((np.arange(20_000) + 0.5) / 20_000)).mean(),
    }
    assert picture.numbers == {"on unlimited test points": approx(expected, abs=2e-4)}


@pytest.mark.parametrize(
    "sampler, count, resample, notes",
    [
        ("none", 25, None, []),
        ("undersample", 25, undersample, []),
        ("duplicate", 250, oversample, []),
        ("attribute-wise", 25, sample_attributes, []),
        ("attribute-wise", 1, oversample, ["one point can only be copied"]),
        ("SMOTE", 25, smote, []),
        ("SMOTE", 1, None, ["SMOTE needs two rare points"]),
    ],
)
def test_samplers(sampler, count, resample, notes):
    X, y = datasets.two_blobs(500, count, 2)
    if resample:
        X, y = resample(X, y)
    model = logistic(X, y)
    given = 500 + count

    with PanelPicture(Samplers(), {"sampler": sampler, "class ratio": f"500:{count}"}) as picture:
        plane = picture.chart("The points that the model is given", "$x_1$", "$x_2$")
        plane.assert_points(X[:given], y[:given], NAMES)
        assert plane.xy("added") == approx(X[given:])
        assert_boundary(plane, model, 0, notes)

        profile = picture.chart("The probability of rare, along $x_2 = 0$", "$x_1$", "probability")
        x, fitted = profile.xy("model").T
        assert fitted == approx(model.predict_proba(np.c_[x, 0 * x])[:, 1], abs=1e-4)
        true_logit = np.log(count * norm.pdf(x, 1) / (500 * norm.pdf(x, -1)))
        assert profile.xy("truth") == approx(np.c_[x, expit(true_logit)])
    common, rare = cloud_scores(model.coef_[0], model.intercept_[0], d=2)
    fpr, recall = common.sf(0), rare.sf(0)
    precision = count * recall / (count * recall + 500 * fpr)
    expected = {"recall": recall, "FPR": fpr, "precision": precision, "BA": (recall + 1 - fpr) / 2}
    assert picture.numbers == {"on unlimited test points": approx(expected, abs=1e-4)}
