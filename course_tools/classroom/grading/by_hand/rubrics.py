"""Read the rubric in a master's cell, and recognise its lines after the teacher has edited it."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from course_tools.markers import MARK_SCHEME, REGIONS

_POINTS = r"(?P<points>\d+(?:\.\d+)?) *(?:points?|marks?|pts?)\b"
_TITLE = r"^[#* ]*(?:Rubric|Mark(?:ing)? scheme)\b"
_START = re.compile(
    rf"^.*BEGIN {MARK_SCHEME}|{_TITLE}|^- \*\*{_POINTS}\.\*\*",
    re.MULTILINE | re.IGNORECASE,
)
_HEADING = re.compile(rf"{_TITLE}(, out of [\d.]+)?[*:. ]*$", re.MULTILINE | re.IGNORECASE)
_MARKER = re.compile(rf"^.*(BEGIN|END) ({'|'.join(REGIONS)}).*\n?", re.MULTILINE)
# A list item, which may be in a comment, with any indented lines that continue it.
_ITEM = re.compile(r"^(?:# *)?(?:[-*+]|\d+[.)]) +(.+(?:\n +\S.*)*)", re.MULTILINE)
_POINTS_FIRST = re.compile(rf"[*(\[]*{_POINTS}[*.:,)\]]* (?:[-–—] )?(?P<text>.+)", re.IGNORECASE)
_POINTS_LAST = re.compile(rf"(?P<text>.+) [*(\[]+{_POINTS}[*.)\]]+", re.IGNORECASE)
_LEAST_LIKENESS = 0.7  # of two wordings of one line


class Line(NamedTuple):
    text: str  # Markdown
    points: float


Rubric = tuple[Line, ...]


def split(text: str) -> tuple[str, Rubric, str]:
    """What comes before the mark scheme, the scheme's lines with points, and the rest of it."""
    found = _START.search(text)
    start = found.start() if found else len(text)
    lines = []

    def take(item: re.Match[str]) -> str:
        words = " ".join(item[1].split())
        line = _POINTS_FIRST.fullmatch(words) or _POINTS_LAST.fullmatch(words)
        if not line:
            return item[0]
        lines.append(Line(line["text"], float(line["points"])))
        return ""

    rest = _ITEM.sub(take, _MARKER.sub("", text[start:]))
    return _MARKER.sub("", text[:start]).strip(), tuple(lines), _HEADING.sub("", rest).strip()


@lru_cache(maxsize=256)
def follow(old: Rubric, new: Rubric) -> tuple[dict[int, int], bool]:
    """The new place of each old line that has one, and whether `new` asks for something else.

    A line is known by its words, wherever it has moved. One that shares too few with any old line
    is new, though it takes the ticks of a line that it has replaced in the same place.
    """
    pairs = product(range(len(old)), range(len(new)))
    likeness = {(i, j): _likeness(old[i].text, new[j].text) for i, j in pairs}
    places: dict[int, int] = {}
    for i, j in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[i, j] >= _LEAST_LIKENESS and i not in places and j not in places.values():
            places[i] = j
    added = set(range(len(new))) - set(places.values())
    for j in added:
        if j < len(old):
            places.setdefault(j, j)
    return places, bool(added)


def _likeness(one: str, other: str) -> float:
    words = [re.findall(r"\w+", text.casefold()) for text in (one, other)]
    return SequenceMatcher(a=words[0], b=words[1]).ratio()
