"""The panels of Start here and of lesson 7 draw what they count."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit

from helpers.sliders.lesson0 import YourLine
from helpers.sliders.lesson7 import CostOfAMiss


@pytest.mark.parametrize("position, tilt", list(product([-1, 0.25, 1.5], [-40, 10, 40])))
def test_the_ringed_birds_are_those_on_the_wrong_side_of_the_drawn_line(position, tilt):
    panel = YourLine()
    panel.setup(Figure())
    (mistakes,) = panel.draw(position, tilt).values()
    ends, rings = (line.get_xydata() for line in panel.plane.lines[-2:])
    line_x, line_y = ends[ends[:, 1].argsort()].T
    on_the_right = panel.X[:, 0] > np.polyval(np.polyfit(line_y, line_x, 1), panel.X[:, 1])
    wrong = on_the_right != (panel.species == "Chinstrap")
    assert np.array_equal(rings, panel.X[wrong])
    assert mistakes["your line"] == wrong.sum()


@pytest.mark.parametrize("miss", [0.1, 20, 1000])
def test_the_cost_curve_and_the_numbers_are_those_of_a_plain_count(miss):
    rng = np.random.default_rng(0)
    p = expit(rng.normal(-2, 3, 500))
    is_rare = rng.random(500) < p
    panel = CostOfAMiss(p, is_rare)
    panel.setup(Figure())
    numbers = panel.draw(miss)

    def cost(t):
        return miss * np.sum(p[is_rare] <= t) + np.sum(p[~is_rare] > t)

    curve, diamond = (line.get_xydata() for line in panel.costs.lines[-2:])
    for z, height in [*curve, *diamond]:
        assert height == pytest.approx(cost(expit(z)) / min(cost(0), cost(1)))
    assert expit(diamond[0, 0]) == pytest.approx(1 / (1 + miss))
    for row in numbers.values():
        assert miss * row["misses"] + row["false alarms"] == pytest.approx(cost(row["threshold"]))
        assert float(row["cost"].replace(",", "")) == pytest.approx(cost(row["threshold"]))
