"""Lesson 10's language model: a network with one hidden layer, which predicts a novel's letters.

The lesson writes all of this out, and checks that its own code gives the same results.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from helpers import datasets
from helpers.arrays import Array, product
from helpers.solvers.log_loss import softmax

ALPHABET = " abcdefghijklmnopqrstuvwxyz"
CONTEXT = 4  # letters
HELD_OUT = 40_000  # examples, at the end of the novel
STEPS = 5000
_HIDDEN = 128
_BATCH = 128
_ONE_HOT = np.eye(len(ALPHABET))

Network = Sequence[Array]  # W, c, Theta and b


def encode(text: str) -> Array:
    """Each letter's place in ALPHABET."""
    if strangers := set(text) - set(ALPHABET):
        raise ValueError(f"Use only spaces and the small letters a to z, not {min(strangers)!r}.")
    codes = np.frombuffer(text.encode(), np.uint8).astype(int)
    return np.maximum(codes - ord("a") + 1, 0)


def examples(text: str) -> tuple[Array, Array]:
    """Every run of CONTEXT letters, and the letter that follows it."""
    windows = sliding_window_view(encode(text), CONTEXT + 1)
    return windows[:, :-1], windows[:, -1]


@cache
def novel_examples() -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """The novel's training examples, and its held-out ones."""
    contexts, y = examples(datasets.novel())
    return (contexts[:-HELD_OUT], y[:-HELD_OUT]), (contexts[-HELD_OUT:], y[-HELD_OUT:])


@cache
def novel_words() -> frozenset[str]:
    return frozenset(datasets.novel().split())


def logits(network: Network, contexts: Array) -> Array:
    """A row of logits for each row of `contexts`, which holds letters' numbers."""
    W, c, Theta, b = network
    return product(_activations(W, c, contexts), Theta.T) + b


def train_network(steps: int, seed: int = 0) -> Network:
    """SGD on the novel. The seed sets the starting weights and the mini-batches."""
    (contexts, y), _ = novel_examples()
    rng = np.random.default_rng(seed)
    k = len(ALPHABET)
    W = np.asfortranarray(rng.normal(0, 0.1, (_HIDDEN, CONTEXT * k)))  # quick to read by column
    Theta = rng.normal(0, 0.1, (k, _HIDDEN))
    network = [W, np.zeros(_HIDDEN), Theta, np.zeros(k)]
    rng = np.random.default_rng(seed)
    for step in range(steps):
        batch = rng.integers(len(y), size=_BATCH)
        rate = 2 / (1 + step / 2000)
        for parameter, slopes in zip(network, _gradients(network, contexts[batch], y[batch])):
            parameter -= rate * slopes
    return network


@cache
def trained_network() -> Network:
    """Trained once, for the lesson and its panel. Both share it, so it is read-only."""
    network = train_network(STEPS)
    for parameter in network:
        parameter.flags.writeable = False
    return tuple(network)


def top_p(P: Array, mass: float) -> Array:
    """Which classes are among the likeliest few whose probabilities first add up to `mass`."""
    if not 0 < mass <= 1:
        raise ValueError(f"The mass of a top-p set must be above 0 and at most 1, not {mass}.")
    if mass == 1:  # a rounded sum can reach 1 before the last class
        return np.ones(P.shape, bool)
    ranked = -np.sort(-P)
    ahead = ranked.cumsum(axis=-1) - ranked
    smallest_kept = np.where(ahead < mass, ranked, 1).min(axis=-1, keepdims=True)
    return smallest_kept <= P


def write(
    network: Network, prompt: str, length: int, T: float = 1, mass: float = 1, seed: int = 0
) -> str:
    """The prompt and `length` more letters, each drawn at temperature T from its top-p set."""
    if len(prompt) < CONTEXT:
        raise ValueError(f"The prompt needs at least {CONTEXT} letters. Put spaces before it.")
    if T <= 0:
        raise ValueError("The temperature must be above 0. For the likeliest letters, try 0.01.")
    rng = np.random.default_rng(seed)
    letters = encode(prompt).tolist()
    for _ in range(length):
        p = softmax(logits(network, np.array([letters[-CONTEXT:]]))[0] / T)
        p *= top_p(p, mass)
        letters.append(rng.choice(len(p), p=p / p.sum()))
    return "".join(ALPHABET[j] for j in letters)


def _activations(W: Array, c: Array, contexts: Array) -> Array:
    """A product with a one-hot context only picks columns of W, so they are looked up."""
    U = np.tile(c, (len(contexts), 1))
    for place, letters in enumerate(contexts.T):
        U += W.T[place * len(ALPHABET) + letters]
    return np.maximum(U, 0, out=U)


def _gradients(network: Network, contexts: Array, y: Array) -> Network:
    W, c, Theta, b = network
    X = _ONE_HOT[contexts].reshape(len(y), -1)
    A = _activations(W, c, contexts)
    E = (softmax(product(A, Theta.T) + b) - _ONE_HOT[y]) / len(y)
    D = product(E, Theta) * (A > 0)
    return [product(X.T, D).T, D.sum(axis=0), product(E.T, A), E.sum(axis=0)]
