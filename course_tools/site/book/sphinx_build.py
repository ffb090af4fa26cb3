"""The book: gather the pages in a scratch folder, and run Sphinx on them."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course_tools import own_files
from course_tools.locations import ROOT
from course_tools.site import contents, npm, slides
from course_tools.site.book import download, front, glossary, pages, pictures, playgrounds
from course_tools.site.book.drawing import Drawing
from course_tools.site.programs import run

_HERE = Path(__file__).parent


def build(scratch: Path, site: Path, last_site: Path, carried: Path | None) -> None:
    source, cache = scratch / "source", scratch / "panels"
    for folder in (source, cache, site / pictures.FOLDER):
        folder.mkdir(parents=True)
    contents.write(site, npm.mathjax())
    decks = slides.begin(site, {name: contents.notebook(name) for name in own_files.lessons()})

    drawing = Drawing(site, last_site, cache)

    def add(name: str) -> None:
        notebook = contents.notebook(name)
        drawn = drawing.panels(notebook, ROOT / name)
        if name in decks:
            slides.write(decks[name], drawn, site, carried)
        contents.write(site, {pages.download_name(name): pages.download(notebook)})
        contents.write(source, {name: pages.page(notebook, name, drawn, site, carried)})

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        # The others wait for the lessons, whose frames they reuse.
        for names in (own_files.lessons(), own_files.deeper() + own_files.exercises()):
            list(pool.map(add, names))

    documents = contents.documents()
    documents[glossary.NAME] = glossary.page(documents[glossary.NAME])
    for name in ("README.md", "docs/install.md"):
        documents[name] = _with_download(documents[name], "../" * name.count("/"))
    contents.write(site, {download.NAME: download.course()})
    contents.write(site / "_static", contents.code_in("course_tools/site/book/static"))
    playgrounds.write_code(site)
    contents.write(source, documents | {"index.md": front.page(list(documents), site, carried)})
    print("Building the book", flush=True)
    sphinx = [sys.executable, "-m", "sphinx", "-q", "-b", "html", "-c", str(_HERE)]
    warnings = run("Sphinx", [*sphinx, "-d", scratch / "doctrees", source, site], scratch)
    print(warnings.replace(str(source.resolve()), str(ROOT)), end="")
    for source_map in site.glob("_static/**/*.map"):  # 3 MB, of use only to the theme's authors
        source_map.unlink()
    (site / ".nojekyll").touch()  # or GitHub Pages hides the folders that start with "_"


def _with_download(page: bytes, top: str) -> bytes:
    title, _, rest = page.decode().partition("\n")
    return f'{title}\n\n<div class="course-links">{download.link(top)}</div>\n\n{rest}'.encode()
