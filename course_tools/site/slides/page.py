"""A deck as a page for reveal.js, and the page that lists the decks."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import accumulate, groupby
from pathlib import Path
from string import Template
from urllib.parse import quote

from course_tools.site.slides.blocks import MARKDOWN, TOP, Blocks
from course_tools.site.slides.deck import Deck, Sitting, Slide

_inline = MARKDOWN.renderInline


def file_name(lesson: str) -> str:
    return f"{Path(lesson).stem}.html"


def deck_page(deck: Deck, blocks: Blocks) -> str:
    sections = []
    for number, sitting in _sittings(deck):
        sections.append(_opening(deck, number, sitting))
        for slide, start in zip(sitting.slides, _starts(sitting)):
            sections.append(_section(slide, start, f"{deck.title} · Sitting {number}", blocks))
    return _fill("deck.html", title=escape(deck.title), slides="\n".join(sections))


def index_page(decks: Iterable[Deck]) -> str:
    rows = []
    for deck in decks:
        file, lesson = quote(file_name(deck.name)), quote(deck.name.removesuffix(".ipynb"))
        rows.append(
            f"<li><h2>{escape(deck.title)}</h2><p>{_sitting_links(deck, file)}"
            f'<a href="{file}?print-pdf">Print</a> '
            f'<a href="{file}?print-pdf&amp;answers">Print with answers</a> '
            f'<a href="{file}?print-pdf&amp;showNotes=separate-page">Print with notes</a> '
            f'<a href="{TOP}{lesson}.html">Lesson</a></p></li>'
        )
    return _fill("index.html", decks="\n".join(rows) or "<li>No lesson has slides.</li>")


def _fill(template: str, **parts: str) -> str:
    return Template(Path(__file__).with_name(template).read_text("utf-8")).substitute(parts)


def _sittings(deck: Deck) -> Iterator[tuple[int, Sitting]]:
    return ((n, sitting) for n, sitting in enumerate(deck.sittings, 1) if sitting.slides)


def _sitting_links(deck: Deck, file: str = "") -> str:
    return "".join(f'<a href="{file}#/sitting-{n}">Sitting {n}</a> ' for n, _ in _sittings(deck))


def _starts(sitting: Sitting) -> list[float]:
    return list(accumulate((slide.minutes for slide in sitting.slides), initial=0))


def _opening(deck: Deck, number: int, sitting: Sitting) -> str:
    """Its notes are the sitting's plan: the minutes for each section of the lesson."""
    plan, timed = [], zip(sitting.slides, _starts(sitting))
    for section, group in groupby(timed, lambda pair: pair[0].shown[0].piece.section):
        slides, starts = zip(*group)
        end = starts[-1] + slides[-1].minutes
        plan.append(f"{starts[0]:g}–{end:g}: {_inline(section)}")
    return (
        f'<section id="sitting-{number}"><div class="sheet opening">'
        f"<h1>{_inline(deck.title)}</h1><p>{_inline(sitting.subtitle)}</p>"
        f'<nav>{_sitting_links(deck)}<a href="index.html">All decks</a>'
        "<span>F: full screen · S: speaker notes</span></nav></div>"
        f'<aside class="notes"><p><b>The plan, in minutes</b></p><p>{"<br>".join(plan)}</p></aside>'
        "</section>"
    )


def _section(slide: Slide, start: float, footer: str, blocks: Blocks) -> str:
    role = ""
    if slide.vote:
        role = "vote"
    elif slide.answers:
        role = "answer"
    badge = f'<span class="badge">{role.title()}</span>' if role else ""
    heading = f"<h2>{badge}{_inline(slide.title)}</h2>" if slide.title else ""
    footer = _inline(footer) if slide.title else badge + _inline(footer)
    columns = "".join(
        f'<div class="column">{"".join(blocks.html(each, slide) for each in column)}</div>'
        for column in slide.columns
    )
    return (
        f'<section><div class="sheet {role}">{heading}'
        f'<div class="columns">{columns}</div><footer>{footer}</footer></div>'
        f'<aside class="notes"><p><b>Minutes {start:g}–{start + slide.minutes:g}</b></p>'
        f"{MARKDOWN.render(slide.notes)}</aside></section>"
    )
