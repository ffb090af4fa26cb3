"""Lesson 10: the language model writes, at a temperature and with a top-p cut."""

import re
from textwrap import wrap

import numpy as np
from matplotlib.figure import Figure

from helpers import language, plots
from helpers.sliders import Panel, Readout, Slider
from helpers.solvers.log_loss import softmax

PROMPT = "she said that the"
LENGTH = 260  # letters that the model adds
_COLUMNS = 38
_LINES = 10  # enough for the most ragged text
_KEPT = {"color": plots.INK, "lw": 6, "solid_capstyle": "butt"}
_CUT = _KEPT | {"color": "0.75"}


class Writer(Panel):
    """Every position uses the same random numbers, so only the sliders change the text."""

    alt = (
        "Left: a few lines written by the network, with its made-up words in purple. Right: a bar "
        "for the probability of each next letter, in grey where top-p has cut it."
    )
    size = (8.4, 3.2)
    controls = {
        "T": Slider("temperature T", [0.1, 0.3, 0.5, 0.7, 1, 1.5, 2, 3], 1),
        "mass": Slider("top-p", [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 1], 1),
    }

    def setup(self, figure: Figure) -> None:
        self.network = language.trained_network()
        context = PROMPT[-language.CONTEXT :]
        z = language.logits(self.network, language.encode(context)[None])[0]
        order = np.argsort(-z)  # which no temperature changes
        self.logits = z[order]

        self.page, self.bars = figure.subplots(1, 2)
        self.page.set(
            xlim=(0, 1), ylim=(_LINES, 0), title="What it writes (made-up words in purple)"
        )
        self.page.axis("off")
        self.page.spines[:].set_visible(False)
        self.bars.set(xlim=(-0.8, len(z) - 0.2), ylim=(0, 1), title=f"After “{PROMPT}”")
        self.bars.set(xlabel="next letter (_ is the space)", ylabel="probability, before the cut")
        self.bars.set_xticks(range(len(z)), [language.ALPHABET[j].replace(" ", "_") for j in order])
        self.bars.plot([], [], "-", label="kept", **_KEPT)
        self.bars.plot([], [], "-", label="cut by top-p", **_CUT)
        self.bars.legend(loc="upper right")

    def draw(self, T: float, mass: float) -> Readout:
        p = softmax(self.logits / T)
        kept = language.top_p(p, mass)
        for chosen, look in [(kept, _KEPT), (~kept, _CUT)]:
            places = np.flatnonzero(chosen)
            heights = np.outer(p[places], [0, 1, np.nan])  # NaN lifts the pen between bars
            self.bars.plot(places.repeat(3), heights.ravel(), "-", **look)

        text = language.write(self.network, PROMPT, LENGTH, T, mass)
        words = text.split()[:-1]  # the last may be unfinished
        self._print(words)
        written = words[len(PROMPT.split()) :]
        return {
            "after the prompt": {
                "letters kept": int(kept.sum()),
                "words written": len(written),
                "real words": sum(word in language.novel_words() for word in written),
                "different words": len(set(written)),
            }
        }

    def _print(self, words: list[str]) -> None:
        """Each line is drawn twice, with gaps for the other colour. Capitals mark made-up words."""
        marked = [word if word in language.novel_words() else word.upper() for word in words]
        for number, line in enumerate(wrap(" ".join(marked), _COLUMNS)):
            for others, colour in [("[A-Z]", plots.INK), ("[a-z]", plots.PURPLE)]:
                shown = re.sub(others, " ", line).lower().rstrip()
                self.page.text(0, number + 1, shown, color=colour, family="monospace", size=11.5)
