"""Lesson 9: the letter classifier's temperature, a new language, and prediction sets."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from helpers import SoftmaxRegression, datasets, plots, splits
from helpers.arrays import Array
from helpers.sliders import Choice, Panel, Readout, Slider, letters
from helpers.sliders.letters import COMMONEST_FIRST, ENGLISH, LANGUAGES, LETTERS, TESTED
from helpers.solvers.log_loss import softmax

_K = len(LETTERS)
_SPARE = 100  # examples of each letter that are neither trained on nor tested
_PER_LETTER = 60  # of those, to set a letter's own threshold
_PRIOR = letters.TRAINING_COUNTS / letters.TRAINING_COUNTS.sum()
_PLACES = np.arange(_K)
_Y = _PLACES.repeat(TESTED)  # the test set's labels
_WEIGHTS = ENGLISH[_Y] / TESTED  # which make the test set count as English text
_TEMPERATURES = [0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1, 1.2, 1.5, 2, 2.5, 3, 4, 6, 10]
_WORD = "EQUINOX"
_PALE = "0.8"


class Temperature(Panel):
    """Divide the logits of the classifier with products of features by T.

    A notebook that has fitted it can pass `logits`, a function from C to the logits of
    the test set, and save the panel from fitting it again.
    """

    alt = (
        "Left: the probabilities of the five likeliest letters for one printed E. Middle: a "
        "reliability diagram. Right: the log loss against the temperature."
    )
    size = (8.4, 3.2)
    controls = {
        "T": Slider("temperature T", _TEMPERATURES, 1),
        "C": Choice("C", [0.01, 1, 100], 100),
    }

    def __init__(self, logits: Callable[[float], Array] | None = None) -> None:
        self.logits_at = logits or (lambda C: letter_logits(C, True, 0)[0])

    def setup(self, figure: Figure) -> None:
        self.row, self.diagram, self.loss = figure.subplots(1, 3, width_ratios=[4, 5, 5])
        self.row.set(xlim=(-0.6, 4.6), ylim=(0, 1.1), xticks=[], title="One printed E")
        self.row.set(xlabel="the five likeliest letters", ylabel="probability")
        self.diagram.plot([0, 1], [0, 1], ":", color=plots.GREY)
        self.diagram.set(xlim=(0, 1.08), ylim=(-0.03, 1.1), title="Reliability on English")
        self.diagram.set(xlabel="confidence", ylabel="accuracy")
        self.loss.set(xscale="log", xlim=(0.27, 11), ylim=(0, 3.2), title="Log loss on English")
        self.loss.set(xlabel="temperature $T$", ylabel="mean log loss")
        self.loss.set_xticks([0.3, 1, 3, 10], ["0.3", "1", "3", "10"])
        self.loss.minorticks_off()
        # Fit now, so that no click has to wait.
        self.logits = {C: self.logits_at(C) for C in self.controls["C"].values}
        self.losses = {C: _losses(Z) for C, Z in self.logits.items()}
        self.shown_row = _misread_e(self.logits[100])

    def draw(self, T: float, C: float) -> Readout:
        Z = self.logits[C]
        P = softmax(Z / T)
        confidence = P.max(axis=1)
        right = Z.argmax(axis=1) == _Y

        row = self.shown_row
        top = np.argsort(-Z[row])[:5]
        for chosen, colour in [(top != _Y[row], _PALE), (top == _Y[row], plots.PURPLE)]:
            _bars(self.row, np.flatnonzero(chosen), P[row, top[chosen]], colour, width=18)
        for place, j in enumerate(top):
            self.row.text(place, P[row, j] + 0.02, LETTERS[j], ha="center")

        bins = np.minimum((10 * confidence).astype(int), 9)
        share = np.bincount(bins, _WEIGHTS)
        said = np.bincount(bins, _WEIGHTS * confidence)
        found = np.bincount(bins, _WEIGHTS * right)
        seen = share > 0
        centres = said[seen] / share[seen], found[seen] / share[seen]
        self.diagram.scatter(*centres, s=5 + 300 * share[seen], c=plots.PURPLE, lw=0)

        losses = self.losses[C]
        self.loss.add_artist(Line2D(list(losses), list(losses.values()), c=plots.INK))
        _marks(self.loss, [T], [losses[T]], "o", c=plots.PURPLE, ms=8)
        return {
            "on English": {
                "accuracy": _WEIGHTS @ right,
                "mean confidence": _WEIGHTS @ confidence,
                "ECE": np.abs(said - found).sum(),
                "log loss": losses[T],
            }
        }


class NewLanguage(Panel):
    """Estimate the letters' shares in an unlabelled text, by EM."""

    alt = (
        "A bar for each letter's true share in the chosen language, with a dash at its share in "
        "the English training set and a dot at the share that EM estimates."
    )
    size = (letters.WIDTH, 3.2)
    font_size = letters.FONT_SIZE
    controls = {
        "language": Slider("language", list(LANGUAGES), "Polish"),
        "rows": Slider("unlabelled letters", [20, 50, 100, 200, 500, 1000, 2000, 5000], 2000),
    }

    def setup(self, figure: Figure) -> None:
        self.ax = figure.subplots()
        _letter_axis(self.ax)
        self.ax.set(ylim=(-0.008, 0.3), ylabel="share of the text")
        self.ax.plot([], [], "s", c=_PALE, label="true share")
        self.ax.plot(_PRIOR[COMMONEST_FIRST], "_", c=plots.INK, ls="", ms=11, label="English prior")
        self.ax.plot([], [], "o", c=plots.PURPLE, label="EM's estimate")
        plots.legend(figure)

    def draw(self, language: str, rows: int) -> Readout:
        truth = LANGUAGES[language]
        P = softmax(letter_logits(1, False, 0)[0])
        text = np.random.default_rng(0).choice(len(_Y), rows, p=truth[_Y] / TESTED)
        estimate = _em(P[text])
        _bars(self.ax, _PLACES, truth[COMMONEST_FIRST], _PALE, width=11)
        _marks(self.ax, _PLACES, _PRIOR[COMMONEST_FIRST], "_", c=plots.INK, ms=11)
        _marks(self.ax, _PLACES, estimate[COMMONEST_FIRST], "o", c=plots.PURPLE, ms=5)

        def judged(shares: Array) -> dict[str, Any]:
            errors = {name: np.abs(shares - known).sum() / 2 for name, known in LANGUAGES.items()}
            right = (P * (shares / _PRIOR)).argmax(axis=1) == _Y
            return {
                "error in the shares": errors[language],
                "nearest language": min(errors, key=errors.__getitem__),
                "accuracy": truth @ _by_letter(right),
            }

        return {"English prior": judged(_PRIOR), "EM's estimate": judged(estimate)}


class PredictionSets(Panel):
    """Ask for a coverage, and see which letters get it."""

    alt = (
        "Above: each letter's coverage as a bar, with a line at the coverage asked for. Below: "
        f"the prediction set for each letter of the word {_WORD}, as a row of squares."
    )
    size = (letters.WIDTH, 4.2)
    font_size = letters.FONT_SIZE
    controls = {
        "coverage": Slider(
            "coverage asked for", [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99], 0.9, "{:.0%}"
        ),
        "thresholds": Choice("thresholds", ["one", "per letter"], "one"),
    }

    def setup(self, figure: Figure) -> None:
        self.bars, self.sets = figure.subplots(2, sharex=True, height_ratios=[5, 6])
        _letter_axis(self.sets)
        self.bars.set(ylim=(0, 1.04), ylabel="coverage")
        self.bars.tick_params(labelbottom=True)
        self.sets.set_yticks(range(len(_WORD)), list(_WORD))
        self.sets.set(ylim=(len(_WORD) - 0.4, -0.6), ylabel="one word's sets")
        self.sets.plot([], [], "--", c=plots.INK, label="asked for")
        self.sets.plot([], [], "s", c=plots.PURPLE, label="in the set")
        self.sets.plot([], [], "s", c=plots.INK, mfc="none", ls="", label="the true letter")
        plots.legend(figure)

    def draw(self, coverage: float, thresholds: str) -> Readout:
        P, spare = map(softmax, letter_logits(1, False, 0))
        own = spare.reshape(_K, _SPARE, _K)[_PLACES, :, _PLACES]  # a row for each true letter
        if thresholds == "one":
            in_english = np.arange(_SPARE) < letters.english_counts(_SPARE)[:, None]
            sets = _threshold(own[in_english], coverage) <= P
        else:
            sets = np.array([_threshold(p[:_PER_LETTER], coverage) for p in own]) <= P
        covered = _by_letter(sets[np.arange(len(_Y)), _Y])
        _bars(self.bars, _PLACES, covered[COMMONEST_FIRST], _PALE, width=11)
        self.bars.add_artist(Line2D([-1, _K], [coverage] * 2, ls="--", c=plots.INK))

        word = np.searchsorted(LETTERS, list(_WORD))
        lines, places = np.nonzero(sets[word * TESTED][:, COMMONEST_FIRST])
        _marks(self.sets, places, lines, "s", c=plots.PURPLE, ms=6)
        true_places = np.argsort(COMMONEST_FIRST)[word]
        _marks(self.sets, true_places, range(len(word)), "s", c=plots.INK, mfc="none", ms=10)
        return {
            "sets": {
                "coverage on English": ENGLISH @ covered,
                "head": covered[letters.HEAD].mean(),
                "tail": covered[letters.TAIL].mean(),
                "letters in a set": _WEIGHTS @ sets.sum(axis=1),
            }
        }


@cache
def letter_logits(C: float, products: bool, seed: int) -> tuple[Array, Array]:
    """The letter classifier's logits on 150 test examples and 100 spare ones of each letter.

    `seed` picks the split. The lesson and its panels share these fits, which are slow.
    """
    counts = letters.TRAINING_COUNTS
    (X_test, _), (X, y), (X_spare, _) = datasets.deal_letters(TESTED, counts, _SPARE, seed=seed)

    def features(rows: Array) -> Array:
        scaled = splits.standardise(X, rows)
        if not products:
            return scaled
        first, second = np.triu_indices(X.shape[1])
        return np.hstack([scaled, scaled[:, first] * scaled[:, second] / 2])

    model = SoftmaxRegression(C).fit(features(X), y)
    return model.decision_function(features(X_test)), model.decision_function(features(X_spare))


def _losses(Z: Array) -> dict[float, float]:
    Z = Z - Z.max(axis=1, keepdims=True)
    own = Z[np.arange(len(_Y)), _Y]
    losses = {}
    for T in _TEMPERATURES:
        by_row = np.log(np.exp(Z / T).sum(axis=1)) - own / T
        losses[T] = float(_WEIGHTS @ by_row)
    return losses


def _misread_e(Z: Array) -> int:
    """The first E that is the classifier's second choice."""
    runner_up = np.argsort(Z, axis=1)[:, -2]
    return int(np.argmax((runner_up == _Y) & (LETTERS[_Y] == "E")))


def _em(P: Array) -> Array:
    ratios = P / _PRIOR
    shares = _PRIOR
    for _ in range(50):
        shares = shares * (1 / (ratios @ shares) @ ratios) / len(P)
    return shares


def _threshold(p_true: Array, coverage: float) -> float:
    rank = int((1 - coverage) * (len(p_true) + 1) + 1e-9)  # 1 - 0.9 is a shade under 0.1
    return float(np.sort(p_true)[rank - 1]) if rank else 0.0


def _by_letter(values: Array) -> Array:
    return values.reshape(_K, TESTED).mean(axis=1)


def _letter_axis(ax: Axes) -> None:
    letters.label_letters(ax)
    ax.set(xlim=(-0.7, _K - 0.3), xlabel="letter, from the commonest in English to the rarest")


def _bars(ax: Axes, places: Array, heights: Array, colour: str, width: float) -> None:
    """One broken line, which is much quicker to draw than a rectangle for each bar."""
    ends = np.outer(heights, [0, 1, np.nan]).ravel()
    ax.add_artist(Line2D(places.repeat(3), ends, c=colour, lw=width, solid_capstyle="butt"))


def _marks(ax: Axes, x: ArrayLike, y: ArrayLike, marker: str, **look: Any) -> None:
    ax.add_artist(Line2D(x, y, ls="", marker=marker, zorder=3, **look))
