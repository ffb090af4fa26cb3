"""The glossary's table as Sphinx's glossary, and as index entries that lead search to a section."""

import re
from dataclasses import dataclass
from functools import cache
from posixpath import normpath

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from course_tools import adapting

NAME = "docs/glossary.md"
_ROW = re.compile(r"^\| (.+?) \| (.+) \| (.+) \| (.+) \| \[(.+)\]\((.+)\) \|$", re.MULTILINE)
_HEAD = re.compile(r"^\| Term \|.*\n\|[-|]+\n", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    title: str
    meaning: str
    simplified: str
    traditional: str
    lesson: str
    link: str

    @property
    def names(self) -> list[str]:
        """Brackets hold other names for the term, unless they begin "of" or "between"."""
        names = [re.sub(r" \(.*?\)", "", self.title)]
        for bracket in re.findall(r"\((?!of |between )(.*?)\)", self.title):
            names += bracket.split(", ")
        return names


@cache
def terms() -> list[Term]:
    return [Term(*row) for row in _ROW.findall(adapting.read([NAME])[NAME].decode())]


def page(table: bytes) -> bytes:
    """A list, since five columns do not fit on a phone."""

    def entry(row: re.Match[str]) -> str:
        term = Term(*row.groups())
        chinese = (
            f'<span lang="zh-Hans">{term.simplified}</span> · '
            f'<span lang="zh-Hant">{term.traditional}</span>'
        )
        where = f"Lesson {term.lesson}: []({term.link})"  # MyST fills in the section's title
        return f"```{{glossary}}\n{term.title}\n  {term.meaning}. {chinese}\\\n  {where}\n```"

    return _ROW.sub(entry, _HEAD.sub("", table.decode())).encode()


def index_sections(app: Sphinx, doctree: nodes.document) -> None:
    """Put an index entry in each section that teaches a term."""
    for term in terms():
        path, _, id = normpath(f"docs/{term.link}").partition("#")
        if path.removesuffix(".ipynb") != app.env.docname:
            continue
        # A link with no id is to the whole notebook, which is the first section.
        for section in doctree.findall(nodes.section):
            if not id or id in section["ids"]:
                anchor = section["ids"][0]
                entries = [("single", name, anchor, "main", None) for name in term.names]
                section.append(addnodes.index(entries=entries))
                break
