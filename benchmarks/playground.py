"""A drag among 100 points in JupyterLab, beside `interact` with a new figure in the same run."""

import json
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import header, in_turns, ms, row
from harness.browser import chromium, open_notebook, run_all
from harness.playground import LAPTOP, Hand, fling, served
from helpers import datasets
from helpers.playground import Playground
from helpers.playground.scene import scene

MOVES = 40
POINTS = "X, y = datasets.two_blobs(50, 50, d=3)\nX[-1] = -4, 3"
PLAYGROUND = "Playground(X, y, kernel={!r}, xlim=(-6, 6), ylim=(-4, 4))"
SAME_PICTURE = """
from ipywidgets import interact
from helpers.playground.scene import scene
from helpers.playground.still import still_bundle

@interact(x=(-4, 4, 0.1))
def draw(x=-4):
    X[-1, 0] = x
    moved = Playground(X, y, xlim=(-6, 6), ylim=(-4, 4))
    data, metadata = still_bundle(moved._setup, scene(moved._setup, moved._state))
    display(data, metadata=metadata, raw=True)
"""
BARE_PLOT = """
import matplotlib.pyplot as plt
from sklearn.svm import SVC
from helpers import plots

@interact(x=(-4, 4, 0.1))
def draw(x=-4):
    X[-1, 0] = x
    svm = SVC(kernel="linear").fit(X, y)
    _, ax = plt.subplots(figsize=(6, 4), dpi=100)
    ax.set(xlim=(-6, 6), ylim=(-4, 4), aspect=1)
    plots.points(ax, X, y)
    plots.regions(ax, svm)
    plots.margins(ax, svm)
    ax.plot(*X[svm.support_].T, "ko", mfc="none", ms=10)
    plt.show()
"""
# Each sets `lap` to a promise of the milliseconds from the next input to the frame with its result.
TIME_A_MOVE = """stage => {
  const frame = () => new Promise(requestAnimationFrame);
  // The element, since a hinge's new boundary often lies exactly where the old one did.
  const boundary = () => stage.querySelector(".pg-region");
  const before = boundary();
  window.lap = new Promise((done) => addEventListener("pointermove", async (event) => {
    const start = performance.now();
    await frame();
    const box = stage.querySelector(".pg-picked circle").getBoundingClientRect();
    const followed = Math.abs(box.x + box.width / 2 - event.clientX) < 1.5;
    while (boundary() === before) await frame();
    done([performance.now() - start, followed]);
  }, {once: true, capture: true}));
}"""
TIME_A_KEY = """cell => {
  const picture = () => cell.querySelector(".jp-RenderedImage img");
  const before = picture().src;
  window.lap = new Promise((done) => addEventListener("keydown", async () => {
    const start = performance.now();
    do await new Promise(requestAnimationFrame);
    while (!picture()?.complete || picture().src === before);
    done(performance.now() - start);
  }, {once: true, capture: true}));
}"""


def slow_drag(hand):
    """For each move, the time to the new boundary, and whether the point kept up."""
    page = hand.page
    laps = []
    page.mouse.move(*hand.pixel(-4, 3))
    page.mouse.down()
    for x in -4 + 0.1 * np.arange(1, MOVES + 1):
        hand.stage.evaluate(TIME_A_MOVE)
        page.mouse.move(*hand.pixel(x, 3))
        laps.append(page.evaluate("lap"))
    page.mouse.up()
    return np.transpose(laps)


def interact_times(page, cell):
    cell.locator(".jp-RenderedImage img").scroll_into_view_if_needed()
    cell.get_by_role("slider").focus()
    for _ in range(MOVES):
        cell.evaluate(TIME_A_KEY)
        page.keyboard.press("ArrowRight")
        yield page.evaluate("lap")


def measure(browser, server, no_delay):
    cells = POINTS, PLAYGROUND.format("linear"), PLAYGROUND.format("rbf"), SAME_PICTURE, BARE_PLOT
    with served(*cells, no_delay=no_delay) as address, browser.new_page(viewport=LAPTOP) as page:
        open_notebook(page, address)
        run_all(page)
        rivals = [
            np.median([*interact_times(page, page.locator(".jp-Cell").nth(cell))])
            for cell in (4, 5)
        ]
        for cell, kernel in [(2, "linear"), (3, "RBF")]:
            times, followed = slow_drag(hand := Hand(page, cell))
            fast = fling(hand, (-4 + 0.1 * MOVES, 3), (4, -3), moves=200)
            median = np.median(times)
            beside = ["–", "–"]  # the rivals are linear
            if kernel == "linear":
                beside = [f"{rival:.0f} ms, {rival / median:.1f}×" for rival in rivals]
            row(
                f"{server}, {kernel}",
                f"{followed.sum():.0f} of {MOVES}",
                f"{median:.0f} ms",
                *beside,
                f"{fast['sent']} fits, {fast['mostOut']} at a time",
                f"{fast['lag']:.0f} ms",
            )


def answer_each(playgrounds):
    return [json.dumps(scene(each._setup, each._state)) for each in playgrounds]


def python_alone():
    """The same drag with no browser: the fit, the shapes and their JSON."""
    X, y = datasets.two_blobs(50, 50, d=3)
    tables = [np.vstack([X[:-1], [-4 + 0.1 * move, 3]]) for move in range(MOVES)]
    drags = {
        kernel: [Playground(X, y, kernel=kernel, xlim=(-6, 6), ylim=(-4, 4)) for X in tables]
        for kernel in ("linear", "rbf")
    }
    header("Kernel", "Python's CPU time for a move", "Message")
    with threadpool_limits(1):
        totals = in_turns([partial(answer_each, drag) for drag in drags.values()])
    for (kernel, drag), total in zip(drags.items(), totals):
        row(kernel, ms(total / MOVES), f"{len(answer_each(drag)[-1]) / 1000:.0f} kB")


def main():
    python_alone()
    header(
        *("Playground", "Point there in the next frame", "Boundary, median"),
        *("`interact`, same picture", "`interact`, bare plot"),
        *("200 fast moves", "Last move to last fit"),
    )
    with chromium() as browser:
        measure(browser, "`course start`", no_delay=True)
        measure(browser, "`jupyter lab`", no_delay=False)


if __name__ == "__main__":
    main()
