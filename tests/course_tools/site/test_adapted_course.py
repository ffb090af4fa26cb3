"""A lecturer's clone, with their title, two lessons, their own words and their own notebook."""

import os
import subprocess
import sys
from base64 import b64encode
from html import escape
from io import BytesIO
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from course_tools.site.book import download
from harness import strays
from harness.browser import free_port, wait_for_server

TITLE = 'R&D <b>"分类"</b> for $1 or $2'
LESSON = "04_two_class_softmax"
COURSE = [sys.executable, "-c", "from course_tools.cli import main; raise SystemExit(main())"]


def reword(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            paragraphs = cell.source.split("\n\n")
            cell.source = "\n\n".join("In my words." if p[:1].isalpha() else p for p in paragraphs)
    for place in range(len(notebook.cells), 0, -10):
        notebook.cells[place:place] = [new_markdown_cell("An aside."), new_code_cell("print(1)")]
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = strays.littered_clone(tmp_path_factory.mktemp("clone"))
    (folder / "course.toml").write_text(f"title = '{TITLE}'\nlessons = [11, 4]", "utf-8")
    for name in (LESSON, f"exercises/{LESSON}"):
        reword(folder / f"notebooks/{name}.ipynb")
    png = BytesIO()
    Image.new("RGB", (20, 10)).save(png, "png")
    (folder / "notebooks/my map.png").write_bytes(png.getvalue())
    mine = new_markdown_cell(
        '![map](attachment:a.png) ![map](my%20map.png) <img alt="map" src="my map.png"> '
        "See [the forest](07_your_own_data.ipynb).",
        attachments={"a.png": {"image/png": b64encode(png.getvalue()).decode()}},
    )
    nbformat.write(new_notebook(cells=[mine]), folder / "notebooks/11_my week.ipynb")
    return folder


@pytest.mark.browser
def test_the_site_follows_the_settings(clone, npm, tmp_path, browser):
    site = tmp_path / "site"
    installed = os.environ | {"PYTHONPATH": str(clone)}  # for Sphinx too, which starts elsewhere
    command = [*COURSE, "site", site]
    build = subprocess.run(command, cwd=clone, env=installed, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    assert "WARNING" not in build.stdout, build.stdout  # Sphinx warns of every dead link.

    with ZipFile(site / download.NAME) as archive:
        files = [*archive.namelist(), *(str(path) for path in site.rglob("*"))]
    for unwanted in ("07_your_own_data", "07_the_forest", "docs/authoring", "docs/code."):
        assert not [file for file in files if unwanted in file]
    index = (site / "searchindex.js").read_text("utf-8")
    assert "Hessian" in index and "backpropag" not in index
    assert escape(TITLE) in (site / "slides/index.html").read_text("utf-8")

    page = browser.new_page(offline=True)
    page.goto((site / "index.html").as_uri())
    assert page.title() == f"{TITLE} — {TITLE}" and page.inner_text(".logo__title") == TITLE
    cards = page.locator(".course-cards strong").all_inner_texts()
    assert [card[:2] for card in cards] == ["St", "11", "4."]
    page.goto((site / "notebooks/11_my week.html").as_uri())
    assert (
        page.get_by_alt_text("map").evaluate_all("all => all.map(i => i.naturalWidth)") == [20] * 3
    )
    assert "See the forest." in page.inner_text("article")


@pytest.mark.browser
def test_start_hides_what_is_left_out(clone, tmp_path, browser):
    port = free_port()
    home = {"JUPYTER_TOKEN": "mine", "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path)}
    command = [*COURSE, "start", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=clone, env=os.environ | home) as server:
        try:
            wait_for_server(f"http://127.0.0.1:{port}/api")
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}/?token=mine")
            on_the_map = page.locator(".jp-RenderedMarkdown td a:visible")
            expect(on_the_map).to_have_text(["4. Two classes: softmax is logistic regression"])
            files = page.locator(".jp-DirListing-itemText")
            expect(files.filter(has_text=LESSON)).to_have_count(1)
            assert not files.filter(has_text="07_").count()
            assert page.title().endswith(TITLE)
        finally:
            server.terminate()
