"""`course site`: a build, a rebuild of each deck, and a drag on the front page."""

import subprocess
import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import header, row
from benchmarks.playground import MOVES, TIME_A_MOVE
from course_tools import own_files
from course_tools.site.book import front
from course_tools.site.site_command import site
from harness import local_pyodide
from harness.browser import chromium
from harness.playground import Hand
from harness.serving import fenced_page, served


def time_build(folder, carried):
    header("Build", "Size")
    start = time.perf_counter()
    with redirect_stdout(StringIO()) as said:
        site(folder, carried)
    size = next(line for line in said.getvalue().splitlines() if line.startswith("The book takes"))
    row(f"{time.perf_counter() - start:.0f} s", size)


def time_decks(folder):
    header("Deck", "`course slides`, from the shell")
    course = [sys.executable, "-c", "from course_tools.cli import main; raise SystemExit(main())"]
    for number in map(own_files.number, own_files.decks()):
        start = time.perf_counter()
        subprocess.run([*course, "slides", folder, str(number)], check=True, capture_output=True)
        row(str(number), f"{time.perf_counter() - start:.1f} s")


def time_drags(folder):
    header("Front page", "Point there in the next frame", "Boundary, median")
    opening = front.playground()
    x1, x2 = opening.X[31]
    with served(folder) as address, chromium() as browser, fenced_page(browser, address) as opened:
        page = opened[0]
        page.goto(address)
        hand = Hand(page, 0, *opening._setup["axes"]["limits"], cells=".course-playground")
        start = time.perf_counter()
        page.get_by_role("slider", name="C", exact=True).press("ArrowRight")
        hand.settle()
        row("first change", "–", f"{1000 * (time.perf_counter() - start):,.0f} ms")
        for model in ("softmax", "one-vs-rest", "SVM"):
            hand.choose(model)
            page.mouse.move(*hand.pixel(x1, x2))
            page.mouse.down()
            laps = []
            for x in x1 + 0.1 * np.arange(1, MOVES + 1):
                hand.stage.evaluate(TIME_A_MOVE)
                page.mouse.move(*hand.pixel(x, x2))
                laps.append(page.evaluate("lap"))
            page.mouse.up()
            hand.press("Undo")
            times, followed = np.transpose(laps)
            row(model, f"{followed.sum():.0f} of {MOVES}", f"{np.median(times):.0f} ms")


def main():
    with TemporaryDirectory() as scratch:
        (pyodide := Path(scratch, "pyodide")).mkdir()
        time_build(Path(scratch, "site"), local_pyodide.assemble(pyodide))
        time_decks(Path(scratch, "site"))
        time_drags(Path(scratch, "site"))


if __name__ == "__main__":
    main()
