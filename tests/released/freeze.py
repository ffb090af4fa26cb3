"""`make freeze`: store what a user of HEAD would have, in a folder named after the commit."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from course_tools import cli
from tests.released import class_folder

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def git(*words):
    return subprocess.check_output(["git", *words], cwd=ROOT, text=True).strip()


def strip_outputs(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    nbformat.write(notebook, path)


def exercise_points(masters):
    cells = [cell for path in masters for cell in nbformat.read(path, 4).cells]
    ids = [cell.source.split('"')[1] for cell in cells if cell.source.startswith("check(")]
    marking = {
        c.metadata.nbgrader.grade_id: c.metadata.nbgrader for c in cells if "nbgrader" in c.metadata
    }
    return {id: marking[id].points for id in ids}  # An open task's are on its answer cell.


def freeze(folder):
    """The masters stand in for a student's answered exercises."""
    cli.main(["copy", str(folder / "notebooks")])
    masters = sorted(ROOT.glob("notebooks/solutions/*.ipynb"))
    for master in masters:
        shutil.copyfile(master, folder / "notebooks/exercises" / master.name)
    class_folder.build(folder / "class")
    for path in folder.rglob("*.ipynb"):
        strip_outputs(path)
    points = json.dumps(exercise_points(masters), indent=1, sort_keys=True)
    (HERE / "exercise_points.json").write_text(points + "\n", encoding="utf-8")


if __name__ == "__main__":
    if git("status", "--porcelain", "--untracked-files=no"):
        sys.exit("Commit your changes first: a release is a commit.")
    if (release := HERE / git("rev-parse", "--short=7", "HEAD")).exists():
        sys.exit(f"{release} exists already, and a frozen release never changes.")
    freeze(release)
    print(f"Commit {release}.")
