"""The letters that lessons 8 and 9 share: their shares in English, and their order by share."""

from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes

from helpers import datasets
from helpers.arrays import Array

LETTERS = np.array(list(ascii_uppercase))
LANGUAGES = datasets.letter_shares()
ENGLISH = LANGUAGES["English"]
TESTED = 150  # test rows of each letter
COMMONEST_FIRST = np.argsort(-ENGLISH)
HEAD, MIDDLE, TAIL = np.split(COMMONEST_FIRST, [9, 20])


def english_counts(commonest: int) -> Array:
    """How many of each letter an English text has, if it has this many Es."""
    return np.round(commonest * ENGLISH / ENGLISH.max()).astype(int)


TRAINING_COUNTS = english_counts(450)
# A plot of all the letters cannot be cut up for a phone, so it is narrower and has larger type.
WIDTH, FONT_SIZE = 6.4, 12


def label_letters(ax: Axes) -> None:
    ax.set_xticks(range(26), LETTERS[COMMONEST_FIRST])
