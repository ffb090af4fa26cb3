"""The front page: a playground, a card for each lesson, and the book's contents."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

import numpy as np
from nbformat import NotebookNode

from course_tools import adapting, own_files, settings
from course_tools.site.book import download, pictures, playgrounds
from helpers.playground import Playground

_TEXT = Path(__file__).with_name("front.md")
_FIRST_FURTHER = 7


def playground() -> Playground:
    """A rare class that overlaps two common ones, so that a plain fit passes it over."""
    left, right = np.random.default_rng(0).normal([[(-1.7, 0)], [(1.7, 0)]], size=(2, 30, 2))
    rare = [(-0.7, 0.6), (0.5, 1.1), (0.1, -0.2), (-0.5, -0.9), (0.8, -0.5)]
    X, y = np.vstack([left, rare, right]), np.repeat(range(3), [30, 5, 30])
    return Playground(
        X.round(2),
        y,
        model="softmax",
        names=["blue", "orange (rare)", "green"],
        controls=["model", "C", "class_weight"],
        xlim=(-5, 5),
        ylim=(-3.2, 3.2),
        alt="Five orange points lie between thirty blue ones and thirty green ones.",
    )


def page(
    notebooks: Mapping[str, NotebookNode],
    documents: Mapping[str, bytes],
    site: Path,
    carried: Path | None,
) -> bytes:
    groups = lesson_groups()
    cards = []
    for caption, names in groups.items():
        items = "".join(_card(name, notebooks[name], site) for name in names)
        cards.append(f'## {caption}\n\n<ul class="course-cards no-search">{items}</ul>')
    text = Template(_TEXT.read_text(encoding="utf-8")).safe_substitute(
        title=adapting.title_as_markdown(),
        playground=playgrounds.html(playground()._opening(), "", site, carried),
        lessons="\n\n".join(cards),
        download=download.link(""),
        megabytes=f"{(site / download.NAME).stat().st_size / 1e6:.0f}",
    )
    parts = {
        **groups,
        "Exercises": own_files.exercises(),
        "Going deeper": own_files.deeper(),
        **manual(documents),
    }
    for caption, names in parts.items():
        entries = "\n".join(names)
        text += f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{entries}\n```\n"
    return text.encode()


def lesson_groups() -> dict[str, list[str]]:
    """A lesson that a lecturer has chosen is no extra."""
    lessons = own_files.lessons()
    further = [name for name in lessons if own_files.number(name) >= _FIRST_FURTHER]
    if not further or settings.read().lessons != settings.lesson_numbers():
        return {"Lessons": lessons}
    return {"Lessons": [name for name in lessons if name not in further], "Going further": further}


def manual(documents: Mapping[str, bytes]) -> dict[str, list[str]]:
    """The Markdown pages, grouped as the README lists them under its headings. The rest go last."""
    unlisted = [name for name in documents if name.endswith(".md") and name != "README.md"]
    groups: dict[str, list[str]] = {}
    heading = "Manual"
    for line in documents["README.md"].decode().splitlines():
        if title := re.match(r"##+ (.+)", line):
            heading = title[1]
        elif (item := re.match(r"- \[.+?\]\((.+?)\)", line)) and item[1] in unlisted:
            groups.setdefault(heading, []).append(item[1])
            unlisted.remove(item[1])
    groups.setdefault("About", []).extend(["About the course <README.md>", *unlisted])
    return groups


def _card(name: str, notebook: NotebookNode, site: Path) -> str:
    """A lesson opens with its title, its question in bold, and its time in italics."""
    cells = notebook.cells
    opening = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")

    def found(pattern: str) -> str:
        match = re.search(pattern, opening, re.MULTILINE)
        return escape(match[1]) if match else ""

    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    picture = pictures.thumbnail(figures[0], site) if figures else ""
    title = found("^# (.+)") or escape(Path(name).stem)
    question = found(r"^\*\*(.+)\*\*$")
    time = found(r"^\*(About \d+ minutes)")
    return (
        f'<li><a href="{quote(name.removesuffix(".ipynb"))}.html">{picture}'
        f"<strong>{title}</strong><span>{question}</span><small>{time}</small></a></li>"
    )
