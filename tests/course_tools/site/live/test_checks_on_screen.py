"""In JupyterLab and JupyterLite, a check judges what is on the screen, and a typo stops nothing."""

import pytest
from playwright.sync_api import expect

from course_tools.locations import NOTEBOOKS
from harness import lite
from harness.browser import jupyter_lab, open_notebook, run_all
from harness.serving import fenced_page, served

pytestmark = pytest.mark.browser
NOTEBOOK = "exercises/08_long_tail.ipynb"
RIGHT = "macro_precision = 0.698\nweighted_precision = 0.835\nmicro_f1 = 0.85"


@pytest.fixture(params=["JupyterLab", "JupyterLite"])
def page(request, browser):
    if request.param == "JupyterLab":
        with jupyter_lab(NOTEBOOKS) as address, browser.new_page() as page:
            open_notebook(page, address(NOTEBOOK))
            yield page
        return
    site = request.getfixturevalue("lite_site")
    with served(site.parent) as host, fenced_page(browser, host) as (page, _):
        open_notebook(page, lite.address(f"{host}/{site.name}", f"notebooks/{NOTEBOOK}"))
        yield page


def test_a_learners_slips(page):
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
    expect(shown("progress(8)")).to_contain_text("1 of 9 right")
    expect(shown('hint("8-macro")')).to_contain_text('Did you mean "8-macro-f1"?')
    expect(shown('check("8-precision-in-use")')).to_contain_text("precisions_in_use failed")
    expect(checked()).to_contain_text("micro_f1 = 0.85")

    for source, is_run, words in [
        (RIGHT.replace("0.85", "0.5"), False, "changed or deleted since it ran"),
        ("", True, "changed or deleted since it ran"),
        (RIGHT, False, "✓ Right"),
        (RIGHT.replace("0.85", "o.5"), True, "macro_precision failed"),
        (RIGHT, True, "✓ Right"),
        (RIGHT.replace("micro_f1", "micro_fl"), True, "micro_f1 no longer sets it"),
    ]:
        lite.write(page, answer, source)
        if is_run:
            lite.run_cells(page, answer)
        expect(checked()).to_contain_text(words)
