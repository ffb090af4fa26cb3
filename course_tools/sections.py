"""The part of a lesson that teaches what an exercise asks."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from course_tools.classroom.folder.files import read_notebook
from course_tools.locations import lessons

HEADINGS = tomllib.loads(Path(__file__).with_name("sections.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Section:
    notebook: str
    heading: str

    @property
    def lesson(self) -> str:
        number = re.match(r"0(\d)_", self.notebook)
        return f"Lesson {number[1]}" if number else self.notebook

    def __str__(self) -> str:
        return f"{self.lesson}: {self.heading}" if self.heading else self.lesson


def section_of(id: str, cell: NotebookNode) -> Section | None:
    """What the cell's metadata names as `notebook#heading-slug`, or else the exercise's own."""
    about = cell.metadata.get("course")
    if isinstance(about, dict) and about.get("teach_again"):
        notebook, _, anchor = str(about["teach_again"]).partition("#")
        return Section(notebook, lesson_headings(notebook).get(anchor, anchor))
    if id not in HEADINGS:
        return None
    number = int(id.partition("-")[0])
    return Section(next(p.name for p in lessons() if int(p.name[:2]) == number), HEADINGS[id])


def headings(cell: NotebookNode) -> list[str]:
    return re.findall(r"^#+ +(.*\S)", cell.source, re.M) if cell.cell_type == "markdown" else []


@cache
def lesson_headings(notebook: str) -> dict[str, str]:
    """By their slugs, as in the course's own links."""
    cells = [c for path in lessons() if path.name == notebook for c in read_notebook(path).cells]
    found = [heading for cell in cells for heading in headings(cell)]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"): text for text in found}
