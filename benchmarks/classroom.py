"""Time `course grade` on 80 students and lesson 1: a first run, a repeat, and one appeal.

Then mark their written answers in Chromium, and time the marking screen.
"""

import os
import re
import subprocess
import sys
import time
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_solution

from course_tools.classroom.folder.sources import is_written_answer
from course_tools.classroom.setting.assign import assign
from harness.browser import chromium
from harness.marking import LAPTOP, marking_screen, open_screen

STUDENTS = 80
LESSON = Path("01_one_vs_rest", "01_one_vs_rest.ipynb")
COURSE = "from course_tools.cli import main; raise SystemExit(main())"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([0.1, 0.4, {:.2f}], 'o-');"
# The milliseconds from the next key to the first frame after that element has changed to its goal.
STOPWATCH = """([selector, goal]) => {
  window.lap = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const element = document.querySelector(selector);
    const observer = new MutationObserver(() => {
      if (!element.textContent || !element.textContent.startsWith(goal)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    observer.observe(element, { childList: true });
  }, { capture: true, once: true }));
}"""


def fill(folder: Path) -> None:
    """Each student gets about four answers in five right, and leaves the others blank.

    The written answer is 150 words of the model's, shuffled. Every fourth student adds a picture.
    """
    rng = np.random.default_rng(0)
    master = nbformat.read(folder / "source" / LESSON, as_version=4)
    blank = nbformat.read(folder / "release" / LESSON, as_version=4)
    for number in range(STUDENTS):
        work = deepcopy(blank)
        for cell, solved in zip(work.cells, master.cells):
            if is_written_answer(cell):
                cell.source = " ".join(rng.choice(re.findall("[a-z]+", solved.source), 150))
            elif is_solution(cell) and rng.random() < 0.8:
                cell.source = solved.source
        if number % 4 == 0:
            written = next(n for n, cell in enumerate(work.cells) if is_written_answer(cell))
            work.cells.insert(written + 1, new_code_cell(PLOT.format(rng.random())))
        path = folder / "submitted" / f"student {number:02}" / LESSON
        path.parent.mkdir(parents=True)
        nbformat.write(work, path)


def cpu_seconds() -> float:
    """Of this process, and of the commands and kernels that have ended."""
    return sum(os.times()[:4])


def time_grading(label: str, folder: Path, *options: str) -> None:
    """The whole command, as a teacher waits for it."""
    wall_before = time.perf_counter()
    cpu_before = cpu_seconds()
    command = [sys.executable, "-c", COURSE, "grade", str(folder), *options]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    wall = time.perf_counter() - wall_before
    cpu = cpu_seconds() - cpu_before
    runs = next(line for line in said.splitlines() if line.startswith("Notebooks run"))
    print(f"{label}: {wall:.1f} s wall, {cpu:.1f} s CPU. {runs}", flush=True)


def time_marking(folder: Path) -> None:
    """Tick a line on every answer, with no pause for reading."""
    laps: dict[str, list[float]] = {"A tick is saved": [], "The next answer shows": []}
    steps = [("1", "#status", "Saved"), ("Enter", "#answer", "")]
    with chromium() as browser:
        start = time.perf_counter()
        with marking_screen(folder, LESSON.stem) as address:
            page = open_screen(browser.new_page(viewport=LAPTOP), address)
            print(f"From `course mark` to the first answer: {time.perf_counter() - start:.1f} s")
            for _ in range(STUDENTS - 1):
                for times, (key, selector, goal) in zip(laps.values(), steps):
                    page.evaluate(STOPWATCH, [selector, goal])
                    page.keyboard.press(key)
                    times.append(page.evaluate("lap"))
    for label, times in laps.items():
        print(f"{label}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        assign(folder)
        fill(folder)
        print(f"{STUDENTS} students, {os.cpu_count()} cores")
        time_grading("First run", folder)
        time_grading("Repeat run", folder)
        work = nbformat.read(folder / "submitted" / "student 00" / LESSON, as_version=4)
        next(filter(is_solution, work.cells)).source += "\n# Handed in again."
        nbformat.write(work, folder / "submitted" / "student 00" / LESSON)
        time_grading("One appeal", folder, "--student", "student 00")
        time_marking(folder)


if __name__ == "__main__":
    main()
