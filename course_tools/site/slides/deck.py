"""A deck, read from Markdown in reveal.js's conventions."""

import re
from dataclasses import dataclass

from bs4 import BeautifulSoup, Comment, NavigableString, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course_tools.site.markdown import for_mathjax

_MARKDOWN = MarkdownIt("commonmark", {"typographer": True})
_MARKDOWN.enable(["table", "smartquotes", "strikethrough"])
# Without digits beside the dollars, "$5 or $10" is no formula.
_MARKDOWN.use(dollarmath_plugin, renderer=for_mathjax, double_inline=True, allow_digits=False)
_FRONT_MATTER = re.compile(r"\A---\n(?:[a-z]\w*:.*\n|[ \t].*\n)+---\n")
_NEXT_SLIDE = re.compile(r"-{2,4}\s*")  # two or four start a vertical slide, in other tools
_NOTES = re.compile(r" {0,3}notes?:", re.IGNORECASE)
_PICTURE = re.compile(r"!\[.*\)\s*(<!--.*-->\s*)?")
_ATTRIBUTES = re.compile(r"\s*\.(slide|element):?(.*)", re.DOTALL)
HEADINGS = ["h1", "h2", "h3"]


@dataclass(frozen=True)
class Slide:
    body: Tag  # with the attributes that `.slide` gives it
    notes: Tag


def slides(text: str) -> list[Slide]:
    text = _FRONT_MATTER.sub("", text)
    in_code: set[int] = set()
    for token in _MARKDOWN.parse(text):
        if token.type == "fence" and token.map:
            in_code.update(range(*token.map))
    sources: list[list[str]] = [[""]]  # of each slide: what it shows, and then its notes
    for number, line in enumerate(text.split("\n")):
        if number in in_code:
            sources[-1][-1] += f"{line}\n"
        elif _NEXT_SLIDE.fullmatch(line):
            sources.append([""])
        elif notes := _NOTES.match(line):
            sources[-1].append(f"{line[notes.end() :].strip()}\n")
        elif _PICTURE.fullmatch(line):  # or a caption on the next line would make it inline
            sources[-1][-1] += f"\n{line}\n\n"
        else:
            sources[-1][-1] += f"{line}\n"
    written = [(shown, "\n".join(notes)) for shown, *notes in sources if shown.strip() or notes]
    return [Slide(_render(shown), _render(notes)) for shown, notes in written]


def title(text: str) -> str:
    """The words of the first heading, if there is one."""
    heading = re.search(r"^#+ .*", text, re.MULTILINE)
    return _render(heading[0]).text.strip() if heading else ""


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def _render(source: str) -> Tag:
    """Parsed by itself, a slide cannot spoil the next one with a tag that it leaves open."""
    section = parse("").new_tag("section")
    section.append(parse(_MARKDOWN.render(source)))
    for comment in section.find_all(string=lambda text: isinstance(text, Comment)):
        if found := _ATTRIBUTES.match(comment):
            target = section if found[1] == "slide" else _element(comment)
            for given in parse(f"<i {found[2]}>").select("i"):
                classes = [*target.get_attribute_list("class"), *given.get_attribute_list("class")]
                target.attrs |= given.attrs
                target["class"] = " ".join(classes)
        comment.extract()
    return section


def _element(comment: NavigableString) -> Tag:
    """What `.element` means: the item or paragraph that it is in, or else what it follows."""
    before = comment.find_previous_sibling(True)
    around = comment.find_parent("li") or comment.find_parent(["p", "td", *HEADINGS])
    if around and (around.text.strip() or not before):
        return around
    return before or Tag(name="nothing")
