"""The front page: a playground, a card for each lesson, and the book's contents."""

import re
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

import numpy as np

from course_tools import own_files
from course_tools.site import contents
from course_tools.site.book import download, pictures, playgrounds
from helpers.playground import Playground

_TEXT = Path(__file__).with_name("front.md")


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


def page(documents: list[str], site: Path, carried: Path | None) -> bytes:
    lessons = own_files.lessons()
    further = [name for name in lessons if Path(name).name >= "07"]
    parts = {
        "Lessons": [name for name in lessons if name not in further],
        "Going further": further,
        "Exercises": own_files.exercises(),
        "Going deeper": own_files.deeper(),
        "Reference": [name for name in documents if name.endswith(".md")],
    }
    text = Template(_TEXT.read_text(encoding="utf-8")).substitute(
        playground=playgrounds.html(playground()._opening(), "", site, carried),
        lessons=_cards(parts["Lessons"], site),
        further=_cards(further, site),
        download=download.link("", "Download the course"),
        megabytes=f"{(site / download.NAME).stat().st_size / 1e6:.0f}",
    )
    for caption, names in parts.items():
        entries = "\n".join(names).replace("README.md", "Install and run <README.md>", 1)
        text += f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{entries}\n```\n"
    return text.encode()


def _cards(names: list[str], site: Path) -> str:
    return f'<ul class="course-cards no-search">{"".join(_card(n, site) for n in names)}</ul>'


def _card(name: str, site: Path) -> str:
    """A lesson opens with its title, its question in bold, and its time in italics."""
    cells = contents.notebook(name).cells
    opening = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")

    def found(pattern: str) -> str:
        match = re.search(pattern, opening, re.MULTILINE)
        return escape(match[1]) if match else ""

    figures = [o for c in cells for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    picture = pictures.thumbnail(figures[0], site) if figures else ""
    title = found("^# (.+)") or escape(Path(name).stem)
    question, time = found(r"^\*\*(.+)\*\*$"), found(r"^\*(About \d+ minutes)")
    return (
        f'<li><a href="{quote(name.removesuffix(".ipynb"))}.html">{picture}'
        f"<strong>{title}</strong><span>{question}</span><small>{time}</small></a></li>"
    )
