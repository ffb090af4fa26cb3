"""What a reader does with a running Python in JupyterLite. The tests share its start."""

import json
import re
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.locations import NOTEBOOKS
from harness import lite
from harness.browser import jupyter_lab, open_notebook, run_all, wait_for_kernel, wait_for_widgets
from harness.panels import course_panels
from harness.playground import Hand
from harness.serving import fenced_page, served
from helpers import SVM

pytestmark = pytest.mark.browser

NOTEBOOK = "exercises/08_long_tail.ipynb"
RIGHT = "macro_precision = 0.698\nweighted_precision = 0.835\nmicro_f1 = 0.85"
PLAYGROUND = """
from helpers.playground import Playground
playground = Playground([[-2, 0], [2, 0]], [0, 1], xlim=(-6, 6), ylim=(-4, 4), alt="Two points.")
playground
"""
# Its worker, whether it sees the files, and which of three modules it had to compile.
HOW_IT_STARTED = """
import asyncio, js, os, traitlets
from importlib.util import source_hash
def kept(module):
    return f"{os.environ['COURSE_BYTECODE']}/{source_hash(module.__file__.encode()).hex()}"
began = os.stat("/lib").st_mtime
afresh = [module for module in (asyncio, traitlets, fix) if os.stat(kept(module)).st_mtime > began]
print(js.location.pathname.split("/")[-1], os.path.exists("08_long_tail.ipynb"), end=" ")
print([os.path.basename(module.__file__) for module in afresh])
"""


@pytest.fixture(scope="module")
def server(lite_site):
    """It tells the browser to keep the course's code for a year."""
    wheel = next(lite_site.glob("lite/pypi/course-*.whl"))
    server = SimpleNamespace(wheel=BytesIO(wheel.read_bytes()), has_python=True)

    def publish(request):
        if request.path.endswith(wheel.name):
            content = server.wheel.getvalue()
            return request.answer(content, "application/zip", cache="max-age=31536000")
        if not server.has_python:
            return lite.refuse_python(request)

    with served(lite_site.parent, publish) as server.host:
        yield server


@pytest.fixture(scope="module")
def page(server, lite_site, browser):
    with fenced_page(browser, server.host) as (page, trouble):
        site = f"{server.host}/{lite_site.name}"
        open_notebook(page, lite.address(site, f"notebooks/{NOTEBOOK}"))
        yield page
        assert trouble.outside == []


@pytest.fixture
def in_jupyterlab(browser):
    with jupyter_lab(NOTEBOOKS) as address, browser.new_page() as page:
        open_notebook(page, address(NOTEBOOK))
        yield page


@pytest.mark.parametrize("application", ["in_jupyterlab", "page"])
def test_a_check_judges_what_is_on_the_screen_and_a_typo_stops_nothing(application, request):
    page = request.getfixturevalue(application)

    def position(text):
        return next(n for n, cell in enumerate(lite.cells(page)) if cell["source"].startswith(text))

    def shown(text):
        return lite.reveal(page, position(text)).locator(".jp-OutputArea")

    def checked():
        lite.run_cells(page, position('check("8-three-averages")'))
        return shown('check("8-three-averages")')

    answer, function = position("macro_precision ="), position("def macro_f1")
    lite.write(page, answer, RIGHT)
    lite.write(page, function, "def macro_f1(confusion):\n    return confusoin")
    lite.write(page, position("def precisions_in_use"), "def precisions_in_use(confusion, shares)")
    lite.insert(page, function + 1, "macro_f1('a cell of my own')")
    lite.insert(page, function + 1, 'hint("8-macro")')
    run_all(page)
    expect(shown("progress(8)")).to_contain_text("1 of 10 right")
    expect(shown('hint("8-macro")')).to_contain_text('Did you mean "8-macro-f1"?')
    expect(shown('check("8-precision-in-use")')).to_contain_text("precisions_in_use failed")
    expect(checked()).to_contain_text("micro_f1 = 0.85")

    for source, is_run, words in [
        (RIGHT.replace("0.85", "0.5"), False, "changed or deleted since it ran"),
        ("", True, "changed or deleted since it ran"),
        (RIGHT, False, "✓ Right"),
        (RIGHT.replace("0.85", "0.5"), True, "Wrong"),
        (RIGHT.replace("0.85", "o.5"), True, "macro_precision failed"),
        (RIGHT, True, "✓ Right"),
        (RIGHT.replace("micro_f1", "micro_fl"), True, "micro_f1 no longer sets it"),
    ]:
        lite.write(page, answer, source)
        if is_run:
            lite.run_cells(page, answer)
        expect(checked()).to_contain_text(words)


def test_every_lessons_checks_load(page):
    for name in own_files.exercises():
        lesson = int(name.split("/")[-1][:2])
        code = f"from course_tools.exercises import progress\nprogress({lesson})"
        assert not lite.run(page, code)
        assert f"Lesson {lesson}" in str(lite.cells(page)[0]["outputs"])


def test_python_reads_the_file_browsers_files(page):
    lite.store(page, "notebooks/exercises/mine.csv", "a,b")
    assert lite.run(page, "print(open('mine.csv').read())") == "a,b\n"
    lite.store(page, "notebooks/exercises/my_module.py", "ANSWER = 42")
    assert lite.run(page, "import my_module\nprint(my_module.ANSWER)") == "42\n"


def test_a_package_that_the_site_lacks_is_not_sought_elsewhere(page):
    assert "PyPI fallback is disabled" in lite.run(page, "%pip install pandas")
    assert "No module named 'pandas'" in lite.run(page, "import pandas")


def test_scikit_learn_is_fetched_when_a_cell_imports_it(page):
    """It comes after the checks have loaded, which must not need it."""
    code = "from importlib.util import find_spec\nprint(find_spec('sklearn'))"
    assert lite.run(page, code) == "None\n"
    code = "def answer():\n    import sklearn\n    return sklearn.__name__\nprint(answer())"
    assert lite.run(page, code).endswith("sklearn\n")


def test_pyodide_still_lends_its_memory_to_our_matrix_products(page):
    code = (
        "import numpy as np\n"
        "from helpers import arrays, simd\n"
        "a = np.arange(35.0).reshape(5, 7)\n"
        "print(arrays.HAS_BLAS, np.array_equal(simd.multiply(a, a.T), a @ a.T))"
    )
    assert lite.run(page, code) == "False True\n", (
        "helpers/simd needs the private `pyodide_js._module.memory`. Has Pyodide moved it?"
    )


def test_the_courses_code_can_be_read_but_not_edited(page):
    get = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
    code = page.evaluate(get, "helpers/metrics.py")
    assert "def accuracy" in code["content"] and not code["writable"]
    assert page.evaluate(get, own_files.lessons()[0])["writable"]


def test_a_returning_reader_has_their_widgets_and_the_newest_code(page, server):
    Panel = course_panels()[0]
    for code in (
        f"from {Panel.__module__} import {Panel.__name__}\n{Panel.__name__}()",
        PLAYGROUND,
    ):
        assert not lite.run(page, code)
    lite.reveal(page, 0)
    hand = Hand(page, 0)
    expect(hand.view).to_have_css("display", "flex")  # its stylesheet came too
    hand.drag((2, 0), (1, 2))
    hand.click(-1, -2)
    numbers = hand.view.inner_text().split()
    X = json.loads(lite.run(page, "print(playground.X.tolist())"))
    np.testing.assert_allclose(X, [(-2, 0), (1, 2), (-1, -2)], atol=0.04)
    assert f"{2 / np.linalg.norm(SVM().fit(X, [0, 1, 0]).coef_):.4g}" in numbers

    # Each run put its cell on top, so these are the second and the third.
    alts = {1: "Two points.", 2: Panel.alt}
    server.has_python = False
    page.evaluate("void jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    for place in alts:
        cell = lite.reveal(page, place)
        expect(cell.get_by_text("This stopped with its kernel")).to_be_visible()
        expect(cell.locator(".course-note + [inert]")).to_have_count(1)
    page.get_by_role("button", name="Try again").wait_for()
    lite.wait_until_saved(page)

    lite.store(page, "helpers/fix.py", "NEWS = 'stale'")
    with ZipFile(server.wheel, "a") as wheel:
        wheel.writestr("helpers/fix.py", "NEWS = 'fixed'")
    server.has_python = True
    page.reload()
    wait_for_kernel(page)
    assert lite.run(page, "from helpers import fix\nprint(fix.NEWS)") == "fixed\n"
    assert lite.run(page, HOW_IT_STARTED) == "early-worker.js True ['fix.py']\n"
    wait_for_widgets(page)
    for place, alt in alts.items():
        cell = lite.reveal(page, place + 2)
        expect(cell.get_by_text("This is a saved copy")).to_have_count(1)
        width = cell.get_by_alt_text(alt).evaluate("img => img.decode().then(() => img.width)")
        assert width > 300
    assert not page.get_by_text(re.compile("Error displaying|Loading widget")).count()
    lite.run_cells(page, 3)
    np.testing.assert_allclose(json.loads(lite.run(page, "print(playground.X.tolist())")), X)
