"""The links to Colab and Binder, and the copies that Colab opens."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools import adapting, own_files
from course_tools.errors import CourseError
from course_tools.site import hosted
from course_tools.site.book import pages

COLAB = "https://colab.research.google.com/github/me/mine/blob/HEAD/"
NAME = "notebooks/11_été 课.ipynb"


@pytest.fixture
def clone(course_toml, tmp_path, monkeypatch):
    course_toml.write_text('title = "Mine"\nrepository = "me/mine"')
    monkeypatch.setattr(hosted, "ROOT", tmp_path)
    return tmp_path


def small():
    return {NAME: new_notebook(cells=[new_markdown_cell("# Mine")])}


def addresses_on_page():
    page = pages.page(small()[NAME], NAME, [], None, None, None).decode()
    html = nbformat.reads(page, 4).cells[0].source
    return {text: address for address, text in re.findall(r'href="([^"]+)">(\w+)<', html)}


def test_without_a_repository_there_is_no_link_and_no_copy(clone, course_toml):
    course_toml.write_text('title = "Mine"')
    hosted.keep_colab_copies(small())
    assert list(addresses_on_page()) == ["Glossary"] and not list(clone.iterdir())


def test_a_page_links_to_its_own_notebook(clone, capsys):
    hosted.keep_colab_copies(small())
    addresses = addresses_on_page()
    assert (clone / unquote(addresses["Colab"].removeprefix(COLAB))).is_file()
    binder = urlsplit(addresses["Binder"])
    assert binder.path == "/v2/gh/me/mine/HEAD"
    assert unquote(parse_qs(binder.query)["urlpath"][0]) == f"lab/tree/{NAME}"
    assert "git add colab" in capsys.readouterr().out


def test_the_copies_keep_their_code_and_each_link_leads_to_a_cell_or_a_copy(clone):
    notebooks = {name: adapting.notebook(name) for name in own_files.notebooks()}
    hosted.keep_colab_copies(notebooks)
    copies = {path: nbformat.read(path, 4) for path in clone.rglob("*.ipynb")}
    for name, original in notebooks.items():
        path = clone / name.replace("notebooks/", "colab/")
        nbformat.validate(copies[path])
        fetch, *cells = copies[path].cells
        assert "git+https://github.com/me/mine\n" in fetch.source
        for was, cell in zip(original.cells, cells, strict=True):
            if cell.cell_type == "code":
                assert cell.source.replace("# @title ", "# ") == was.source and not cell.outputs
                assert ("cellView" in cell.metadata) == ("jupyter" in was.metadata)
                continue
            for link in re.findall(r"\]\(([^)]+)\)", cell.source):
                assert link.startswith(("https://", "#scrollTo="))
                if link.startswith((COLAB, "#")):
                    file, _, id = link.removeprefix(COLAB).partition("#scrollTo=")
                    target = copies[clone / file if file else path]
                    assert not id or id in [each.metadata.get("id") for each in target.cells]


def test_a_lecturers_own_links_and_folds():
    text = "[a](../docs/a%20b.md#c) ![d](d.png) [e](https://e.org/e.html) [f](#far-down)\n"
    code = "`models[0](X.T)`\n```python\nscores[k](data.X)\n```"
    cells = [
        new_markdown_cell(text + code),
        new_markdown_cell("## Far down", id="far"),
        new_code_cell("draw()", metadata={"jupyter": {"source_hidden": True}}),
    ]
    _, links, _, folded = hosted.for_colab(NAME, {NAME: new_notebook(cells=cells)}, "me/mine").cells
    assert links.source == (
        "[a](https://github.com/me/mine/blob/HEAD/docs/a%20b.md#c) "
        "![d](https://raw.githubusercontent.com/me/mine/HEAD/notebooks/d.png) "
        f"[e](https://e.org/e.html) [f](#scrollTo=far)\n{code}"
    )
    assert folded.source == "# @title\ndraw()"


def test_a_second_build_removes_old_copies_and_touches_nothing_else(clone):
    hosted.keep_colab_copies(small() | {"notebooks/12_old.ipynb": new_notebook()})
    kept, mine = clone / "colab/11_été 课.ipynb", clone / "colab/mine.ipynb"
    first = kept.read_bytes()
    nbformat.write(new_notebook(), mine)
    notebook = nbformat.reads(first, 4)
    hosted.keep_colab_copies({NAME: new_notebook(cells=notebook.cells[1:])})
    assert set(clone.glob("colab/*")) == {kept, mine} and kept.read_bytes() == first
    with pytest.raises(CourseError, match="mine.ipynb is where"):
        hosted.keep_colab_copies({"notebooks/mine.ipynb": new_notebook()})
    assert not nbformat.read(mine, 4).cells
