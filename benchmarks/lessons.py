"""Each lesson's run time and peak memory, and the wait from a key press to the new picture."""

import time

import nbformat
import numpy as np
from nbclient import NotebookClient

from benchmarks.measure import header, row
from course_tools.locations import NOTEBOOKS, lessons
from harness import browser

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"  # kB on Linux
# From the key's event until the new picture is decoded and on the screen, by Element Timing.
STOPWATCH = """img => { window.waited = new Promise((done, fail) => {
    setTimeout(() => fail(new Error('The key left the picture as it was.')), 30000);
    img.setAttribute('elementtiming', 'picture');
    const watch = key => new PerformanceObserver((entries, observer) => {
        const shown = entries.getEntries().find(
            entry => entry.element === img && entry.renderTime > key.timeStamp);
        if (!shown) return;
        observer.disconnect();
        done(shown.renderTime - key.timeStamp);
    }).observe({type: 'element'});
    document.addEventListener('keydown', watch, {once: true, capture: true}) }) }"""

# A key is held for a second, at 30 repeats a second. It turns round at each end of the slider.
HELD_KEY = """async (panel) => {
    const handle = panel.querySelector('.noUi-handle');
    const nth = [...panel.children].findIndex(control => control.contains(handle));
    const drawn = () => panel.querySelector('[data-positions]').dataset.positions.split(',')[nth];
    const pause = ms => new Promise(done => setTimeout(done, ms));
    let key = 'ArrowRight';
    for (let repeat = 0; repeat < 30; repeat++) {
        await pause(33);
        if (+handle.ariaValueNow == +handle.ariaValueMax) key = 'ArrowLeft';
        if (+handle.ariaValueNow == +handle.ariaValueMin) key = 'ArrowRight';
        handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    }
    const released = performance.now();
    let last = released;
    panel.querySelector('img.widget-image').onload = () => last = performance.now();
    await pause(1000);
    if (+drawn() != +handle.ariaValueNow) throw new Error('The picture is a second behind.');
    return last - released }"""


def run(path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    start = time.perf_counter()
    NotebookClient(notebook, timeout=600).execute(cwd=NOTEBOOKS)
    return time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text) / 1000


def keys_along(handle):
    """To the farther end, ten steps at most, so that no position has been seen before."""
    now, last = (int(float(handle.get_attribute(f"aria-value{end}"))) for end in ("now", "max"))
    return max(["ArrowLeft"] * now, ["ArrowRight"] * (last - now), key=len)[:10]


def key_waits(page, panel):
    waits = []
    panel.scroll_into_view_if_needed()
    for handle in panel.locator(".noUi-handle").all():
        handle.focus()
        for press, key in enumerate(keys_along(handle)):
            page.wait_for_timeout(150 + 7 * press % 17)  # at all points of the screen's frame
            panel.locator("img.widget-image").evaluate(STOPWATCH)
            handle.press(key)
            waits.append(page.evaluate("window.waited"))
    return waits


def wait_after_held_key(panel):
    panel.scroll_into_view_if_needed()
    return panel.evaluate(HELD_KEY)


def main():
    runs = {path: run(path) for path in lessons()}
    header("Notebook", "Run All", "Peak memory", "Key press, each panel", "Slowest", "Held key")
    with browser.jupyter_lab(NOTEBOOKS, settings={}) as address, browser.chromium() as chromium:
        for path, (seconds, megabytes) in runs.items():
            with chromium.new_page(viewport={"width": 1300, "height": 1000}) as page:
                browser.open_notebook(page, address(path.name))
                browser.run_all(page)
                panels = browser.panels(page)
                waits = [key_waits(page, panel) for panel in panels]
                held = max(wait_after_held_key(panel) for panel in panels)
                page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            row(
                path.stem,
                f"{seconds:.0f} s",
                f"{megabytes:.0f} MB",
                ", ".join(f"{np.median(presses):.0f}" for presses in waits) + " ms",
                f"{max(map(max, waits)):.0f} ms",
                f"{held:.0f} ms",
            )


if __name__ == "__main__":
    main()
