"""JupyterLite in Chromium, reached from the book, on a site that carries its Pyodide."""

import ast
import json
import re
import sys
from zipfile import ZipFile

import nbformat
import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site.live import pyodide, wheels
from harness import lite
from harness.browser import wait_for_kernel, wait_for_widgets
from harness.panels import course_panels
from harness.playground import Hand
from harness.serving import fenced_page, served
from helpers import SVM

pytestmark = pytest.mark.browser

EXERCISES = own_files.exercises()[0]
PLAYGROUND = """
from helpers.playground import Playground
playground = Playground([[-2, 0], [2, 0]], [0, 1], xlim=(-6, 6), ylim=(-4, 4), alt="Two points.")
playground
"""


@pytest.fixture(scope="module")
def lab(built_with_pyodide, browser):
    """The first exercise notebook. Every test that uses it must ask for no other host."""
    site = built_with_pyodide
    with served(site.parent) as address, fenced_page(browser, address) as (page, trouble):
        page.goto(f"{address}/{site.name}/{EXERCISES.replace('.ipynb', '.html')}")
        expect(page.get_by_text(re.compile(r"downloads about \d+ MB, all from"))).to_be_visible()
        page.get_by_role("link", name="Open the live notebook").first.click()
        wait_for_kernel(page)
        yield page
        assert trouble.outside == []


@pytest.mark.parametrize(("sign", "verdict"), [("", "Right"), ("-", "Wrong")])
def test_an_exercise_is_checked(lab, sign, verdict):
    lite.run_cells(lab, lite.position(lab, "import check, hint"))
    answer = lite.position(lab, "def decide(")
    check = lite.position(lab, 'check("1-threshold-before-argmax')
    lite.write(lab, answer, f"def decide(P, labels): return labels[({sign}P).argmax(axis=1)]")
    lite.run_cells(lab, answer, check)
    expect(lite.reveal(lab, check).locator(".jp-RenderedMarkdown")).to_contain_text(verdict)


def test_every_lessons_checks_load(lab):
    for name in own_files.exercises():
        lesson = int(name.split("/")[-1][:2])
        assert not lite.run(lab, f"from course_tools.exercises import progress\nprogress({lesson})")
        assert f"Lesson {lesson}" in str(lite.cells(lab)[0]["outputs"])


def test_python_reads_the_file_browsers_files(lab):
    lab.evaluate(
        """jupyterapp.serviceManager.contents.save(
            "notebooks/exercises/mine.csv", {type: "file", format: "text", content: "a,b"})"""
    )
    assert lite.run(lab, "print(open('mine.csv').read())") == "a,b\n"


def test_a_package_that_the_site_lacks_is_not_sought_elsewhere(lab):
    assert "PyPI fallback is disabled" in lite.run(lab, "%pip install pandas")
    assert "No module named 'scipy'" in lite.run(lab, "import scipy")


def test_the_courses_code_can_be_read_but_not_edited(lab):
    get = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
    code = lab.evaluate(get, "helpers/metrics.py")
    assert "def accuracy" in code["content"] and not code["writable"]
    assert lab.evaluate(get, own_files.lessons()[0])["writable"]


def test_a_playground_and_a_panel_outlast_their_kernel(lab):
    Panel = course_panels()[0]
    for code in (
        f"from {Panel.__module__} import {Panel.__name__}\n{Panel.__name__}()",
        PLAYGROUND,
    ):
        assert not lite.run(lab, code)
    lite.reveal(lab, 0)
    hand = Hand(lab, 0)
    expect(hand.view).to_have_css("display", "flex")  # its stylesheet came too
    hand.drag((2, 0), (1, 2))
    hand.click(-1, -2)
    numbers = hand.view.inner_text().split()
    X = json.loads(lite.run(lab, "print(playground.X.tolist())"))
    np.testing.assert_allclose(X, [(-2, 0), (1, 2), (-1, -2)], atol=0.04)
    assert f"{2 / np.linalg.norm(SVM().fit(X, [0, 1, 0]).coef_):.4g}" in numbers

    # Each run put its cell on top, so these are the second and the third.
    alts = {1: "Two points.", 2: Panel.alt}
    lab.evaluate("void jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    for place in alts:
        cell = lite.reveal(lab, place)
        expect(cell.get_by_text("This stopped with its kernel")).to_be_visible()
        expect(cell.locator(".course-note + [inert]")).to_have_count(1)

    lite.wait_until_saved(lab)
    lab.reload()
    wait_for_kernel(lab)
    lite.run(lab, "pass")  # by its end the widget manager has heard from the kernel
    wait_for_widgets(lab)
    for place, alt in alts.items():
        cell = lite.reveal(lab, place + 1)
        expect(cell.get_by_text("This is a saved copy")).to_have_count(1)
        width = cell.get_by_alt_text(alt).evaluate("img => img.decode().then(() => img.width)")
        assert width > 300
    assert not lab.get_by_text(re.compile("Error displaying|Loading widget")).count()
    lite.run_cells(lab, 2)
    np.testing.assert_allclose(json.loads(lite.run(lab, "print(playground.X.tolist())")), X)


def test_everything_that_the_course_imports_is_loaded_at_the_start(built_with_pyodide):
    """Also in the notebooks that no test runs in a browser."""
    site = built_with_pyodide
    lock = json.loads((site / pyodide.FOLDER / "pyodide-lock.json").read_text())
    built_in = {"js", "pyodide_js", *sys.stdlib_module_names}
    ready = {"helpers", "course_tools", *wheels.INSTALLED, *built_in}
    for package in lock["packages"].values():
        ready |= set(package["imports"])

    with ZipFile(next(site.glob("lite/pypi/course-*.whl"))) as wheel:
        code = {name: wheel.read(name) for name in wheel.namelist() if name.endswith(".py")}
    sources = [*code.values()] + [
        TransformerManager().transform_cell(cell.source)
        for path in (site / "lite/files").rglob("*.ipynb")
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code"
    ]
    imported = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module)
    imported.discard("sklearn.utils")  # a model asks for it only when scikit-learn calls the model
    tops = {name.split(".")[0] for name in imported}
    assert {"matplotlib", "ipywidgets"} <= tops <= ready
    for name in imported:
        if name.startswith(("helpers", "course_tools")):
            path = name.replace(".", "/")
            assert f"{path}.py" in code or f"{path}/__init__.py" in code, name
