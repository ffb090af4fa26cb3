"""Lesson 8: a sentence, and every letter's recall, as a classifier with a long tail sees them."""

from functools import cache
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from helpers import SoftmaxRegression, datasets, plots, splits
from helpers.arrays import Array
from helpers.sliders import Panel, Readout, Slider, letters
from helpers.sliders.letters import COMMONEST_FIRST, ENGLISH, HEAD, MIDDLE, TAIL, TESTED

__all__ = ["SENTENCE", "AskOrAnswer", "LongTail", "draw_readings", "reading"]

SENTENCE = "THE QUEEN WAS AMAZED TO HEAR SIX JAZZ TRIOS IN THE VAST PARK"
_ANSWERS = ascii_uppercase + "?"
_ASK = _ANSWERS.index("?")
_STEEPNESS = [0, 0.25, 0.5, 0.75, 1, 1.25]
_GROUP_COLOURS = {"head": plots.colour(0), "middle": plots.GREY, "tail": plots.colour(1)}
_BAR_COLOURS = np.repeat([*_GROUP_COLOURS.values()], [len(HEAD), len(MIDDLE), len(TAIL)]).tolist()
_PALE = "0.85"
_LINE = 2.1  # the height of a line of text, in letter widths
_PAGE_HEIGHT = 0.8  # inches, for a panel's sentence and its title


def reading(said: Array) -> str:
    """The sentence as it is read, given the answer to each test image, from the As to the Zs.

    Place i of the sentence is printed with its letter's test image i.
    """
    by_letter = np.reshape(said, (26, TESTED))
    text = ""
    for place, letter in enumerate(SENTENCE):
        if letter == " ":
            text += " "
        else:
            text += _ANSWERS[by_letter[_ANSWERS.index(letter), place]]
    return text


def draw_readings(ax: Axes, sentence: str, readings: dict[str, str]) -> None:
    """A sentence in capitals, and under it each named reading, with its wrong letters boxed."""
    if any(len(text) != len(sentence) for text in readings.values()):
        raise ValueError("A reading needs one character for each character of the sentence.")
    _set_up_page(ax, sentence, list(readings))
    for line, text in enumerate(readings.values(), 1):
        _write_reading(ax, sentence, text, line)


class LongTail(Panel):
    """Steepen the tail of the training counts, and adjust the logits to make up for it."""

    alt = (
        "A sentence as the model reads it, with the wrong letters boxed. Below it, bars show each "
        "letter's recall and its training images, from the commonest letter to the rarest."
    )
    size = (letters.WIDTH, 4.2)
    font_size = letters.FONT_SIZE
    controls = {
        "steepness": Slider("steepness", _STEEPNESS, 1),
        "tau": Slider("adjustment τ", [step / 4 for step in range(9)], 0),
    }

    def setup(self, figure: Figure) -> None:
        self.page = _page_across_the_top(figure)
        self.recalls, self.counts = figure.subplots(2, height_ratios=[3, 1.3])
        _letter_axes(self.recalls, "recall")
        _letter_axes(self.counts, "training\nimages")
        self.counts.set(ylim=(0, 600), yticks=[0, 300, 600])
        for name, colour in _GROUP_COLOURS.items():
            self.recalls.fill([], [], color=colour, lw=0, ls="-", label=name)
        plots.legend(figure)
        for steepness in _STEEPNESS:  # a fit takes several times as long as a move may
            _logits(steepness)

    def draw(self, steepness: float, tau: float) -> Readout:
        counts = _counts(steepness)
        said = (_logits(steepness) - tau * np.log(counts / counts.sum())).argmax(axis=2)
        recalls = np.mean(said == np.arange(26)[:, None], axis=1)
        _write_reading(self.page, SENTENCE, reading(said), 1)
        _bars(self.recalls, 0, recalls, _BAR_COLOURS)
        _bars(self.counts, 0, counts, _BAR_COLOURS)
        return {
            "softmax": {
                "accuracy on English": recalls @ ENGLISH,
                "balanced accuracy": recalls.mean(),
                "head recall": recalls[HEAD].mean(),
                "tail recall": recalls[TAIL].mean(),
                "training E:Z": f"{counts.max()}:{counts.min()}",
            }
        }


class AskOrAnswer(Panel):
    """A wrong letter costs 1. For a fee, the classifier may ask a person instead."""

    alt = (
        "A sentence as the model reads it, with question marks where it asks a person. Below it, "
        "a bar for each letter is split into the shares read rightly, asked about and misread."
    )
    size = (letters.WIDTH, 3.6)
    font_size = letters.FONT_SIZE
    controls = {
        # Above 0.7 it hardly ever asks, and a step that changes nothing looks like a fault.
        "fee": Slider("fee for asking", [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1], 1)
    }

    def setup(self, figure: Figure) -> None:
        self.page = _page_across_the_top(figure)
        self.outcomes = figure.subplots()
        _letter_axes(self.outcomes, "share of test images")
        for name, colour in {"right": plots.INK, "asked": _PALE, "wrong": plots.PURPLE}.items():
            self.outcomes.fill([], [], color=colour, lw=0, ls="-", label=name)
        plots.legend(figure)

    def draw(self, fee: float) -> Readout:
        Z = _logits(1)
        top_p = 1 / np.exp(Z - Z.max(axis=2, keepdims=True)).sum(axis=2)
        said = np.where(fee < 1 - top_p, _ASK, Z.argmax(axis=2))
        right = np.mean(said == np.arange(26)[:, None], axis=1)
        asked = np.mean(said == _ASK, axis=1)
        wrong = 1 - right - asked
        _write_reading(self.page, SENTENCE, reading(said), 1)
        _bars(self.outcomes, 0, right, [plots.INK])
        _bars(self.outcomes, right, right + asked, [_PALE])
        _bars(self.outcomes, right + asked, 1, [plots.PURPLE])
        columns = {"right": right, "asked": asked, "wrong": wrong, "mean cost": wrong + fee * asked}
        return {
            "English text": {name: share @ ENGLISH for name, share in columns.items()},
            "tail letters": {name: share[TAIL].mean() for name, share in columns.items()},
        }


def _counts(steepness: float) -> Array:
    """The English counts to this power, scaled to keep their total."""
    powers = letters.TRAINING_COUNTS.astype(float) ** steepness
    return np.round(letters.TRAINING_COUNTS.sum() * powers / powers.sum()).astype(int)


@cache
def _logits(steepness: float) -> Array:
    """Indexed by the true letter, its test image, and the class."""
    (X_test, _), (X, y) = datasets.deal_letters(TESTED, _counts(steepness))
    model = SoftmaxRegression().fit(splits.standardise(X), y)
    return model.decision_function(splits.standardise(X, X_test)).reshape(26, TESTED, 26)


def _letter_axes(ax: Axes, label: str) -> None:
    letters.label_letters(ax)
    ax.set(xlim=(-0.6, 25.6), ylim=(0, 1), yticks=[0, 0.5, 1], ylabel=label)
    ax.tick_params(axis="x", length=0)


def _bars(ax: Axes, low: Array | float, high: Array | float, colours: list[str]) -> None:
    """One artist for all 26, which draws far sooner than `ax.bar`."""
    lows, highs = np.broadcast_arrays(low, high)
    boxes = [_box(x - 0.4, x + 0.4, lows[j], highs[j]) for x, j in enumerate(COMMONEST_FIRST)]
    ax.add_collection(PolyCollection(boxes, fc=colours, lw=0), autolim=False)


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


def _page_across_the_top(figure: Figure) -> Axes:
    """From edge to edge, with its lines named in a title, so that a phone shows it large enough."""
    share = _PAGE_HEIGHT / figure.get_figheight()
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - share))
    page = figure.add_axes((0.01, 1 - share, 0.98, 0.65 * share))
    _set_up_page(page, SENTENCE, ["read"])
    page.set(yticks=[], title="A sentence as printed, and below it as read")
    return page


def _set_up_page(ax: Axes, sentence: str, names: list[str]) -> None:
    lines = -_LINE * np.arange(len(names) + 1)
    ax.set(xlim=(0, len(sentence)), ylim=(lines[-1] - 1, 1), xticks=[], aspect=1)
    ax.set_yticks(lines, ["printed", *names])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    _write(ax, dict(enumerate(sentence)), 0, "0.4")


def _write_reading(ax: Axes, sentence: str, text: str, line: int) -> None:
    height = -_LINE * line
    wrong = {i: said for i, said in enumerate(text) if said not in (sentence[i], "?")}
    asked = [i for i, said in enumerate(text) if said == "?"]
    for places, colour in ((wrong, plots.PURPLE), (asked, _PALE)):
        boxes = [_box(i, i + 1, height - 0.9, height + 0.9) for i in places]
        ax.add_collection(PolyCollection(boxes, fc=colour, lw=0), autolim=False)
    _write(ax, {i: said for i, said in enumerate(text) if i not in wrong}, line, plots.INK)
    _write(ax, wrong, line, "white")


def _write(ax: Axes, by_place: dict[int, str], line: int, colour: str) -> None:
    """Outlines in data units, so that a letter keeps to its box at any size of figure."""
    outlines = [
        _outline(letter).transformed(Affine2D().translate(place, -_LINE * line - 0.58))
        for place, letter in by_place.items()
        if not letter.isspace()
    ]
    ax.add_artist(PathPatch(Path.make_compound_path(*outlines), fc=colour, lw=0))


@cache
def _outline(letter: str) -> Path:
    return TextPath((0.02, 0), letter, size=1.6, prop=FontProperties(family="DejaVu Sans Mono"))
