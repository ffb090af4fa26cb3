"""All that lesson 1's panel shows, against scikit-learn's fits and SciPy's normal distribution."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from harness.pictures import PanelPicture
from harness.references import cloud_recalls, one_vs_rest
from helpers import datasets
from helpers.sliders.lesson1 import MiddleClass

NAMES = ["left", "middle", "right"]


@pytest.mark.parametrize(
    "middle, C, d", [(300, 1, 3), (30, 1, 3), (30, 1, 5), (1, 1e-4, 1), (300, 1e-4, 5), (1, 100, 5)]
)
def test_middle_class(middle, C, d):
    centres = np.array([(-d, 0), (0, 0), (d, 0)])
    X, y = datasets.blobs([300, middle, 300], centres)
    W, b = one_vs_rest(X, y, C)

    def winner(places):
        return (places @ W.T + b).argmax(axis=-1)

    positions = {"class ratio": f"300:{middle}:300", "C": f"{C:g}", "distance d": f"{d}"}
    with PanelPicture(MiddleClass(), positions) as picture:
        plane = picture.chart("Where each class has the top score", "$x_1$", "$x_2$")
        plane.assert_points(X, y, NAMES)
        plane.assert_regions(map(picture.colour, NAMES), winner)
        view = np.stack(np.meshgrid(np.linspace(-8.5, 8.5, 1701), np.linspace(-4, 4, 41)), axis=-1)
        assert plane.notes() == ([] if 1 in winner(view) else ["no middle region in sight"])

        profile = picture.chart("The three models along $x_2 = 0$", "$x_1$", "probability")
        for j, name in enumerate(NAMES):
            x, p = profile.xy(name).T
            assert np.ptp(x) == 17 and p == approx(expit(W[j, 0] * x + b[j]), abs=1e-4)
    recalls = dict(zip(NAMES, cloud_recalls(W, b, centres)))
    assert picture.numbers == {"recall on fresh points": approx(recalls, abs=2e-4)}
