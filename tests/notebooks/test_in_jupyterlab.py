"""Each lesson in real JupyterLab: Run All, then move every control and see the picture change."""

from functools import partial

import pytest

from course_tools.locations import NOTEBOOKS, lessons
from harness import browser

pytestmark = pytest.mark.browser
TROUBLE = (
    "[data-mime-type='application/vnd.jupyter.stderr'], .jupyter-widgets-error-widget, mjx-merror, "
    ".jp-OutputArea [role='alert']"
)


@pytest.fixture(scope="module")
def lab():
    with browser.jupyter_lab(NOTEBOOKS) as address, browser.chromium() as chromium:
        yield address, chromium


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_run_all_then_slide(lab, path):
    address, chromium = lab
    with chromium.new_page(viewport={"width": 1300, "height": 1000}) as page:
        browser.open_notebook(page, address(path.name))
        stills = page.locator(".jp-RenderedImage img")
        stills.first.wait_for()
        assert not page.locator(TROUBLE).count()

        browser.run_all(page)
        panels = browser.panels(page)
        assert len(panels) == path.read_text(encoding="utf-8").count('"course_panel"') > 0
        for panel in panels:
            handles = panel.locator(".noUi-handle").all()
            assert handles
            for handle in handles:
                for key in browser.keys_there_and_back(handle):
                    browser.changes_picture(page, panel, partial(handle.press, key))
            for choice in panel.locator(".widget-toggle-buttons").all():
                browser.changes_picture(
                    page, panel, choice.locator("button:not(.mod-active)").first.click
                )
        assert not page.locator(TROUBLE).all_inner_texts()
        assert not page.locator(".jp-OutputArea img:not([alt]), .course-note:not(:empty)").count()
        assert "$" not in "".join(
            page.locator(".jp-MarkdownOutput :is(p, li, td):not(:has(code))").all_inner_texts()
        )
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
