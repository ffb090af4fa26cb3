"""The last release's lessons, and the answers and classes of each format, on today's package."""

import csv
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from course_tools import cli
from course_tools.exercises.judging.exercise import OpenTask, find
from course_tools.locations import ROOT
from tests.released.class_folder import entered_by_hand

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
# What release a722051 wrote into its Moodle worksheets. It also gave the third student 6.67 for
# the exercises, a mark that now waits until their written answer is marked.
EXPORTED = {
    "04_two_class_softmax": ["19.58", "6.00", "", "0.00"],
    "quiz": ["20.00", "10.00", "6.25", "0.00"],
}
# For lessons alone: what a student has answered runs as it is.
UPGRADE_STEPS = {
    "from helpers.sliders.lesson7 import plot_counts": (
        "from helpers.own_data.charts import plot_counts"
    ),
    "two_classes.decision_function(X_new)": (
        "(X_new @ two_classes.coef_.T + two_classes.intercept_)"
    ),
    'assert np.allclose(maps["30 trees"]': '# assert np.allclose(maps["30 trees"]',
}


def upgraded(path):
    notebook = nbformat.read(path, 4)
    if path.parent.name != "exercises":
        for cell in notebook.cells:
            for old, new in UPGRADE_STEPS.items():
                cell.source = cell.source.replace(old, new)
    return notebook


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def differs_from_today(path):
    """nbval runs today's notebooks, so a frozen one with the same code needs no second run."""
    name = path.relative_to(HERE).as_posix().partition("/")[2]
    today = ROOT / name.replace("exercises/", "solutions/")
    return not today.exists() or code(nbformat.read(today, 4)) != code(upgraded(path))


def each(pattern, wanted=None):
    paths = list(filter(wanted, sorted(HERE.glob(pattern))))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(HERE).as_posix())


def test_the_changelog_gives_each_upgrade_step():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    for old, new in UPGRADE_STEPS.items():
        assert old in changelog and new in changelog


@each("*/notebooks/**/*.ipynb", differs_from_today)
def test_a_notebook_runs_and_its_answers_are_still_right(path, tmp_path):
    notebook = NotebookClient(upgraded(path), timeout=600).execute(cwd=tmp_path)
    for cell in notebook.cells:
        assert not [o for o in cell.get("outputs", []) if o.get("name") == "stderr"], cell.source
        if cell.source.startswith("check(") and path.parent.name == "exercises":
            is_open = isinstance(find(cell.source.split('"')[1]), OpenTask)
            verdict = "✎ Marked by hand" if is_open else "✓ Right"
            assert verdict in cell.outputs[-1].data["text/plain"], cell.source


@each("*/class")
def test_a_class_folder_grades_to_the_same_marks(path, tmp_path):
    folder = shutil.copytree(path, tmp_path / "class")
    by_hand = entered_by_hand(folder)
    assert "Well argued." in str(by_hand)
    (folder / "grades.csv").unlink()
    for command in ("assign", "grade"):
        assert cli.main([command, str(folder)]) == 0
    assert (folder / "grades.csv").read_bytes() == (path / "grades.csv").read_bytes()
    assert entered_by_hand(folder) == by_hand
    assert not (folder / "changes.txt").exists()
    for worksheet in path.parent.glob("worksheets/*.csv"):
        out = tmp_path / worksheet.name
        assert cli.main(["export", str(folder), worksheet.stem, str(worksheet), str(out)]) == 0
        with out.open(encoding="utf-8-sig", newline="") as file:
            assert [row["Grade"] for row in csv.DictReader(file)] == EXPORTED[worksheet.stem]
