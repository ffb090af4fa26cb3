"""The built book as files: its links, its downloads and its size."""

import json
import re
import subprocess
import sys
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname
from zipfile import ZipFile

import nbformat
import numpy as np
import pytest

from course_tools import adapting, own_files, sections
from course_tools.locations import ROOT
from course_tools.site.book import download as archive
from course_tools.site.live import pyodide
from tests.course_tools.site.published import NOTEBOOKS, SOURCES, html


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids = {""}
        self.links = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        self.links += [attributes[key] for key in ("href", "src") if key in attributes]


parsed = cache(Links)


def test_every_internal_link_leads_to_a_file_and_to_its_anchor(built):
    pages = [built / html(name) for name in SOURCES] + list(built.glob("slides/*.html"))
    followed = set()
    for path in pages:
        for link in parsed(path).links:
            url = urlsplit(urljoin(path.as_uri(), link))
            if url.scheme != "file":
                continue
            target = built / url2pathname(url.path)
            assert target.is_file() and built in target.parents, (path, link)
            if target in pages:
                anchor = unquote(url.fragment).removeprefix("/")  # reveal.js writes #/id
                assert anchor in parsed(target).ids, (path, link)
                if anchor and target != path:
                    followed.add((target, anchor))
    assert len(followed) > 50, "links to another page's sections have kept their anchors"


@pytest.mark.parametrize("name", own_files.lessons())
def test_a_sections_id_is_its_anchor_and_does_not_show(built, name):
    page = (built / html(name)).read_text("utf-8")
    cells = adapting.notebook(name).cells
    ids = {id for cell in cells for _, id in sections.headings(cell) if id}
    assert ids and ids <= set(re.findall(r'<section [^>]*id="([^"]+)"', page))
    assert "&lt;a id" not in page


def test_every_frame_is_there_and_every_control_changes_the_picture(built):
    pages = "".join((built / html(name)).read_text("utf-8") for name in NOTEBOOKS)
    panels = [json.loads(data) for data in re.findall(r'json">(\{"folder".*?)</script>', pages)]
    assert len(panels) == pages.count('<form class="course-panel"') > 0
    for panel in panels:
        files = [file for file, _ in panel["frames"]]
        assert all((built / "_pictures" / file).is_file() for file in files)
        # A picture is named by its content.
        grid = np.reshape(files, [len(texts) for texts in panel["texts"]])
        for control, texts in enumerate(panel["texts"]):
            assert (grid != grid.take([0], axis=control)).any(), texts


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_page_links_to_its_download_and_its_live_notebook(built, name):
    page = built / html(name)
    links = parsed(page).links
    (download,) = [link for link in links if "_notebooks/" in link]
    offered, original = (nbformat.read(path, 4) for path in (page.parent / download, ROOT / name))
    assert [(c.source, c.metadata) for c in offered.cells] == [
        (c.source, c.metadata) for c in original.cells
    ]
    assert any(link.endswith(f"lite/lab/index.html?path={name}") for link in links)
    assert (built / "lite/files" / name).is_file()


def test_no_master_is_published(built):
    assert not list(built.rglob("solutions"))
    for path in built.rglob("*.ipynb"):
        assert "BEGIN SOLUTION" not in path.read_text("utf-8")


def test_the_download_is_a_project_that_builds_and_has_no_master(built, tmp_path):
    for name in ("index.html", "README.html", "docs/install.html"):
        assert any(link.endswith(archive.NAME) for link in parsed(built / name).links)
    with ZipFile(built / archive.NAME) as download:
        download.extractall(tmp_path)
    project = tmp_path / archive.FOLDER
    assert not list(project.rglob("solutions"))
    subprocess.run(["make", "--dry-run", "start"], cwd=project, check=True)
    subprocess.run([sys.executable, "-m", "build", "--wheel"], cwd=project, check=True)

    with ZipFile(next(project.glob("dist/*.whl"))) as wheel:
        packed = set(wheel.namelist())
    code = ["git", "ls-files", "helpers", "course_tools", ":!helpers/live/course-live"]
    expected = subprocess.check_output(code, cwd=ROOT, text=True).splitlines()
    expected += [f"course_tools/course/{name}" for name in NOTEBOOKS]
    expected += [f"helpers/{name}" for name in own_files.data()]
    assert set(expected) <= packed
    assert any(name.endswith("labextensions/course-live/package.json") for name in packed)


def test_the_book_is_under_60_megabytes(built):
    beside = {built / "lite", built / pyodide.FOLDER}
    book = [path for path in built.rglob("*") if beside.isdisjoint(path.parents)]
    assert sum(path.stat().st_size for path in book if path.is_file()) < 60e6
