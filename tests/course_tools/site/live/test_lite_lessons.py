"""Every lesson, run whole in JupyterLite as the site publishes it."""

import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site import contents
from harness import browser as lab
from harness import lite
from harness.own_table import NAMES, run_on, write_table
from harness.serving import fenced_page, served

pytestmark = pytest.mark.browser


def holding(kind, cells):
    """The positions of the cells that stored a panel, or a playground."""
    return [
        position
        for position, cell in enumerate(cells)
        if any(kind in output.get("metadata", {}) for output in cell.get("outputs", []))
    ]


def pictures(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


def move_panel(page, cell):
    panel = cell.locator(lab.PANEL)
    expect(panel.locator("[data-positions]")).to_be_attached()
    sliders = panel.get_by_role("slider").all()
    choices = panel.locator(".widget-toggle-buttons").all()
    assert sliders or choices
    for control in sliders + choices:
        drawn = panel.locator("[data-positions]").get_attribute("data-positions")
        picture = panel.locator("img.widget-image").get_attribute("src")
        if control in sliders:
            control.press(lab.keys_there_and_back(control)[0])
        else:
            control.locator("button:not(.mod-active)").first.click()
        expect(panel.locator("[data-positions]")).not_to_have_attribute("data-positions", drawn)
        expect(panel.get_by_role("alert")).to_have_count(0)
        if control == (sliders + choices)[0]:  # a later one may do nothing, given the first
            expect(panel.locator("img.widget-image")).not_to_have_attribute("src", picture)


def move_playground(cell):
    """Python alone works out the numbers, so they change only if it refitted."""
    view = cell.locator(".pg")
    stage = view.get_by_role("application")
    expect(stage.locator(".pg-point").first).to_be_visible()
    numbers = view.locator(".pg-results").inner_text()
    stage.click(position={"x": stage.bounding_box()["width"] - 12, "y": 12})
    expect(view.locator(".pg-results")).not_to_have_text(numbers, use_inner_text=True)


def upload_a_table(page, folder, capsys):
    """Through lesson 7's own cells, which must print what they print for the file natively."""
    path = write_table(folder / "mine.csv", [30, 12, 8], NAMES)
    cells = lite.cells(page)
    first = next(n for n, cell in enumerate(cells) if "mine = Workbench()" in cell["source"])
    box = lite.reveal(page, first)
    with page.expect_file_chooser() as chooser:
        box.get_by_role("button", name="Upload").click()
    chooser.value.set_files(path)
    box.locator("select").select_option(label="größe <$>")
    expect(box).to_contain_text("mine.csv is ready")
    lite.run_cells(page, first + 1, len(cells) - 1)

    cells = lite.cells(page)[first + 1 :]
    assert lite.errors(cells) == []
    capsys.readouterr()
    mine = run_on(path, "größe <$>")["mine"]
    printed = "".join(map(lite.printed, cells))
    assert str(mine.table) in printed and str(mine.results) in printed


@pytest.mark.parametrize("name", own_files.lessons())
def test_a_lesson_runs_whole(name, lite_site, browser, tmp_path, capsys):
    stored = contents.notebook(name).cells
    with served(lite_site.parent) as address, fenced_page(browser, address) as (page, trouble):
        page.goto(lite.address(f"{address}/{lite_site.name}", name))
        lab.wait_for_kernel(page)
        page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
        lab.run_all(page)

        cells = lite.cells(page)
        assert lite.errors(cells) == []
        assert [*map(lite.printed, cells)] == [*map(lite.printed, stored)]
        assert [*map(pictures, cells)] == [*map(pictures, stored)]
        assert holding("course_panel", stored), "every lesson has a panel"
        for position in holding("course_panel", stored):
            move_panel(page, lite.reveal(page, position))
        for position in holding("course_playground", stored):
            move_playground(lite.reveal(page, position))
        if "your_own_data" in name:
            upload_a_table(page, tmp_path, capsys)
        expect(page.locator(".course-notice:visible")).to_have_count(0)
        assert trouble.outside == [] and trouble.scripts == []
