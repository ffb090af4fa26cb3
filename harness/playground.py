"""A playground in real JupyterLab, and a hand to work it with."""

import tempfile
from contextlib import contextmanager

import nbformat
import numpy as np
from playwright.sync_api import expect

from course_tools.no_delay import NO_DELAY
from harness.browser import jupyter_lab

NOTEBOOK = "playground.ipynb"
IMPORTS = (
    "import numpy as np\nfrom helpers import datasets\nfrom helpers.playground import Playground"
)
LAPTOP = {"width": 1366, "height": 640}  # 1366×768, less the browser's and the desktop's bars


@contextmanager
def served(*cells, no_delay=True):
    """The address of a notebook that has the imports, and then these cells."""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [IMPORTS, *cells])])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, f"{folder}/{NOTEBOOK}")
        with jupyter_lab(folder, options=[NO_DELAY] if no_delay else []) as address:
            yield address(NOTEBOOK)


class Hand:
    """Works the view in one cell. Places are in the playground's own coordinates."""

    def __init__(self, page, cell, xlim=(-6, 6), ylim=(-4, 4), cells=".jp-Cell"):
        self.page = page
        self.limits = (*xlim, *ylim)
        self.view = page.locator(cells).nth(cell).locator(".pg")
        self.stage = self.view.get_by_role("application")
        self.points = self.stage.locator(".pg-point")
        expect(page.locator(cells).nth(cell)).to_contain_text("x₁")
        self.view.evaluate("view => view.scrollIntoView({block: 'center', behavior: 'instant'})")

    def pixel(self, x, y):
        box = self.stage.bounding_box()
        left, right, bottom, top = self.limits
        return (
            box["x"] + box["width"] * (x - left) / (right - left),
            box["y"] + box["height"] * (top - y) / (top - bottom),
        )

    def settle(self):
        """Waits until Python has answered the last change."""
        self.page.wait_for_function(
            "view => !view.matches('.pg-waiting')", arg=self.view.element_handle(), timeout=30_000
        )

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))
        self.settle()

    def drag(self, start, end, steps=5):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end), steps=steps)
        self.page.mouse.up()
        self.settle()

    def touch(self, *places):
        """A finger goes down at the first place, through the others, and up."""
        screen = self.page.context.new_cdp_session(self.page)
        for i, (x, y) in enumerate([self.pixel(*place) for place in places]):
            event = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", event)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()

    def choose(self, name):
        self.view.get_by_role("radio", name=name, exact=True).check()
        self.settle()

    def press(self, button):
        self.view.get_by_role("button", name=button).click()
        self.settle()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def slider(self, name):
        return self.view.get_by_role("slider", name=name, exact=True)


def fling(hand, start, end, moves):
    """Drags a point faster than Python can fit.

    Returns how many requests were `sent`, the `mostOut` at once, and the `lag` in milliseconds
    from the last move to the last answer.
    """
    hand.page.mouse.move(*hand.pixel(*start))
    hand.page.mouse.down()
    path = np.linspace(hand.pixel(*start), hand.pixel(*end), moves + 1)[1:]
    counts = hand.stage.evaluate(_FLING, path.tolist())
    hand.page.mouse.up()
    return counts


# From inside the page, because Chromium delivers real moves only once a frame.
_FLING = """async (stage, path) => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  let sent = 0, out = 0, mostOut = 0;
  const count = (_, {msg, direction}) => {
    if (msg.header.msg_type !== "comm_msg") return;
    if (direction === "send") sent++;
    out += direction === "send" ? 1 : -1;
    mostOut = Math.max(mostOut, out);
  };
  const pause = () => new Promise((resume) => setTimeout(resume, 2));
  kernel.anyMessage.connect(count);
  for (const [clientX, clientY] of path) {
    await pause();
    stage.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY, pointerId: 1}));
  }
  const last = performance.now();
  while (stage.closest(".pg-waiting")) await pause();
  kernel.anyMessage.disconnect(count);
  return {sent, mostOut, lag: performance.now() - last};
}"""
