"""The sections of the lessons, which are known by their ids and not by their headings' words.

An id ends its heading's line, as in `## The hinge loss <a id="hinge-loss"></a>`, and a link to
that section is `05_slack_and_c.ipynb#hinge-loss`.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_tools.locations import lessons

_ID = re.compile(r' *<a id="([^"]+)"></a>')
_HEADING = re.compile(rf"^#+ +(.*?)(?:{_ID.pattern})? *$", re.MULTILINE)
_CODE_BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Section:
    notebook: str
    id: str
    heading: str

    @property
    def link(self) -> str:
        return f"{self.notebook}#{self.id}"

    @property
    def lesson(self) -> str:
        number = re.match(r"(\d\d)_", self.notebook)
        return f"Lesson {int(number[1])}" if number else self.notebook

    def __str__(self) -> str:
        return f"{self.lesson}: {self.heading}" if self.heading else self.lesson


def headings(cell: NotebookNode) -> list[tuple[str, str]]:
    """The words and the id of each. The id is empty if the heading has none."""
    if cell.cell_type != "markdown":
        return []
    return _HEADING.findall(_CODE_BLOCK.sub("", cell.source))


def without_ids(markdown: str) -> str:
    return _ID.sub("", markdown)


def slug(heading: str) -> str:
    """The anchor that GitHub and the book make of a heading's words."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def linked_section(link: str) -> Section:
    """The section that `notebook#id` names. One that no lesson has keeps the link's own words.

    A heading's slug serves as well as its id, since a teacher's lesson need not have ids.
    """
    notebook, _, anchor = link.partition("#")
    for path in lessons():
        if path.name == notebook:
            for section in _sections(path):
                if anchor in (section.id, slug(section.heading)):
                    return section
    return Section(notebook, anchor, anchor)


def lesson_section(lesson: int, id: str) -> Section:
    """The section with this id, in the lesson with this number."""
    for path in lessons():
        if int(path.name[:2]) == lesson:
            for section in _sections(path):
                if section.id == id:
                    return section
    return Section(f"Lesson {lesson}", id, id)


@cache
def _sections(path: Path) -> list[Section]:
    found = []
    for cell in nbformat.read(path, as_version=4).cells:
        found += [Section(path.name, id or slug(words), words) for words, id in headings(cell)]
    return found
