"""A teacher's own lesson and panel, built from the wheel and not from the checkout."""

import os
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from PIL import Image

from course_tools.site.book import download as archive
from harness import strays
from harness.browser import chromium
from helpers.playground import Playground
from tests.course_tools.site.own_lesson import LABEL, PANEL, lesson, panel_cell


@pytest.mark.browser
def test_the_wheel_builds_a_site_and_no_stray_file_gets_in(tmp_path, npm):
    clone, dist = strays.littered_clone(tmp_path / "clone"), tmp_path / "dist"
    Image.new("RGB", (40, 20)).save(clone / "slides/our photo.png")
    with open(clone / "slides/02_imbalance_and_resampling.md", "a") as shipped:
        shipped.write("\n---\n\n![Our clinic](our%20photo.png)\n")
    assert len(strays.leaks(clone)) == len(strays.STRAYS)
    both = [sys.executable, "-m", "build", "--sdist", "--wheel", "-o", dist, clone]
    subprocess.run(both, check=True)
    assert strays.leaks(dist) == []
    installed, site = tmp_path / "paquets é", tmp_path / "mon site é"
    with ZipFile(next(dist.glob("*.whl"))) as wheel:
        wheel.extractall(installed, [name for name in wheel.namelist() if ".ipynb" not in name])
    (deck := installed / "course_tools/course/slides/01_one_vs_rest.md").unlink()
    shown = ["# Mine", "![Our clinic](<our photo.png>)", "![](cell:points)", "![](cell:gone)"]
    deck.with_name("08_my leçon.md").write_text("\n---\n".join(shown), "utf-8")
    (notebooks := installed / "course_tools/course/notebooks").mkdir(exist_ok=True)
    mine = lesson(panel_cell(PANEL))
    still = Playground([[0, 0], [1, 1]], [0, 1], alt="Two points.")._repr_mimebundle_()
    stored = new_output("display_data", still[0], metadata=still[1])
    mine.cells.append(new_code_cell("Playground(X, y)", id="points", outputs=[stored]))
    nbformat.write(mine, notebooks / "08_my leçon.ipynb")
    nbformat.write(lesson(), notebooks / "01_one_vs_rest.ipynb")  # the strays have copies of it
    strays.litter_package(installed)
    course = "from course_tools.cli import main; raise SystemExit(main())"
    env = os.environ | {"PYTHONPATH": str(installed)}
    command = [sys.executable, "-c", course, "site", site.name]
    subprocess.run(command, cwd=tmp_path, env=env, check=True)
    assert strays.leaks(site) == []

    pages = {page.name for page in site.glob("notebooks/*")}
    assert pages == {"01_one_vs_rest.html", "08_my leçon.html"}
    assert {page.stem for page in site.glob("slides/*.html")} == {"index", "08_my leçon"}
    for name in ("README.html", "docs/site.html", "data/README.html", "lite/files/data/glass.csv"):
        assert (site / name).stat().st_size > 1000
    with ZipFile(site / archive.NAME) as download:
        packed = {name.partition("/")[2] for name in download.namelist()}
    assert {"Makefile", "notebooks/08_my leçon.ipynb", "data/glass.csv"} <= packed
    assert not [
        name for name in packed if name.startswith(("helpers/data/", "course_tools/course/"))
    ]
    assert "slides/our photo.png" in packed
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto((site / "slides/08_my leçon.html").as_uri())
        assert page.get_by_alt_text("Our clinic").evaluate("img => img.naturalWidth") == 40
        assert 'no code cell "gone"' in page.text_content(".missing")
        page.goto((site / "notebooks/08_my leçon.html").as_uri())
        page.locator("summary .math svg").wait_for()
        page.get_by_role("slider", name=LABEL).press("ArrowRight")
        page.get_by_role("radio", name=LABEL).check()
        assert page.locator(".course-readout tr").last.inner_text() == f"{LABEL}\t6"
        assert page.get_by_alt_text('A "line"').count() == 1
        picture = page.get_by_alt_text("Two points. Recall of class 0")
        picture.scroll_into_view_if_needed()
        assert picture.evaluate("img => img.decode().then(() => img.clientWidth)") > 500
        assert "picture of a playground" in page.inner_text(".course-playground")
