import numpy as np
import pytest
from scipy.special import expit

from helpers import gradient_check

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("scale", 10.0 ** np.arange(-9, 7))
def test_the_verdict_does_not_depend_on_the_size_of_the_features(scale):
    x, y = scale * np.array([3000, 3500, 5000, 6000]), np.array([0, 1, 0, 1])

    def check(factor):
        return gradient_check(
            lambda w: np.sum(np.log(1 + np.exp(w * x)) - y * w * x),
            lambda w: [factor * (expit(w * x) - y) @ x],
            [1e-4 / scale],
        )

    assert check(1).passed
    assert not any(check(factor).passed for factor in (1 / 4, 1.0001, -1, 0))


def test_a_step_that_is_lost_in_rounding_does_not_pass_a_gradient_of_zero():
    assert not gradient_check(lambda w: 1e6 + w.sum(), np.zeros_like, [1.0]).passed
    assert gradient_check(lambda w: 1e6, np.zeros_like, [1.0]).passed


@pytest.mark.parametrize(
    ("loss", "gradient"), [(lambda w: np.inf, np.ones_like), (np.sum, lambda w: w * np.nan)]
)
def test_a_loss_or_gradient_that_is_not_finite(loss, gradient):
    with pytest.raises(ValueError, match="NaN or infinite"):
        gradient_check(loss, gradient, [1.0])
