"""Lesson 10: the language model writes, at a temperature and with a top-p cut."""

from functools import cache
from textwrap import wrap

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from helpers import language, plots
from helpers.sliders import Panel, Readout, Slider
from helpers.solvers.log_loss import softmax

PROMPT = "she said that the"
LENGTH = 260  # letters that the model adds
ADVANCE, LEADING = 0.602, 1.5  # from one letter to the next, and one line, in font sizes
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
        self.page.set(xlim=(0, _COLUMNS * ADVANCE), ylim=(-(_LINES + 0.3) * LEADING, 0), aspect=1)
        self.page.set_title("What it writes (purple: not a word of the novel)")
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
        """As one shape for each colour, which matplotlib draws many times faster than text."""
        marked = [word if word in language.novel_words() else word.upper() for word in words]
        shapes: dict[str, list[Path]] = {plots.INK: [], plots.PURPLE: []}
        for row, line in enumerate(wrap(" ".join(marked), _COLUMNS), 1):
            for column, letter in enumerate(line):
                if letter != " ":
                    outline = _outline(letter.lower())
                    moved = outline.vertices + np.array([column * ADVANCE, -row * LEADING])
                    colour = plots.PURPLE if letter.isupper() else plots.INK
                    shapes[colour].append(Path(moved, outline.codes))
        for colour, paths in shapes.items():
            self.page.add_artist(PathPatch(Path.make_compound_path(*paths), color=colour, lw=0))


@cache
def _outline(letter: str) -> Path:
    return TextPath((0, 0), letter, size=1, prop=FontProperties(family="DejaVu Sans Mono"))
