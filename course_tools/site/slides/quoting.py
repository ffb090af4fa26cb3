"""Find a few words in a piece, and cut out the sentence, the phrase or the lines that they mark."""

import re
from functools import cache

Span = tuple[int, int]

# What an author may change without changing the words: spacing, emphasis, a formula's line breaks.
_LAYOUT = re.compile(r"\\\\|\\q?quad|\\[,;!]|\{\}|\]\([^)]*\)|[\s*`$&\[\]]")
_UNBREAKABLE = re.compile(r"\$[^$]+\$|`[^`]+`|\[[^\]]+\]\([^)]*\)")
_EMPHASIS = re.compile(r"(\*\*?)[^*]+\1")
_SENTENCE_END = re.compile(r"""(?<!et al)[.?!]["”)*]*(?= +[^a-z ])""")
_ENVIRONMENT = re.compile(r"(\\begin\{(?:aligned|gathered)\})(.*)(\\end\{\w+\})", re.DOTALL)


def bare(text: str) -> str:
    return _LAYOUT.sub("", text)


def find(words: str, text: str, after: int = 0) -> list[Span]:
    """Everywhere that the words are, however they are laid out."""
    if not (wanted := bare(words)):
        return []
    letters, places = _letters(text)
    spans = [(places[m.start()], places[m.end() - 1] + 1) for m in _each(wanted, letters)]
    return [span for span in spans if span[0] >= after]


def _each(wanted: str, letters: str) -> list[re.Match[str]]:
    return list(re.finditer(re.escape(wanted), letters)) if wanted in letters else []


@cache
def _letters(text: str) -> tuple[str, list[int]]:
    skipped = {at for match in _LAYOUT.finditer(text) for at in range(*match.span())}
    return bare(text), [at for at in range(len(text)) if at not in skipped]


def sentences(text: str) -> list[Span]:
    ends = [match.end() for match in _SENTENCE_END.finditer(_masked(text))]
    return list(zip([0, *ends], [*ends, len(text)]))


def phrase(text: str, start: int, end: int) -> str:
    """Markdown that stands alone: it cuts no formula or link in two, and closes its emphasis."""
    for match in _UNBREAKABLE.finditer(text):
        if match.start() < start < match.end():
            start = match.start()
        if match.start() < end < match.end():
            end = match.end()
    opening = closing = ""
    for match in _EMPHASIS.finditer(_masked(text)):
        if match.start() < start < match.end():
            opening += match[1]
        if match.start() < end < match.end():
            closing += match[1]
    return opening + text[start:end].strip() + closing


def _masked(text: str) -> str:
    return _UNBREAKABLE.sub(lambda match: "X" * len(match[0]), text)


def lines(text: str, kind: str) -> tuple[str, list[Span], str]:
    """What must come before any choice of lines, where each line is, and what must follow."""
    if kind != "formula":
        spans = [match.span() for match in re.finditer(r"^.*$", text, re.MULTILINE)]
        return (text[: spans[2][0]], spans[2:], "") if kind == "table" else ("", spans, "")
    if not (whole := _ENVIRONMENT.fullmatch(text)):
        return "", [(0, len(text))], ""
    spans, start, depth = [], whole.start(2), 0
    for mark in re.compile(r"\\begin|\\end|\\\\(\[\w+\])?").finditer(text, *whole.span(2)):
        depth += {r"\begin": 1, r"\end": -1}.get(mark[0], 0)
        if depth == 0 and mark[0].startswith("\\\\"):  # and not a row of a matrix
            spans.append((start, mark.start()))
            start = mark.end()
    return whole[1], [*spans, (start, whole.end(2))], whole[3]
