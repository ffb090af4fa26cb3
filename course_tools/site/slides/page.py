"""A deck as a page for reveal.js, and the page that lists the decks."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from course_tools import settings
from course_tools.site.slides.deck import HEADINGS, Slide, parse
from course_tools.site.slides.embeds import TOP


def deck_page(title: str, slides: Sequence[Slide]) -> str:
    sections = [_section(slide, title, is_first=slide is slides[0]) for slide in slides]
    return _fill("deck.html", title=escape(title), slides="\n".join(sections))


def index_page(titles: Mapping[str, str], pages: Collection[str]) -> str:
    """`titles` are the decks', by their lessons. Only what is among the `pages` is linked."""
    rows = []
    for lesson, title in titles.items():
        file = quote(f"{Path(lesson).stem}.html")
        in_book = lesson.removesuffix(".ipynb") + ".html"
        read = f'<a href="{TOP}{quote(in_book)}">Lesson</a>' if in_book in pages else ""
        rows.append(
            f'<li><h2>{escape(title)}</h2><p><a href="{file}">Present</a> '
            f'<a href="{file}?print-pdf">Print</a> '
            f'<a href="{file}?print-pdf&amp;answers">Print with answers</a> '
            f'<a href="{file}?print-pdf&amp;showNotes=separate-page">Print with notes</a> '
            f"{read}</p></li>"
        )
    title = escape(settings.read().title)
    home = f'<a href="{TOP}index.html">{title}</a>' if "index.html" in pages else title
    decks = "\n".join(rows) or "<li>No lesson has slides.</li>"
    return _fill("index.html", title=title, home=home, decks=decks)


def _fill(template: str, **parts: str) -> str:
    return Template(Path(__file__).with_name(template).read_text("utf-8")).substitute(parts)


def _section(slide: Slide, title: str, is_first: bool) -> str:
    """`#` makes a title slide of the first one, and of a later one that has nothing else."""
    heading = slide.body.find(HEADINGS, recursive=False)
    footer = escape(title)
    if heading:
        heading.extract()
        has_more = slide.body.find(True) and not is_first
        if heading.name != "h1" or has_more or slide.body.select(".picture"):
            heading.name = "h2"
        elif is_first:
            footer = '<a href="index.html">All decks</a> F: full screen · S: speaker notes'
    section = parse("").new_tag("section")
    section.attrs = slide.body.attrs
    return str(section).removesuffix("</section>") + (
        f'<div class="sheet">{heading or ""}<div class="body">{slide.body.decode_contents()}</div>'
        f"<footer>{footer}</footer></div>"
        f'<aside class="notes">{slide.notes.decode_contents()}</aside></section>'
    )
