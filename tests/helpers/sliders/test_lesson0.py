"""All that the start page's panel shows, against a plain count and scikit-learn's fit."""

import numpy as np
import pytest
from pytest import approx
from sklearn.preprocessing import scale

from harness.pictures import PanelPicture
from harness.references import logistic
from helpers import datasets, plots
from helpers.sliders.lesson0 import YourLine


@pytest.mark.parametrize("position, tilt", [(-1, -40), (0.25, 10), (1.5, 40)])
def test_your_line(position, tilt):
    X_mm, species = datasets.penguins(species=["Adelie", "Chinstrap"])
    X = scale(X_mm)

    def right_of_the_line(places):
        return places[:, 0] - position - places[:, 1] * np.tan(np.radians(tilt))

    wrong = (right_of_the_line(X) > 0) != (species == "Chinstrap")
    fitted = np.sum(logistic(X, species).predict(X) != species)
    with PanelPicture(YourLine(), {"position": f"{position}", "tilt": f"{tilt}°"}) as picture:
        plane = picture.chart(x="bill length (sd)", y="flipper length (sd)")
        plane.assert_points(X, species)
        plane.assert_lines(plane.marks(colour=plots.INK, line="-"), right_of_the_line, [0])
        assert plane.xy("on the wrong side") == approx(X[wrong])
    mistakes = {"your line": wrong.sum(), "a fitted line": fitted}
    assert picture.numbers == {f"mistakes in {len(X)} birds": mistakes}
