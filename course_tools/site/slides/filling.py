"""Fill in a slide's pictures, listings and links. What cannot be had is marked on the slide."""

import re
from base64 import b64encode
from collections.abc import Collection, Iterator
from html import escape
from pathlib import PurePosixPath
from posixpath import normpath
from urllib.parse import unquote, urlsplit

from bs4 import Tag

from course_tools import own_files
from course_tools.errors import CourseError
from course_tools.site.slides import embeds
from course_tools.site.slides.deck import parse

_ADDRESSES = ("src", "data-src", "data-background-image")
_ELSEWHERE = re.compile(r"https?:|data:|mailto:|//|#", re.IGNORECASE)
_TYPES = {".jpg": "jpeg", ".svg": "svg+xml"}  # the others are named like their suffixes


def fill(slide: Tag, lesson: embeds.Lesson, pages: Collection[str]) -> Iterator[str]:
    """In place, and yields the faults. `pages` are the files of the site."""
    for text in slide.find_all(string=re.compile(r"!\[.*\]\(.* .*\)")):
        if not text.find_parent("code"):
            yield "Put a picture's name in angle brackets if it has a space: ![](<my photo.png>)."
    for code in slide.select("pre > code"):
        language = "".join(code.get_attribute_list("class")).removeprefix("language-")
        _replace(code.parent or code, embeds.listing(code.text, language.partition("[")[0]))
    for tag in [slide, *slide.select("*")]:
        try:
            _fill_in(tag, lesson)
        except CourseError as error:
            yield str(error)
            cause = escape(str(error).partition("\n")[0])
            notice = f'<span class="missing">Something is missing here. {cause}</span>'
            if tag is slide:
                slide.append(parse(notice))
            else:
                tag.replace_with(parse(notice))
    for paragraph in slide.select("p:has(> img)"):
        if not paragraph.text.strip():
            paragraph["class"] = " ".join([*paragraph.get_attribute_list("class"), "gallery"])
    for link in slide.select("a[href]"):
        yield from _point_into_site(link, pages)


def _fill_in(tag: Tag, lesson: embeds.Lesson) -> None:
    for attribute in _ADDRESSES:
        address = unquote(str(tag.get(attribute, "")))
        if tag.name == "img" and address.startswith(embeds.KINDS):
            if not _stands_alone(tag):
                raise CourseError(f"Give {address} a paragraph of its own.")
            _replace(tag, lesson.html(address, str(tag.get("title", ""))))
        elif address and not _ELSEWHERE.match(address):
            del tag[attribute]
            tag[attribute] = _own_picture(address)
            is_sized = tag.attrs.keys() & {"width", "height", "style"}
            if tag.name == "img" and _stands_alone(tag) and not is_sized:
                _replace(tag, f'<div class="picture"><div class="course-picture">{tag}</div></div>')


def _stands_alone(image: Tag) -> bool:
    around = image.parent
    if around is None or around.name != "p":
        return around is not None and around.name in ("section", "div")
    return not around.text.strip() and len(around.select("*")) == 1


def _replace(old: Tag, html: str) -> None:
    """The new block keeps the classes and steps of the old one, and of a paragraph round it."""
    new = parse(html).select("*")[0]
    gone = [old, old.parent] if old.parent and old.parent.name == "p" else [old]
    for tag in gone:
        new["class"] = " ".join(new.get_attribute_list("class") + tag.get_attribute_list("class"))
        if index := tag.get("data-fragment-index"):
            new["data-fragment-index"] = index
    for image in new.select("img.fragment"):  # or it would take a second key press
        del image["class"]
    gone[-1].replace_with(new)


def _own_picture(address: str) -> str:
    """It goes into the page itself, so it leaves the site when it leaves the deck."""
    name = normpath(f"slides/{address}")
    if name not in own_files.deck_pictures():
        raise CourseError(
            f'There is no picture "{address}" in the folder slides.\n'
            "  A deck takes PNG, JPEG, GIF, WebP and SVG files from there, and no others."
        )
    suffix = PurePosixPath(name).suffix.lower()
    content = b64encode(own_files.path(name).read_bytes()).decode()
    return f"data:image/{_TYPES.get(suffix, suffix[1:])};base64,{content}"


def _point_into_site(link: Tag, pages: Collection[str]) -> Iterator[str]:
    """A link to a notebook, a deck or a page goes to its HTML, or else becomes plain text."""
    address = str(link["href"])
    if _ELSEWHERE.match(address):
        return
    address = re.sub(r"\.(ipynb|md)(?=#|$)", ".html", address)
    target = normpath(f"slides/{unquote(urlsplit(f'./{address}').path)}")
    if target in pages:
        link["href"] = address
        return
    sources = [own_files.path(target.removesuffix(".html") + kind) for kind in (".ipynb", ".md")]
    if not any(source.is_file() for source in sources):
        yield f'The link to "{link["href"]}" leads to no page of the course, so it is plain text.'
    link.unwrap()
