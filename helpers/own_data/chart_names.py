"""A learner's own names in a chart: short, never read as mathematics, and never empty boxes."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from unicodedata import east_asian_width

import matplotlib as mpl
from matplotlib import font_manager

from helpers.plots.style import plain


def chart_names(names: Iterable[object], most: int = 20) -> list[str]:
    """What to draw for each name. Call it before making the figure, as it may add a font.

    A name that no font can draw gets a number, from its place in sorted order, so that it is the
    same in every chart. The key is printed, since a browser has fonts that Python may lack.
    """
    texts = [" ".join(str(name).split()) for name in names]
    numbers = {text: f"#{i}" for i, text in enumerate(sorted(texts), 1) if not _drawable(text)}
    if numbers:
        key = ", ".join(f"{number} = {text}" for text, number in numbers.items())
        print(f"The chart has no font for some names, so it numbers them: {key}")
    return [numbers.get(text) or _short(text, most) for text in texts]


def _short(text: str, most: int) -> str:
    """The middle goes, since names often differ at the end."""
    if any(east_asian_width(letter) in ("W", "F") for letter in text):
        most //= 2  # such letters are twice as wide
    end = min(8, most // 2)
    if len(text) > most:
        text = f"{text[: most - end - 1]}…{text[-end:]}"
    return plain(text)


def _drawable(text: str) -> bool:
    """Whether some font has each letter. matplotlib tries the families in its list in turn."""
    families = list(mpl.rcParams["font.family"])
    missing = set(map(ord, text)).difference(*map(_letters, families))
    if not missing:
        return True
    for family in _upright_families():
        if missing <= _letters(family):
            mpl.rcParams["font.family"] = [*families, family]
            return True
    return False


def _upright_families() -> list[str]:
    fonts = font_manager.fontManager.ttflist
    found = {font.name for font in fonts if (font.style, font.weight) == ("normal", 400)}
    # A "last resort" font claims every letter, and draws a box for each.
    return sorted(name for name in found if "lastresort" not in name.lower().replace(" ", ""))


@cache
def _letters(family: str) -> set[int]:
    with suppress(OSError, RuntimeError):  # a font that cannot be opened has none
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        return set(font_manager.get_font(path).get_charmap())
    return set()
