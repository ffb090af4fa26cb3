"""The book: gather the pages in a scratch folder, and run Sphinx on them."""

import sys
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from course_tools import own_files
from course_tools.locations import ROOT
from course_tools.site import contents
from course_tools.site.book import download, front, glossary, pages, playgrounds
from course_tools.site.book.panels import DrawnPanel
from course_tools.site.programs import run

_HERE = Path(__file__).parent


def build(
    scratch: Path,
    site: Path,
    notebooks: Mapping[str, NotebookNode],
    panels: Mapping[str, list[DrawnPanel]],
    decks: Mapping[str, str],
    carried: Path | None,
) -> None:
    """By a notebook's name, `panels` has its drawn panels, and `decks` the path of its slides."""
    print("Building the book", flush=True)
    source = scratch / "source"
    for name, notebook in notebooks.items():
        contents.write(site, {pages.download_name(name): pages.download(notebook)})
        page = pages.page(deepcopy(notebook), name, panels[name], decks.get(name), site, carried)
        contents.write(source, {name: page})
    documents = contents.documents()
    documents[glossary.NAME] = glossary.page(documents[glossary.NAME])
    for name in ("README.md", "docs/install.md"):
        documents[name] = _with_download(documents[name], "../" * name.count("/"))
    contents.write(site, {download.NAME: download.course()})
    contents.write(site / "_static", contents.code_in("course_tools/site/book/static"))
    # Sphinx copies the pictures that Markdown shows, and passes by those of an <img>.
    contents.write(site, own_files.read(own_files.pictures([*notebooks])))
    playgrounds.write_code(site)
    documents["index.md"] = front.page(notebooks, documents, site, carried)
    contents.write(source, documents)
    sphinx = [sys.executable, "-m", "sphinx", "-q", "-b", "html", "-c", str(_HERE)]
    warnings = run("Sphinx", [*sphinx, "-d", scratch / "doctrees", source, site], scratch)
    print(warnings.replace(str(source.resolve()), str(ROOT)), end="")
    for source_map in site.glob("_static/**/*.map"):  # 3 MB, of use only to the theme's authors
        source_map.unlink()
    (site / ".nojekyll").touch()  # or GitHub Pages hides the folders that start with "_"


def _with_download(page: bytes, top: str) -> bytes:
    title, _, rest = page.decode().partition("\n")
    return f'{title}\n\n<div class="course-links">{download.link(top)}</div>\n\n{rest}'.encode()
