"""The language model against plain calculations, and lesson 10's verdicts on other seeds."""

from itertools import accumulate

import numpy as np
import pytest
from pytest import approx
from scipy.special import log_softmax, softmax

from helpers import datasets, language, metrics
from helpers.language import ALPHABET, encode


def test_the_examples_are_the_novels_windows_with_the_end_held_out():
    text = datasets.novel()
    (contexts, y), (test_contexts, y_test) = language.novel_examples()
    assert "".join(ALPHABET[j] for j in [*contexts[0], *y, *y_test]) == text
    assert len(y_test) == 40_000
    assert "".join(ALPHABET[j] for j in test_contexts[-1]) == text[-5:-1]


def test_the_lookup_is_the_product_with_one_hot_contexts():
    W, c, Theta, b = network = language.train_network(5)
    contexts = np.random.default_rng(0).integers(27, size=(9, 4))
    X = np.eye(27)[contexts].reshape(9, 108)
    assert language.logits(network, contexts) == approx((X @ W.T + c).clip(0) @ Theta.T + b)


@pytest.mark.parametrize("mass", [0.01, 0.5, 0.9, 1])
def test_top_p_keeps_the_fewest_classes_that_reach_the_mass(mass):
    P = np.random.default_rng(0).dirichlet(np.ones(6), size=30)
    for p, kept in zip(P, language.top_p(P, mass)):
        ranked = sorted(p, reverse=True)
        count = 1 + sum(total < mass for total in accumulate(ranked))
        assert sorted(p[kept], reverse=True) == ranked[:count]


def test_letters_are_drawn_in_proportion_from_the_tempered_set():
    b = np.full(27, -50.0)
    b[1:4] = np.log([0.6, 0.3, 0.1]) * 2
    no_context = [np.zeros((1, 108)), np.zeros(1), np.zeros((27, 1)), b]
    text = language.write(no_context, "    ", 1500, T=2, mass=0.8)
    assert set(text[4:]) == {"a", "b"}
    assert text.count("a") / 1500 == approx(2 / 3, abs=0.04)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": "Mr Darcy"}, "small letters"),
        ({"prompt": "mr"}, "at least 4"),
        ({"T": 0}, "above 0"),
        ({"mass": 0}, "at most 1"),
    ],
)
def test_bad_input_is_explained(options, words):
    with pytest.raises(ValueError, match=words):
        language.write(language.train_network(0), **{"prompt": "jane", "length": 5} | options)


def test_the_shared_network_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        language.trained_network()[0][:] = 0


@pytest.mark.parametrize("seed", [1, 2])
def test_the_lessons_verdicts_do_not_rest_on_its_seed(seed):
    network = language.train_network(language.STEPS, seed)
    (_, y), (contexts, y_test) = language.novel_examples()
    Z, prior = language.logits(network, contexts), np.bincount(y) / len(y)
    truth = np.arange(len(y_test)), y_test
    is_rare = np.isin(y_test, np.argsort(prior)[:6])

    bits = [-log_softmax(Z / T, axis=1)[truth].mean() / np.log(2) for T in (0.5, 1, 2)]
    assert bits[1] == min(bits) < 2.2
    four = np.array([encode(typed) for typed in [" tha", " thi", "d wa", "d wi"]])
    assert language.logits(network, four)[:, encode("ts")].argmax(axis=1).tolist() == [0, 1, 1, 0]

    samples = [language.write(network, "elizabeth ", 1000, T, seed=seed) for T in (0.1, 0.5, 1, 2)]
    real = [np.mean([w in language.novel_words() for w in text.split()]) for text in samples]
    assert min(real[:2]) > real[2] > real[3]
    assert len(set(samples[0].split())) < len(set(samples[2].split())) / 2

    covered = language.top_p(softmax(Z, axis=1), 0.9)[truth]
    assert covered.mean() > 0.9 > 0.8 > covered[is_rare].mean()
    assert all(covered[y_test == j].mean() < 0.4 for j in encode("jq"))

    both = [Z, Z - np.log(prior)]
    plain, adjusted = (np.sum(logits >= logits[truth][:, None], axis=1) for logits in both)
    assert round(160 * plain.mean() / 60) == 8 and adjusted.mean() > plain.mean() + 0.5
    assert adjusted[is_rare].mean() / plain[is_rare].mean() == approx(0.5, abs=0.1)
    before, after = (metrics.balanced_accuracy(y_test, logits.argmax(axis=1)) for logits in both)
    assert after > before + 0.04
