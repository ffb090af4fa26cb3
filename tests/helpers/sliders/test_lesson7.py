import pytest

from helpers.sliders.lesson7 import CostOfAMiss


@pytest.mark.parametrize(
    "p, is_rare, cause",
    [([0.5], [0, 1], "each row"), ([2, 0], [0, 1], "probabilities"), ([0, 1], [1, 1], "True")],
)
def test_the_panel_refuses_bad_input(p, is_rare, cause):
    with pytest.raises(ValueError, match=cause):
        CostOfAMiss(p, is_rare)
