"""Time `course grade` on 80 students and lesson 1: a first run, a repeat, and one appeal."""

import os
import subprocess
import sys
import time
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbgrader.utils import is_solution

from course_tools.classroom.setting.assign import assign

STUDENTS = 80
LESSON = Path("01_one_vs_rest", "01_one_vs_rest.ipynb")
COURSE = "from course_tools.cli import main; raise SystemExit(main())"


def fill(folder: Path) -> None:
    """Each student gets about four answers in five right, and leaves the others blank."""
    rng = np.random.default_rng(0)
    master = nbformat.read(folder / "source" / LESSON, as_version=4)
    blank = nbformat.read(folder / "release" / LESSON, as_version=4)
    for number in range(STUDENTS):
        work = deepcopy(blank)
        for cell, solved in zip(work.cells, master.cells):
            if is_solution(cell) and rng.random() < 0.8:
                cell.source = solved.source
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


if __name__ == "__main__":
    main()
