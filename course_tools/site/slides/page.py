"""A deck as a page for reveal.js, and the page that lists the decks."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from course_tools.site.slides.deck import MARKDOWN, Deck, Slide
from course_tools.site.slides.embeds import TOP, Embed, Pictures


def file_name(lesson: str) -> str:
    return f"{Path(lesson).stem}.html"


def deck_page(deck: Deck, pictures: Pictures) -> str:
    sections = [_section(slide, deck.title, pictures) for slide in deck.slides]
    return _fill("deck.html", title=escape(deck.title), slides="\n".join(sections))


def index_page(decks: Iterable[Deck]) -> str:
    rows = []
    for deck in decks:
        file = quote(file_name(deck.lesson))
        lesson = quote(deck.lesson.removesuffix(".ipynb"))
        rows.append(
            f'<li><h2>{escape(deck.title)}</h2><p><a href="{file}">Present</a> '
            f'<a href="{file}?print-pdf">Print</a> '
            f'<a href="{file}?print-pdf&amp;answers">Print with answers</a> '
            f'<a href="{file}?print-pdf&amp;showNotes=separate-page">Print with notes</a> '
            f'<a href="{TOP}{lesson}.html">Lesson</a></p></li>'
        )
    return _fill("index.html", decks="\n".join(rows) or "<li>No lesson has slides.</li>")


def _fill(template: str, **parts: str) -> str:
    return Template(Path(__file__).with_name(template).read_text("utf-8")).substitute(parts)


def _section(slide: Slide, title: str, pictures: Pictures) -> str:
    heading = ""
    body = ""
    for part in slide.parts:
        if isinstance(part, Embed):
            body += pictures.html(part)
        elif part.startswith(("<h1", "<h2")) and not heading:
            heading = part
        else:
            body += part
    footer = escape(title)
    if heading.startswith("<h1"):
        footer = '<a href="index.html">All decks</a> F: full screen · S: speaker notes'
    return (
        f'<section><div class="sheet">{heading}<div class="body">{body}</div>'
        f"<footer>{footer}</footer></div>"
        f'<aside class="notes">{MARKDOWN.render(slide.notes)}</aside></section>'
    )
