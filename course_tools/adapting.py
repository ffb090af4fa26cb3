"""The course's pages and notebooks as `course.toml` has them. The originals are never changed."""

import re
from collections.abc import Iterable
from posixpath import dirname, join, normpath
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from course_tools import own_files, settings
from course_tools.errors import CourseError

# These have a row or a part for each lesson.
_OVERVIEWS = [
    "README.md",
    "docs/cheat-sheet.md",
    "docs/glossary.md",
    "notebooks/00_start_here.ipynb",
    "notebooks/deeper/00_notation.ipynb",
]
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(<?([^#<>()\n]+?\.(?:ipynb|md))\b[^()\n]*\)")
_TABLE = re.compile(
    r"(?:^[^\n|]*:\n\n)?^(?P<head>\|.*)\n\|[-:| ]+\n(?P<rows>(?:\|.*(?:\n|\Z))+)", re.MULTILINE
)
_PART = re.compile(r"^### Lesson (\d+)\. .*?(?=^#{1,3} |\Z)", re.MULTILINE | re.DOTALL)


def read(names: Iterable[str]) -> dict[str, bytes]:
    """A notebook that needs no change keeps its bytes."""
    files = own_files.read(names)
    for name in files:
        if name.endswith(".md"):
            files[name] = _page(name).encode()
        elif name.endswith(".ipynb") and _adapt(adapted := _original(name), name):
            files[name] = nbformat.writes(adapted).encode() + b"\n"
    return files


def notebook(name: str) -> NotebookNode:
    adapted = _original(name)
    _adapt(adapted, name)
    return adapted


def markdown(text: str, name: str) -> str:
    """Text from the file `name`, in which a link to what is left out has become plain text."""

    def plain_if_left_out(link: re.Match[str]) -> str:
        target = normpath(join(dirname(name), unquote(link[2])))
        return link[1] if own_files.is_left_out(target) else link[0]

    if name in _OVERVIEWS:
        text = _TABLE.sub(_rows_of_taught_lessons, text)
        text = _PART.sub(lambda part: part[0] if _is_taught(part[1]) else "", text)
    return _LINK.sub(plain_if_left_out, text)


def title_as_markdown() -> str:
    return re.sub(r"[\\`*_\[\]<>&$#{}]", r"\\\g<0>", settings.read().title)


def _original(name: str) -> NotebookNode:
    try:
        return nbformat.read(own_files.path(name), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"Cannot read {own_files.path(name)} as a notebook: {error}") from None


def _adapt(notebook: NotebookNode, name: str) -> bool:
    """In place. Returns whether anything changed."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    before = [cell.source for cell in cells]
    for cell in cells:
        cell.source = markdown(cell.source, name)
    return before != [cell.source for cell in cells]


def _page(name: str) -> str:
    try:
        text = own_files.path(name).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{name} is not in UTF-8. Save it again in that encoding.") from None
    if name == "README.md":
        text = re.sub(r"\A# .*", lambda _: f"# {title_as_markdown()}", text)
    return markdown(text, name)


def _rows_of_taught_lessons(table: re.Match[str]) -> str:
    """By its column "Lesson". A table that loses every row goes, with the line that led to it."""
    columns = [column.strip() for column in table["head"].split("|")]
    if "Lesson" not in columns:
        return table[0]
    number = re.compile(rf"(?:[^|]*\|){{{columns.index('Lesson')}}} *\[?(\d+)")
    kept = ""
    for row in table["rows"].splitlines(keepends=True):
        lesson = number.match(row)
        if lesson is None or _is_taught(lesson[1]):
            kept += row
    return table[0].removesuffix(table["rows"]) + kept if kept else ""


def _is_taught(number: str) -> bool:
    return settings.read().teaches(int(number))
