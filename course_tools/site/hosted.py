"""The ways from a page of the book to Colab and Binder, which both read the course from GitHub.

Binder installs the whole repository. Colab opens one notebook and nothing else, so it needs a copy
whose first cell fetches the course. Those copies are kept in the clone, to be pushed with it.
"""

import re
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from posixpath import dirname, join, normpath
from urllib.parse import quote, unquote

import nbformat
from nbformat import NotebookNode

from course_tools import settings
from course_tools.authoring.refresh import METADATA
from course_tools.authoring.sittings import is_collapsed
from course_tools.errors import CourseError
from course_tools.locations import IN_CHECKOUT, ROOT
from course_tools.sections import headings, slug

_FOLDER = "colab"
_FETCH_ID = "fetch-the-course"
# Colab has all that the course needs. Without --no-deps, pip would add a JupyterLab to it.
_FETCH = """\
# Run this cell first: it fetches the course. To keep your work, choose File > Save a copy in Drive.
from importlib import invalidate_caches
from importlib.util import find_spec

if not find_spec("course_tools"):
    %pip install --quiet --no-deps git+https://github.com/{repository}
    invalidate_caches()
assert find_spec("course_tools"), "The course could not be fetched. The lines above say why."
print("The course is ready.")"""
_PUSH = f"""\
The links to Colab open the copies in {_FOLDER}/. They work once those are on the default branch of
{{repository}}, which must be public:
  git add {_FOLDER} course.toml
  git commit -m "Update the notebooks for Colab"
  git push"""
# Code is matched first, so that `models[0](X.T)` is not taken for a link.
_CODE_OR_RELATIVE_LINK = re.compile(
    r"(?P<ticks>`+)[\s\S]*?(?P=ticks)|"
    r"(?P<before>(?P<picture>!?)\[[^\[\]]*\]\()<?(?!\w+:|/)"
    r"(?P<file>[^#<>()\n]+\.\w+|(?=#))(?:#(?P<anchor>[^<>()\s]+))?>?\)"
)


def links(name: str) -> str:
    """For the page of the notebook `name`. HEAD is the default branch, whatever it is called."""
    repository = settings.read().repository
    if repository is None:
        return ""
    in_lab = quote(f"lab/tree/{quote(name)}")
    binder = f"https://mybinder.org/v2/gh/{repository}/HEAD?urlpath={in_lab}"
    return f'<a href="{_in_colab(name, repository)}">Colab</a> <a href="{binder}">Binder</a> '


def keep_colab_copies(notebooks: Mapping[str, NotebookNode]) -> None:
    """Brings the clone's copies up to date. A notebook that is not one of ours is never touched."""
    repository = settings.read().repository
    if repository is None:
        return
    if not IN_CHECKOUT:
        print(f"The links to Colab need `course site` to have been run in a clone of {repository}.")
        return
    wanted = {ROOT / _copy_name(name): name for name in notebooks}
    for path in wanted:
        if path.exists() and not _is_copy(path):
            raise CourseError(f"{path} is where a notebook's copy for Colab goes. Move it away.")
    for path in (ROOT / _FOLDER).rglob("*.ipynb"):
        if path not in wanted and _is_copy(path):
            path.unlink()
    for path, name in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(nbformat.writes(for_colab(name, notebooks, repository)).encode() + b"\n")
    print(_PUSH.format(repository=repository), flush=True)


def for_colab(name: str, notebooks: Mapping[str, NotebookNode], repository: str) -> NotebookNode:
    """Without outputs, which would double the repository."""

    def made_absolute(found: re.Match[str]) -> str:
        if found["ticks"]:
            return found[0]
        return f"{found['before']}{_address(found, name, notebooks, repository)})"

    cells = deepcopy(notebooks[name].cells)
    for number, cell in enumerate(cells):
        cell.id = cell.metadata.id = _cell_id(cell, number)  # Colab reads the one in the metadata.
        if cell.cell_type == "markdown":
            cell.source = _CODE_OR_RELATIVE_LINK.sub(made_absolute, cell.source)
        elif cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
            if is_collapsed(cell):
                _fold(cell)
    fetch = nbformat.v4.new_code_cell(_FETCH.format(repository=repository), id=_FETCH_ID)
    metadata = METADATA | {"course_copy_of": name}
    return nbformat.v4.new_notebook(cells=[fetch, *cells], metadata=metadata)


def _fold(cell: NotebookNode) -> None:
    """Colab ignores Jupyter's mark. It hides the code of a form, and shows the form's title."""
    cell.metadata.cellView = "form"
    if cell.source.startswith("# "):
        cell.source = f"# @title {cell.source.removeprefix('# ')}"
    else:
        cell.source = f"# @title\n{cell.source}"


def _address(
    link: re.Match[str], name: str, notebooks: Mapping[str, NotebookNode], repository: str
) -> str:
    """A notebook in Colab has no folder round it, and no anchors but its cells' ids."""
    target = normpath(join(dirname(name), unquote(link["file"]))) if link["file"] else name
    if link["picture"]:
        return f"https://raw.githubusercontent.com/{repository}/HEAD/{quote(target)}"
    if target not in notebooks:
        anchor = f"#{link['anchor']}" if link["anchor"] else ""
        return f"https://github.com/{repository}/blob/HEAD/{quote(target)}{anchor}"
    for number, cell in enumerate(notebooks[target].cells):
        if any(link["anchor"] in (id, slug(words)) for words, id in headings(cell)):
            notebook = "" if target == name else _in_colab(target, repository)
            return f"{notebook}#scrollTo={_cell_id(cell, number)}"
    return _in_colab(target, repository)


def _cell_id(cell: NotebookNode, number: int) -> str:
    """A notebook in an older format has none."""
    return str(cell.get("id", f"cell-{number}"))


def _in_colab(name: str, repository: str) -> str:
    path = quote(_copy_name(name))
    return f"https://colab.research.google.com/github/{repository}/blob/HEAD/{path}"


def _copy_name(name: str) -> str:
    return f"{_FOLDER}/{name.removeprefix('notebooks/')}"


def _is_copy(path: Path) -> bool:
    return b'"course_copy_of"' in path.read_bytes()
