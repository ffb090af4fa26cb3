import numpy as np
import pytest
from scipy.stats import norm

from helpers import datasets
from helpers.sliders.exact_rates import normal_cdf, positive_rates


def test_the_normal_distribution_keeps_its_digits_in_the_tail():
    z = np.linspace(-30, 8, 77)
    assert np.allclose(normal_cdf(z), norm.cdf(z), rtol=1e-10, atol=0)


@pytest.mark.parametrize("seed", range(5))
def test_the_rates_are_those_of_a_large_sample(seed):
    rng = np.random.default_rng(seed)
    w, b, d = rng.normal(size=2), rng.normal(), rng.uniform(0, 4)
    X, y = datasets.two_blobs(100_000, 100_000, d, seed)
    sampled = np.bincount(y, X @ w + b > 0) / 100_000
    assert positive_rates(w, b, d) == pytest.approx(sampled, abs=0.006)


@pytest.mark.parametrize("b, rate", [(-1, 0), (0, 0), (1, 1)])
def test_without_weights_every_row_gets_the_same_answer(b, rate):
    assert positive_rates([[0, 0]], [b], d=2) == (rate, rate)
