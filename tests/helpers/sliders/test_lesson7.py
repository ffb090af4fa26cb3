"""All that lesson 7's panel shows, against scikit-learn's counts."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from harness.pictures import PanelPicture
from helpers import plots
from helpers.sliders.lesson7 import CostOfAMiss


@pytest.mark.parametrize("miss, calibrated", [(0.1, True), (20, True), (1000, True), (5, False)])
def test_cost_of_a_miss(miss, calibrated):
    rng = np.random.default_rng(0)
    p = expit(rng.normal(-2, 3, 500))
    is_rare = rng.random(500) < (p if calibrated else 1 - p)
    threshold = 1 / (1 + miss)

    def cost(t):
        return miss * np.sum(p[is_rare] <= t) + np.sum(p[~is_rare] > t)

    def numbers(t):
        (_, alarms), (misses, _) = confusion_matrix(is_rare, p > t)
        return {
            "threshold": approx(t),
            "misses": misses,
            "false alarms": alarms,
            "recall": approx(recall_score(is_rare, p > t)),
            "precision": approx(precision_score(is_rare, p > t)),
            "cost": f"{cost(t):,.1f}" if miss < 1 else f"{cost(t):,}",
        }

    panel = CostOfAMiss(p, is_rare, ["well", "ill"])
    with PanelPicture(panel, {"cost of a miss": f"{miss} × a false alarm"}) as picture:
        rows = picture.chart(x="out-of-fold probability of the rare class", y="share of the class")
        costs = picture.chart(x="threshold", y="cost ÷ cost with no model")
        for chart in (rows, costs):
            for text, place in chart.ticks("x").items():
                assert expit(place) == approx(float(text))

        for name, members in {"common: well": ~is_rare, "rare: ill": is_rare}.items():
            left_edges, shares = rows.xy(name).T
            counts, _ = np.histogram(logit(p[members]), [-np.inf, *left_edges[1:], np.inf])
            assert shares == approx(counts / members.sum())
        assert rows.xy(colour=plots.PURPLE)[:, 0] == approx([logit(threshold)] * 2)

        no_model = min(cost(0), cost(1))
        logits, curve = costs.xy(colour=plots.INK).T
        assert curve == approx([cost(t) / no_model for t in expit(logits)])
        assert costs.xy("no model")[:, 1].tolist() == [1, 1]
        height = cost(threshold) / no_model
        diamond = [logit(threshold), min(height, 1.46)]
        assert costs.xy("threshold from the costs")[0] == approx(diamond)
        assert costs.notes() == ([] if calibrated else ["the cost is off the scale"])
    assert picture.numbers == {"at 0.5": numbers(0.5), "from the costs": numbers(threshold)}


@pytest.mark.parametrize(
    "p, is_rare, cause",
    [([0.5], [0, 1], "each example"), ([2, 0], [0, 1], "probabilities"), ([0, 1], [1, 1], "True")],
)
def test_the_panel_refuses_bad_input(p, is_rare, cause):
    with pytest.raises(ValueError, match=cause):
        CostOfAMiss(p, is_rare)
