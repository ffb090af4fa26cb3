"""All that lesson 10's panel shows, against a plain forward pass and a plain sampler."""

from itertools import product, zip_longest

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy.special import softmax

from harness.pictures import PanelPicture
from helpers import datasets, language, plots
from helpers.language import ALPHABET
from helpers.sliders.lesson10 import LENGTH, PROMPT, Writer


def next_letter(text, T, mass):
    """The probabilities, and the letters that top-p keeps."""
    W, c, Theta, b = language.trained_network()
    x = np.array([[letter == other for other in ALPHABET] for letter in text[-4:]]).ravel()
    p = softmax((Theta @ np.maximum(W @ x + c, 0) + b) / T)
    kept = np.zeros(27, bool)
    for j in np.argsort(-p):
        kept[j] = mass == 1 or p[kept].sum() < mass
    return p, kept


def written_words(T, mass):
    rng, text = np.random.default_rng(0), PROMPT
    for _ in range(LENGTH):
        p, kept = next_letter(text, T, mass)
        text += rng.choice(list(ALPHABET), p=p * kept / p[kept].sum())
    return text.split()[:-1]


@pytest.mark.parametrize(("T", "mass"), [(1, 1), (0.1, 0.9), (2, 0.5), (3, 0.95)])
def test_writer(T, mass):
    p, kept = next_letter(PROMPT, T, mass)
    words, known = written_words(T, mass), set(datasets.novel().split())
    with PanelPicture(Writer(), {"temperature T": f"{T}", "top-p": f"{mass}"}) as picture:
        bars = picture.chart(f"After “{PROMPT}”", y="probability, before the cut")
        ticks = bars.ticks("x")
        places = np.array([ticks[letter] for letter in ALPHABET.replace(" ", "_")])
        assert np.all(np.diff(p[np.argsort(places)]) <= 0)
        for name, chosen in {"kept": kept, "cut by top-p": ~kept}.items():
            feet, tops, _ = bars.xy(name).reshape(-1, 3, 2).transpose(1, 0, 2)
            assert dict(tops.tolist()) == approx(dict(zip(places[chosen], p[chosen])))
            assert feet.tolist() == [[place, 0] for place in tops[:, 0]]

        texts = picture.chart("What it writes (made-up words in purple)").texts()
        texts.sort(key=lambda text: text.get_position()[1])
        real, made_up = (
            [text.get_text() for text in texts if text.get_color() == colour]
            for colour in (plots.INK, plots.PURPLE)
        )
    assert " ".join(real).split() == [word for word in words if word in known]
    lines = ["".join(map(max, zip_longest(*pair, fillvalue=" "))) for pair in zip(real, made_up)]
    assert "".join(lines).replace(" ", "") == "".join(words)  # a word may be too long for a line
    assert picture.numbers == {
        "after the prompt": {
            "letters kept": kept.sum(),
            "words written": len(words[4:]),
            "real words": sum(word in known for word in words[4:]),
            "different words": len(set(words[4:])),
        }
    }


def test_the_text_fits_its_page_at_every_position():
    panel = Writer()
    panel.setup(Figure())
    for T, mass in product(*(control.values for control in Writer.controls.values())):
        panel.draw(T, mass)
    assert max(text.get_position()[1] for text in panel.page.texts) <= max(panel.page.get_ylim())
