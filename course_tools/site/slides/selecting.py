"""A selector, such as `+ table in steps: Weight`, and the part of the lesson that it picks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent

from course_tools.errors import CourseError
from course_tools.site.slides import quoting
from course_tools.site.slides.pieces import KINDS, Piece
from course_tools.site.slides.quoting import Span, bare, find

_SELECTOR = re.compile(
    rf"(?P<step>\+ )?(?P<key>! )?(?:(?P<kind>{'|'.join(KINDS)})(?P<steps> in steps)?: )?"
    r"(?P<words>.*)",
    re.DOTALL,
)
_RANGE = re.compile(r"(?:^| )\.\.\.(?: |$)")
_AND = " && "
_IN_LINES = ("formula", "table", "code", "printed")
_IN_STEPS = ("list", "formula", "table", "printed")


@dataclass(frozen=True)
class Selection:
    piece: Piece
    text: str  # the part of the piece that is shown
    step: bool  # it waits for a key press
    key: bool  # it is the slide's main point
    in_steps: bool  # its rows come one at a time


def select(selector: str, lesson: Sequence[Piece], cell: int) -> Selection:
    """Looks in the given cell first, and then in the whole lesson."""
    parsed = _SELECTOR.fullmatch(selector)
    assert parsed
    kind, parts = parsed["kind"] or "text", parsed["words"].split(_AND)
    if parsed["steps"] and kind not in _IN_STEPS:
        raise CourseError(f"only these come in steps: {', '.join(_IN_STEPS)}.")
    piece = _piece(kind, _first_words(parts[0]), lesson, cell)
    if kind == "text":
        text = _as_sentence(" ".join(_quote(part, piece.text) for part in parts), piece.text)
    elif not parts[1:] and not _RANGE.search(parts[0]):
        text = piece.text
    elif kind in _IN_LINES:
        text = _lines(parts, piece)
    else:
        raise CourseError(f'"{kind}:" shows the whole piece, so it takes no "..." or "&&".')
    return Selection(piece, text, *(bool(parsed[name]) for name in ("step", "key", "steps")))


def title(words: str, lesson: Sequence[Piece], cell: int) -> str:
    """A title is a phrase of the lesson, from its prose, its headings or its figures' titles."""
    if _RANGE.search(words):
        return _capital(select(words, lesson, cell).text.removesuffix("."))
    prose = [piece.text for piece in lesson if piece.kind in ("heading", "text")]
    prose = [re.sub(r"\[([^\]]+)\]\([^)]*\)", r"\1", text) for text in prose]  # no title is a link
    for text in prose + [piece.context for piece in lesson if piece.kind == "figure"]:
        for spelling in (words, words[0].lower() + words[1:]):
            if spans := find(spelling, text):
                return _capital(quoting.phrase(text, *spans[0]).replace("*", ""))
    raise CourseError("a title quotes the lesson, and the lesson does not have these words.")


def _first_words(part: str) -> str:
    return next((words for words in _RANGE.split(part) if words), "")


def _piece(kind: str, words: str, lesson: Sequence[Piece], cell: int) -> Piece:
    of_kind = [piece for piece in lesson if piece.kind == kind]
    found = [piece for piece in of_kind if find(words, piece.text)]
    found = found or [piece for piece in of_kind if find(words, piece.context)]
    if not found:
        raise CourseError(
            f'no {kind} in the lesson has the words "{words}". If they were changed, quote the '
            "new ones."
        )
    if kind in ("formula", "inline"):  # a short formula is often a part of a longer one
        found = [piece for piece in found if bare(piece.text).rstrip(".,") == bare(words)] or found
    found = [piece for piece in found if piece.cell == cell] or found
    if len({(piece.text, piece.cell if piece.output else None) for piece in found}) > 1:
        places = "; ".join(f'cell {piece.cell + 1}, "{piece.text[:40]}"' for piece in found[:4])
        raise CourseError(f'"{words}" is in more than one place ({places}). Quote more words.')
    return found[0]


def _marked(part: str, text: str, units: Sequence[Span]) -> Span:
    """From the first words to the last. An open end runs to that of its sentence or line."""
    first, *rest = _RANGE.split(part, maxsplit=1)
    last = rest[0] if rest else ""
    spans = find(first or last, text)
    if len(spans) != 1:
        problem = "is there more than once. Quote more words" if spans else "is not there"
        raise CourseError(f'in "{text[:40]}", "{first or last}" {problem}.')
    start, end = spans[0]
    if first and last:
        if not (ends := find(last, text, after=start)):
            raise CourseError(f'"{last}" does not follow "{first}" in the same paragraph or block.')
        end = max(end, ends[0][1])
    if not (first and rest):
        start = max((left for left, _ in units if left <= start), default=start)
    if not last:
        end = min((right for _, right in units if right >= end), default=end)
    return start, end


def _quote(part: str, text: str) -> str:
    start, end = _marked(part, text, quoting.sentences(text))
    if text.startswith((".", "?"), end):
        end += 1
    return quoting.phrase(text, start, end)


def _as_sentence(text: str, paragraph: str) -> str:
    """A phrase gets a capital and a full stop, unless it leads into a formula."""
    if not paragraph.endswith(text[-12:]) and not re.search(r"""[.?!]["”)*]*$""", text):
        text = text.rstrip(",;:") + "."
    return _capital(text)


def _capital(text: str) -> str:
    """Not for a name such as tf-idf or scikit-learn."""
    return re.sub(r"^\**(?!tf-|scikit)[a-z]", lambda match: match[0].upper(), text)


def _lines(parts: Sequence[str], piece: Piece) -> str:
    head, lines, tail = quoting.lines(piece.text, piece.kind)
    marked = [_marked(part, piece.text, lines) for part in parts]
    chosen = [
        piece.text[left:right]
        for left, right in lines
        if any(left < end and start < right for start, end in marked)
    ]
    if not chosen:
        raise CourseError("these words mark no row. A table's heading is always shown.")
    return head + dedent((r"\\" if piece.kind == "formula" else "\n").join(chosen)) + tail
