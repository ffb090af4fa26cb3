"""All that lesson 10's panel shows, against a plain forward pass and a plain sampler."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from pytest import approx
from scipy.special import softmax

from harness.pictures import PanelPicture
from helpers import datasets, language, plots
from helpers.language import ALPHABET
from helpers.sliders.lesson10 import ADVANCE, LEADING, LENGTH, PROMPT, Writer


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


def read(page, colour, case=str.lower):
    """The letters of this colour, known by their outlines, and by their line and column."""
    font = FontProperties(family="DejaVu Sans Mono")
    outlines = {letter: TextPath((0, 0), letter, 1, font).vertices for letter in ALPHABET[1:]}
    found = {}
    for mark in page.areas(colour):
        left = mark.xy
        while len(left):
            [letter] = [letter for letter in outlines if starts_with(left, outlines[letter])]
            x, y = left[0] - outlines[letter][0]
            found[round(-y / LEADING), round(x / ADVANCE)] = case(letter)
            left = left[len(outlines[letter]) :]
    return found


def starts_with(points, outline):
    return len(points) >= len(outline) and np.ptp(points[: len(outline)] - outline, 0).max() < 1e-9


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

        page = picture.chart("What it writes (purple: not a word of the novel)")
        shown = read(page, plots.INK) | read(page, plots.PURPLE, str.upper)
    rows, columns = np.max(list(shown), axis=0) + 1
    lines = ["".join(shown.get((row, i), " ") for i in range(columns)) for row in range(rows)]
    marked = [word if word in known else word.upper() for word in words]
    assert "".join(lines).replace(" ", "") == "".join(marked)
    if max(map(len, words)) <= columns:  # a longer word is broken
        assert " ".join(lines).split() == marked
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
    drawn = np.vstack([patch.get_path().vertices for patch in panel.page.patches])
    assert drawn[:, 0].max() <= panel.page.get_xlim()[1]
    assert drawn[:, 1].min() >= panel.page.get_ylim()[0]
