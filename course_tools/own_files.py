"""Which files are the course's own, and so may be published, by their paths in a clone.

A folder proves nothing, since a gradebook or a class folder may lie in any. So a file counts only
if the course leads to it: by a link, an import, or a row in the table of data sets.
`hatch_build.py` runs this before anything is installed, so it needs the standard library alone.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from course_tools import settings
from course_tools.errors import CourseError
from course_tools.locations import IN_CHECKOUT, PACKAGES, ROOT
from course_tools.markers import HIDDEN_TESTS, MARK_SCHEME, has_region

PROJECT = [
    "course.toml",
    "LICENSE",
    "Makefile",
    "pyproject.toml",
    "hatch_build.py",
    "requirements.txt",
    "constraints.txt",
]
_WEB_FOLDERS = [
    "helpers/live/course-live", "helpers/own_data", "helpers/playground",
    "course_tools/site/live/course-lite", "course_tools/site/slides/static",
    "course_tools/site/book/static", "course_tools/site/book/static/playground",
]  # fmt: skip
# Code that no module imports or names.
_UNNAMED_CODE = [
    *(f"{folder}/{kind}" for folder in _WEB_FOLDERS for kind in ("*.js", "*.css", "package.json")),
    "helpers/simd/product.wat",
    "helpers/sliders/lesson[0-9].py",
    "helpers/sliders/lesson[0-9][0-9].py",
    "course_tools/exercises/lesson[0-9].py",
    "course_tools/exercises/lesson[0-9][0-9].py",
    "course_tools/classroom/returning/templates/*.html",
    "course_tools/site/book/conf.py",
    "course_tools/cli.py",
]
FOR_CONTRIBUTORS = ["docs/authoring.md", "docs/code.md", "docs/performance.md"]
_DOCUMENT = re.compile(r"CHANGELOG\.md|docs/[^/]+\.md")
_PICTURE = re.compile(r"(docs|notebooks|slides)/.+\.(gif|png|jpe?g|svg|webp)", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:notebooks(?:/\w+)?|slides)/(\d\d)_[^/]*\.(?:ipynb|md)")
_DEEPER = re.compile(r"notebooks/(deeper/|(?!\d\d_))[^/]+\.ipynb")
_LINK = re.compile(r"""(?:\]\(<?|\]: |(?:src|href)=["'])([^#"'\\<>()\n]+\.\w+)""")
_NOT_SHOWN = re.compile(r"<!--(?!\s*\.slide).*?-->|^```.*?^```|`[^`\n]+`", re.DOTALL | re.MULTILINE)
_MODULE = re.compile(r"\b((?:helpers|course_tools)(?:\.\w+)*)(?: import (\([^)]*\)|[\w, ]+))?")


def path(name: str) -> Path:
    """An installed package holds the data, the notebooks and the docs inside its own folders."""
    top = name.partition("/")[0]
    if top in ("helpers", "course_tools"):
        return PACKAGES / name
    if top == "data" and not IN_CHECKOUT:
        return PACKAGES / "helpers" / name
    return ROOT / name


def read(names: Iterable[str]) -> dict[str, bytes]:
    return {name: path(name).read_bytes() for name in names}


def public() -> list[str]:
    """Everything but the masters, the lessons that are not taught and the contributors' pages."""
    slides = [*decks().values(), *deck_pictures()]
    return [*PROJECT, *notebooks(), *slides, *documents(), *data(), *code()]


def notebooks() -> list[str]:
    return lessons() + deeper() + exercises()


def lessons() -> list[str]:
    """The start page, and the lessons that are taught in their order."""
    order = [settings.START_PAGE, *settings.read().lessons]
    return [name for wanted in order for name in all_lessons() if number(name) == wanted]


def all_lessons() -> list[str]:
    """A copy has a lesson's name and more, as in `01_one_vs_rest-Copy1`, and is no lesson."""
    names = _glob("notebooks/[0-9][0-9]_*.ipynb")
    linked = set(_links("README.md"))

    def is_copy(name: str) -> bool:
        stems = tuple(other.removesuffix(".ipynb") for other in names if other != name)
        return name.startswith(stems) and name not in linked

    return [name for name in names if not is_copy(name) and not _is_assignment(name)]


def number(name: str) -> int:
    """Of the lesson that a notebook or a deck belongs to."""
    return int(Path(name).name[:2])


def deeper() -> list[str]:
    """The notebooks that are no lessons, and that links lead to."""
    teaches = settings.read().teaches
    in_glossary = filter(_NUMBERED.fullmatch, set(_links("docs/glossary.md")))
    explaining = [name for name in in_glossary if teaches(number(name)) and path(name).is_file()]
    reached = _linked(["README.md", *lessons(), *exercises(), *explaining], _DEEPER)
    return [name for name in reached if not _is_assignment(name)]


def exercises() -> list[str]:
    """The student copies."""
    return [name for name in sets("exercises", lessons()) if not has_region(_text(name))]


def decks() -> dict[str, str]:
    """By its lesson, whose name a deck has."""
    names = {lesson: f"slides/{Path(lesson).stem}.md" for lesson in lessons()}
    return {lesson: name for lesson, name in names.items() if path(name).is_file()}


def deck_pictures() -> list[str]:
    """Those in `slides/` that a deck names, other than in its code or in what is commented out."""
    text = unquote("\n".join(_NOT_SHOWN.sub("", _text(name)) for name in decks().values()))
    folder = path("slides")
    found = []
    for name in filter(_PICTURE.fullmatch, _glob("slides/**/*", folder.parent)):
        address = re.escape(name.removeprefix("slides/"))
        is_named = re.search(rf"""(\]\(<?|\]: <?|=["']?)(\./)?{address}(?![\w.])""", text)
        file = path(name).resolve()
        if is_named and file.is_file() and file.is_relative_to(folder.resolve()):
            found.append(name)
    return found


def masters() -> list[str]:
    """For a package, whose `course assign` needs them. Their solutions are in the checks anyway."""
    secret = (HIDDEN_TESTS, MARK_SCHEME)
    return [name for name in sets("solutions", lessons()) if not has_region(_text(name), secret)]


def documents() -> list[str]:
    """The README, and the pages and pictures that links lead to."""
    pages = _linked(["README.md", *notebooks()], _DOCUMENT)
    pages = ["README.md", *(name for name in pages if name not in FOR_CONTRIBUTORS)]
    return pages + pictures([*pages, *notebooks()])


def pictures(names: list[str]) -> list[str]:
    """Those that these pages and notebooks show."""
    linked = {link for name in names for link in _links(name)}
    return sorted(link for link in linked if _PICTURE.fullmatch(link) and path(link).is_file())


def data() -> list[str]:
    """The credits, and the files that they name."""
    credited = re.findall(r"`([^`/\n]+\.\w+)`", _text("data/README.md"))
    names = {f"data/{file}" for file in ["README.md", *credited]}
    return sorted(name for name in names if path(name).is_file())


def code() -> list[str]:
    unnamed = [name for pattern in _UNNAMED_CODE for name in _glob(pattern, PACKAGES)]
    reached = _reach([*unnamed, *notebooks(), *documents()], _used_code)
    return [name for name in reached if name.startswith(("helpers/", "course_tools/"))]


def strays() -> list[str]:
    """What an author may have meant to publish."""
    found = [f"data/{file.name}" for file in path("data").glob("[!._]*")]
    for pattern in ("docs/*.md", "slides/*.md", "notebooks/*.ipynb", "notebooks/deeper/*.ipynb"):
        found += _glob(pattern)
    found += _glob("notebooks/exercises/*.ipynb")
    return sorted(name for name in set(found) - set(public()) if not is_left_out(name))


def is_left_out(name: str) -> bool:
    """Whether the file stays out on purpose, so that a link to it is no fault."""
    if _NUMBERED.fullmatch(name) and not settings.read().teaches(number(name)):
        return name not in notebooks()
    return name in FOR_CONTRIBUTORS


def sets(folder: str, lessons: list[str]) -> list[str]:
    """A set of exercises is named like its lesson, or like the student copy that a lesson links."""
    names = _glob(f"notebooks/{folder}/[0-9][0-9]_*.ipynb")
    found = []
    for lesson in lessons:
        linked = [link for link in _links(lesson) if link.startswith("notebooks/exercises/")]
        files = {Path(name).name for name in (lesson, *linked)}
        found += [name for name in names if Path(name).name in files and name not in found]
    return found


def _is_assignment(name: str) -> bool:
    """A master or a hand-in that was saved among the lessons."""
    text = _text(name)
    return '"grade_id"' in text or has_region(text)


def _reach(first: list[str], leads_to: Callable[[str], Iterable[str]]) -> list[str]:
    reached, waiting = set(first), list(first)
    while waiting:
        new = {name for name in set(leads_to(waiting.pop())) - reached if path(name).is_file()}
        reached |= new
        waiting += new
    return sorted(reached)


def _linked(first: list[str], kind: re.Pattern[str]) -> list[str]:
    reached = _reach(first, lambda name: filter(kind.fullmatch, _links(name)))
    return list(filter(kind.fullmatch, reached))


def _links(name: str) -> list[str]:
    return [normpath(join(dirname(name), unquote(link))) for link in _LINK.findall(_text(name))]


def _used_code(name: str) -> Iterator[str]:
    """Paths that the file may mean: what it imports, and what a module names in quotes."""
    text = _text(name)
    modules = []
    for module, imported in _MODULE.findall(text):
        modules += [module, *(f"{module}.{member}" for member in re.findall(r"\w+", imported))]
    if name.endswith(".py"):
        folder = dirname(name)
        for quoted in re.findall(r'"(\w+(?:\.\w+)*)"', text):
            yield f"{folder}/{quoted}"
            modules.append(f"{folder}.{quoted}")
        modules += [f"{folder}.{sibling}" for sibling in re.findall(r"from \.(\w+)", text)]
    for module in set(modules):
        stem = module.replace(".", "/")
        while stem:
            yield from (f"{stem}.py", f"{stem}/__init__.py")
            stem = dirname(stem)


def _glob(pattern: str, top: Path = ROOT) -> list[str]:
    return sorted(file.relative_to(top).as_posix() for file in top.glob(pattern))


def _text(name: str) -> str:
    return _text_of(path(name), path(name).stat().st_mtime_ns)


@cache
def _text_of(file: Path, modified: int) -> str:
    """Of a notebook: its cells and their metadata, without the megabytes of outputs."""
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix != ".ipynb":
        return text
    try:
        cells = json.loads(text)["cells"]
        return "\n".join(f"{''.join(c['source'])}\n{json.dumps(c['metadata'])}" for c in cells)
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"Cannot read {file} as a notebook: {error}") from None
