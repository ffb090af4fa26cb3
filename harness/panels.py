"""Every panel in the course, and how to work one in JupyterLab or JupyterLite."""

import inspect
import pkgutil
from functools import partial
from importlib import import_module

from playwright.sync_api import expect

from harness.browser import changes_picture, keys_there_and_back
from helpers import sliders

_FAULTS = [
    "[data-mime-type='application/vnd.jupyter.stderr']",
    ".jupyter-widgets-error-widget",
    ".jp-OutputArea [role='alert']",
    ".jp-OutputArea img:not([alt])",
    ".course-note:not(:empty)",
    "mjx-merror",
]

PHONE = {"width": 390, "height": 664}  # an iPhone 13, less Safari's bars
# On it the stylesheets show a tile at this scale, or smaller if it would not fit the book's column.
TILE_SCALE, COLUMN = 0.365, 358

_PHONE_FAULTS = """(panel, [scale, column]) => {
    const faults = [];
    const screen = document.documentElement.clientWidth;
    for (const part of [panel, ...panel.querySelectorAll(":not(.noUi-target *)")]) {
        if (!part.checkVisibility()) continue;
        const { left, right, width } = part.getBoundingClientRect();
        const { overflowX, fontSize } = getComputedStyle(part);
        const pixels = part.style.getPropertyValue("--pixels");
        const name = `${part.tagName} ${part.className}`;
        if (left < 0 || right > screen) faults.push(`off the screen: ${name}`);
        if (overflowX !== "visible" && part.scrollWidth > part.clientWidth) {
            faults.push(`cut: ${name}`);
        }
        if (part.matches("td, th") && parseFloat(fontSize) < 9) faults.push(`small: ${name}`);
        if (pixels && width + 0.5 < Math.min(scale * pixels, column)) faults.push(`small: ${name}`);
    }
    return faults;
}"""


def course_panels():
    """The classes, in the order of the lessons."""
    panels = []
    for found in pkgutil.iter_modules(sliders.__path__):
        module = import_module(f"helpers.sliders.{found.name}")
        for name, value in vars(module).items():
            is_panel = inspect.isclass(value) and issubclass(value, sliders.Panel)
            if is_panel and value.__module__ == module.__name__ and not name.startswith("_"):
                panels.append(value)
    return panels


def move_every_control(page, panel):
    """Each slider goes a step and back, and each choice changes. Every move must be drawn."""
    expect(panel.locator("[data-positions]")).to_be_attached()
    handles = panel.get_by_role("slider").all()
    assert handles
    for handle in handles:
        for key in keys_there_and_back(handle):
            changes_picture(page, panel, partial(handle.press, key))
    for choice in panel.locator(".widget-toggle-buttons").all():
        changes_picture(page, panel, choice.locator("button:not(.mod-active)").first.click)
    expect(panel.get_by_role("alert")).to_have_count(0)


def assert_fits_a_phone(panel, first_control):
    """Nothing is cut or small, and the controls can be seen together with all the plots."""
    plots = panel.locator(".course-plot")
    expect(plots.first).to_be_visible()
    assert panel.evaluate(_PHONE_FAULTS, [TILE_SCALE, COLUMN]) == [], panel.inner_text()
    panel.evaluate("panel => panel.scrollIntoView({behavior: 'instant'})")
    for part in [first_control, *plots.all()]:
        expect(part, panel.inner_text()).to_be_in_viewport(ratio=0.98, timeout=5000)


def assert_cleanly_shown(cells):
    """No error, warning, stale widget, picture without alt text, or formula left as its source.

    `cells` is a page or one cell. It sees only what the notebook has laid out.
    """
    expect(cells.locator(", ".join(_FAULTS))).to_have_count(0)
    prose = cells.locator(".jp-MarkdownOutput :is(p, li, td):not(:has(code))")
    expect(prose.filter(has_text="$")).to_have_count(0)
