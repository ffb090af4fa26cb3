"""All of the course is published, with a lecturer's own lesson, and nothing else in the clone."""

import json
import subprocess
import sys

import pytest

from course_tools import own_files
from course_tools.locations import ROOT
from course_tools.site import contents
from harness.strays import littered_clone, notebook

LESSON = """# Mine
See [more](deeper/13_more%20le%C3%A7on.ipynb#why), and [the syllabus](../docs/syllabus.md).
![A tree](pictures/Oak.JPG) is in [my notes](notes.ipynb).

from helpers.sliders import (
    trees,
)"""
ADDED = {
    "notebooks/13_my leçon.ipynb": notebook(LESSON),
    "notebooks/pictures/Oak.JPG": "",
    "notebooks/notes.ipynb": notebook("# Notes"),
    "notebooks/03_an_interlude.ipynb": notebook("# It shares a number"),
    "notebooks/deeper/13_more leçon.ipynb": notebook("# More"),
    "notebooks/exercises/13_my leçon.ipynb": notebook("# Exercises"),
    "course_tools/exercises/lesson13.py": "EXERCISES = []",
    "helpers/sliders/trees.py": 'import helpers.bark\nSCRIPT = "trees.js"',
    "helpers/sliders/trees.js": "",
    "helpers/bark.py": "",
    "docs/syllabus.md": '<img src="room.png"> [marks](../data/gradebook.csv)',
    "docs/room.png": "",
    "data/trees.csv": "height,kind",
}
MASTER = "notebooks/solutions/13_my leçon.ipynb"


def ask(clone):
    lists = "[own.public(), own.masters(), own.strays()]"
    code = f"import json, course_tools.own_files as own; print(json.dumps({lists}))"
    return map(set, json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=clone)))


def write(clone, files):
    contents.write(clone, {name: text.encode() for name, text in files.items()})


@pytest.fixture
def clone(tmp_path):
    return littered_clone(tmp_path / "mon cours é")


def test_every_file_of_the_repository_is_reached():
    command = ["git", "ls-files", "data", "docs", "notebooks", "helpers", "course_tools"]
    tracked = set(subprocess.check_output(command, cwd=ROOT, text=True).splitlines())
    unpublished = tracked - {*own_files.public(), *own_files.masters()}
    assert unpublished == {"docs/make_animation.py", *own_files.FOR_CONTRIBUTORS}


def test_strays_change_nothing_and_an_author_hears_of_them(clone):
    public, masters, strays = ask(clone)
    assert (public, masters) == (set(own_files.public()), set(own_files.masters()))
    assert {"data/gradebook.csv", "docs/marks.md", "notebooks/12_exam.ipynb"} <= strays
    assert strays.isdisjoint(public)


def test_a_lecturers_lesson_brings_what_it_uses(clone):
    write(clone, ADDED | {MASTER: notebook("### BEGIN SOLUTION")})
    with (clone / "data/README.md").open("a") as credits:
        credits.write("\n`trees.csv` is my own.")
    public, masters, _ = ask(clone)
    assert public - set(own_files.public()) == ADDED.keys()
    assert masters - set(own_files.masters()) == {MASTER}


def test_hidden_tests_stay_out_even_under_the_name_of_a_file_of_the_course(clone):
    names = [f"notebooks/{folder}/01_one_vs_rest.ipynb" for folder in ("exercises", "solutions")]
    write(clone, dict.fromkeys(names, notebook("### BEGIN HIDDEN TESTS")))
    public, masters, _ = ask(clone)
    assert (public | masters).isdisjoint(names)
