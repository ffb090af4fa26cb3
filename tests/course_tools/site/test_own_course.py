"""A teacher's own lesson and panel, built from the wheel and not from the checkout."""

import os
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools import site as course_site
from course_tools.authoring.refresh import WIDGET_VIEW
from course_tools.errors import CourseError
from course_tools.site import contents
from course_tools.site.book import download as archive
from course_tools.site.book import earlier, pictures, sources
from course_tools.site.book.drawing import Drawing
from harness import strays
from harness.browser import chromium
from helpers.playground import Playground

pytestmark = pytest.mark.slow

FIRST_LESSON = "01_one_vs_rest.ipynb"
LABEL = "<b>x</b> & </script>"
PANEL = f"""
from helpers.sliders import Choice, Panel, Slider

class Line(Panel):
    alt, size = 'A "line"', (2, 1)
    controls = {{
        "slope": Slider({LABEL!r}, [0, 1, 2, 3], 1, site=[3, 1, 0]),
        "name": Choice("name", ["plain", {LABEL!r}], "plain"),
    }}

    def setup(self, figure):
        self.ax = figure.subplots()

    def draw(self, slope, name):
        self.ax.plot([0, 1], [0, slope])
        return {{name: {{"twice": 2 * slope}}}}

Line()
"""


def lesson(code):
    stored = new_output("display_data", {"text/plain": "panel"}, metadata={"course_panel": True})
    text = "# Mine\n\n<details>\n<summary>Why $x^2$?</summary>\n\nBecause $y$.\n\n</details>"
    return new_notebook(cells=[new_markdown_cell(text), new_code_cell(code, outputs=[stored])])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("undefined", "does not run"),
        ("'no panel any more'", "out of date.*course refresh"),
        (PANEL.replace("2 * slope", "2 / slope"), "Line fails at.*'slope': 0.*ZeroDivision"),
    ],
    ids=["cell fails", "stale outputs", "position fails"],
)
def test_a_lesson_whose_panel_cannot_be_drawn_is_named(tmp_path, code, message):
    (tmp_path / pictures.FOLDER).mkdir()
    with pytest.raises(CourseError, match=f"(?s)(?=.*08_mine).*{message}"):
        Drawing(tmp_path, tmp_path, tmp_path).panels(lesson(code), tmp_path / "08_mine.ipynb")


def test_a_rebuild_runs_a_lesson_only_if_its_panels_may_have_changed(tmp_path, capsys, monkeypatch):
    sites = [tmp_path / "none yet"]

    def runs(notebook):
        site = tmp_path / str(len(sites))
        (site / pictures.FOLDER).mkdir(parents=True)
        (panel,) = Drawing(site, sites[-1], site).panels(notebook, tmp_path / "08_mine.ipynb")
        sites.append(site)
        assert all((site / pictures.FOLDER / file).is_file() for file, _ in panel["frames"])
        return "Drawing" in capsys.readouterr().out

    mine = lesson("from helpers import datasets\ndatasets.glass()\n" + PANEL)
    assert runs(mine)
    mine.cells[0].source += "\n\nNew words."
    mine.cells.append(new_code_cell("'after the last panel'"))
    assert not runs(mine)

    def edited(name):
        """Makes the course's file `name` seem changed."""

        def digests(names):
            return {n: "new" if n == name else real for n, real in sources.digests(names).items()}

        monkeypatch.setattr(earlier, "digests", digests)

    for name in ("helpers/sliders/lesson8.py", "data/abalone.csv"):
        edited(name)
        assert not runs(mine)
    for name in ("helpers/sliders/engine/panel.py", "data/glass.csv"):
        edited(name)
        assert runs(mine)
    monkeypatch.undo()

    next((sites[-1] / pictures.FOLDER).iterdir()).write_bytes(b"cut short")
    assert runs(mine)
    mine.cells[1].source = mine.cells[1].source.replace("2 * slope", "3 * slope")
    assert runs(mine)

    (tmp_path / "slopes.txt").write_text("1")
    mine.cells[1].source = "open('slopes.txt').read()\n" + mine.cells[1].source
    assert runs(mine) and runs(mine)


def test_a_lesson_that_was_saved_with_somebodys_table_in_it_stops_the_build(monkeypatch, tmp_path):
    contents.check_for_own_tables()
    saved = contents.notebook("notebooks/07_your_own_data.ipynb")
    upload = new_output("display_data", {WIDGET_VIEW: {"model_id": "1"}})
    saved.cells.append(new_code_cell("mine", outputs=[upload]))
    monkeypatch.setattr(contents, "notebook", lambda name: saved)
    with pytest.raises(CourseError, match="table of yours.*course refresh"):
        course_site.site(tmp_path)


@pytest.mark.browser
def test_the_wheel_builds_a_site_and_builds_it_again_and_no_stray_file_gets_in(tmp_path, npm):
    clone, dist = strays.littered_clone(tmp_path / "clone"), tmp_path / "dist"
    assert len(strays.leaks(clone)) == len(strays.STRAYS)
    both = [sys.executable, "-m", "build", "--sdist", "--wheel", "-o", dist, clone]
    subprocess.run(both, check=True)
    assert strays.leaks(dist) == []
    installed, site = tmp_path / "paquets é", tmp_path / "mon site é"
    with ZipFile(next(dist.glob("*.whl"))) as wheel:
        wheel.extractall(installed, [name for name in wheel.namelist() if ".ipynb" not in name])
    (notebooks := installed / "course_tools/course/notebooks").mkdir(exist_ok=True)

    def build():
        course = "from course_tools.cli import main; raise SystemExit(main())"
        env = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, "-c", course, "site", site.name]
        subprocess.run(command, cwd=tmp_path, env=env, check=True)

    nbformat.write(new_notebook(cells=[new_markdown_cell("# Old")]), notebooks / "08_old.ipynb")
    build()
    (notebooks / "08_old.ipynb").unlink()
    mine = lesson(PANEL)
    still = Playground([[0, 0], [1, 1]], [0, 1], alt="Two points.")._repr_mimebundle_()
    stored = new_output("display_data", still[0], metadata=still[1])
    mine.cells.append(new_code_cell("Playground(X, y)", outputs=[stored]))
    nbformat.write(mine, notebooks / "08_my leçon.ipynb")
    nbformat.write(new_notebook(cells=[new_markdown_cell("# One")]), notebooks / FIRST_LESSON)
    strays.litter_package(installed)
    build()
    assert strays.leaks(site) == []

    pages = {page.name for page in site.glob("notebooks/*")}
    assert pages == {"01_one_vs_rest.html", "08_my leçon.html"}
    for name in ("README.html", "docs/site.html", "data/README.html", "lite/files/data/glass.csv"):
        assert (site / name).stat().st_size > 1000
    with ZipFile(site / archive.NAME) as download:
        packed = {name.partition("/")[2] for name in download.namelist()}
    assert {"Makefile", "notebooks/08_my leçon.ipynb", "data/glass.csv"} <= packed
    assert not [
        name for name in packed if name.startswith(("helpers/data/", "course_tools/course/"))
    ]
    with chromium() as browser:
        page = browser.new_page(offline=True)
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
