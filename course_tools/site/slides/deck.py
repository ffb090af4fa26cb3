"""A lesson's deck, read from the `slides` metadata of its cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from nbformat import NotebookNode

from course_tools.authoring.sittings import sittings
from course_tools.errors import CourseError
from course_tools.site.slides import selecting
from course_tools.site.slides.pieces import Piece, pieces
from course_tools.site.slides.selecting import Selection

KEY = "slides"
NEW_COLUMN = "|"
_FIELDS: dict[str, tuple[Any, str]] = {
    "show": (list, "a list of selectors"),
    "title": (str, "text"),
    "minutes": (int | float, "a number"),
    "notes": (str, "text"),
    "vote": (str, "a name"),
    "answers": (str, "a vote's name"),
    "start": (dict, "a position for each control that it names"),
}
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Slide:
    place: str  # for messages
    title: str
    columns: list[list[Selection]]
    minutes: float
    notes: str
    vote: str
    answers: str
    start: dict[str, str]

    @property
    def shown(self) -> list[Selection]:
        return [selection for column in self.columns for selection in column]


@dataclass(frozen=True)
class Sitting:
    subtitle: str  # the lesson's question, or the later sitting's heading
    slides: list[Slide]


@dataclass(frozen=True)
class Deck:
    name: str  # the lesson's path in the course
    title: str
    sittings: list[Sitting]


def has_slides(notebook: NotebookNode) -> bool:
    return any(cell.metadata.get(KEY) for cell in notebook.cells)


def read(notebook: NotebookNode, name: str) -> Deck:
    """One error names every slide that is at fault."""
    lesson = pieces(notebook)
    faults = []
    first = 0
    parts: list[Sitting] = []
    for cells in sittings(notebook):
        slides = []
        for index, cell in enumerate(cells, first):
            entries = cell.metadata.get(KEY, [])
            for number, entry in enumerate(entries if isinstance(entries, list) else [None], 1):
                place = f"{name}, cell {index + 1}, slide {number}"
                try:
                    slides.append(_slide(entry, lesson, index, place))
                except CourseError as error:
                    faults.append(f"{place}: {error}")
        parts.append(Sitting(_first(lesson, "heading" if parts else "text", first), slides))
        first += len(cells)
    faults = faults or _vote_faults([slide for part in parts for slide in part.slides])
    if faults:
        raise CourseError("\n".join([*faults, 'docs/site.md explains the "slides" metadata.']))
    return Deck(name, _first(lesson, "heading", 0) or name, parts)


def _first(lesson: Sequence[Piece], kind: str, cell: int) -> str:
    return next((piece.text for piece in lesson if (piece.kind, piece.cell) == (kind, cell)), "")


def _slide(entry: Any, lesson: Sequence[Piece], cell: int, place: str) -> Slide:
    _check_fields(entry)

    def look_up(how: Callable[[str, Sequence[Piece], int], _Found], words: str) -> _Found:
        try:
            return how(words, lesson, cell)
        except CourseError as error:
            raise CourseError(f"`{words}`: {error}") from None

    columns: list[list[Selection]] = [[]]
    for selector in entry["show"]:
        if selector == NEW_COLUMN:
            columns.append([])
        else:
            columns[-1].append(look_up(selecting.select, selector))
    if not all(columns):
        raise CourseError('"show" leaves the slide, or one of its columns, empty.')
    title = entry.get("title", columns[0][0].piece.section)
    if entry.get("title"):
        title = look_up(selecting.title, title)
    if "start" in entry and not any(s.piece.kind == "panel" for c in columns for s in c):
        raise CourseError('"start" sets a panel\'s controls, and the slide has no panel.')
    notes, vote, answers = (entry.get(field, "") for field in ("notes", "vote", "answers"))
    start = {label: str(position) for label, position in entry.get("start", {}).items()}
    return Slide(place, title, columns, entry.get("minutes", 0), notes, vote, answers, start)


def _check_fields(entry: Any) -> None:
    if not isinstance(entry, dict) or "show" not in entry:
        raise CourseError(f'"{KEY}" must be a list of slides, such as [{{"show": ["words"]}}].')
    for field, value in entry.items():
        if field not in _FIELDS:
            raise CourseError(f'a slide has no "{field}". It may have: {", ".join(_FIELDS)}.')
        kind, wanted = _FIELDS[field]
        listed = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(each, str) for each in listed):
            raise CourseError(f'"{field}" must be {wanted}.')


def _vote_faults(slides: Sequence[Slide]) -> list[str]:
    faults = []
    for at, slide in enumerate(slides):
        if slide.answers and slide.answers not in (other.vote for other in slides[:at]):
            faults.append(f'{slide.place}: no earlier slide has the vote "{slide.answers}".')
        if slide.vote and slide.vote not in (other.answers for other in slides[at + 1 :]):
            faults.append(f'{slide.place}: no later slide answers the vote "{slide.vote}".')
    return faults
