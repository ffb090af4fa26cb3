"""What a teacher keeps from the students stays out of release/ and out of commits."""

import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools import cli
from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.marker_typos import require_exact
from course_tools.classroom.folder.sources import supporting_files
from course_tools.classroom.grade_command import grade
from course_tools.errors import CourseError
from course_tools.markers import REGIONS
from tests.course_tools.classroom.classes import (
    answer_quiz,
    cell,
    contents,
    make_quiz,
    release,
    rows,
    source_path,
)


def rewrite(folder, old, new):
    master = nbformat.read(source_path(folder, "quiz"), 4)
    test = cell(master, "double-test")
    test.source = test.source.replace(old, new)
    write_notebook(master, source_path(folder, "quiz"))


def slips(marker):
    for place in range(len(marker)):
        yield marker[:place] + marker[place + 1 :]
        yield marker[:place] + "X" + marker[place + 1 :]
    for place in range(len(marker) - 1):
        yield marker[:place] + marker[place + 1] + marker[place] + marker[place + 2 :]
    yield from [marker.lower(), marker.replace(" ", "_"), marker.replace(" ", "\N{NBSP}")]
    yield from [marker.replace("BEGIN", "START"), f"{marker[6:]} BEGIN", f"{marker[:-1]} (2 pts)"]


@pytest.mark.parametrize("marker", [f"BEGIN {region}" for region in REGIONS])
@pytest.mark.parametrize("new_cell", [new_code_cell, new_markdown_cell])
def test_every_slip_in_a_marker_is_caught(marker, new_cell):
    for slip in set(slips(marker)) - {marker}:
        with pytest.raises(ValueError, match=f'cell 1 has the line .* "### {marker}" exactly'):
            require_exact(new_notebook(cells=[new_cell(f"### {slip}\nsecret")]))


@pytest.mark.parametrize(
    "innocent",
    [
        new_code_cell("end_solution = begin_solution + 1  # find solution"),
        new_code_cell("# The solution\n# Begin with the tests, which are hidden."),
        new_markdown_cell("### Solution\n\n## Tests\n\nThe end of the solution is hidden."),
        new_code_cell("### BEGIN SOLUTION\n# start solution at 0\n# begin tests\n### END SOLUTION"),
    ],
)
def test_ordinary_lines_are_no_near_misses(innocent):
    assert require_exact(new_notebook(cells=[innocent])) is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIDDEN TESTS", "HIDDEN TEST", '"### BEGIN HIDDEN TESTS" exactly'),
        ("END HIDDEN TESTS", "END HIDEN TESTS", '"### END HIDDEN TESTS" exactly'),
        ("### BEGIN HIDDEN TESTS\n", "", 'with no "BEGIN HIDDEN TESTS"'),
    ],
)
def test_a_faulty_marker_stops_assign_and_names_the_cell(folder, old, new, cause):
    rewrite(folder, old, new)
    before = contents(folder)
    with pytest.raises(CourseError, match=rf"quiz.ipynb: cell 2 \(double-test\) .*{cause}"):
        release(folder)
    assert contents(folder) == before


def test_work_that_went_out_with_a_faulty_marker_is_still_graded(folder):
    rewrite(folder, "HIDDEN TESTS", "HIDDEN TEST")
    answer_quiz(folder, "Ann", "2 * x")
    grade(folder)
    assert rows(folder)["Ann"]["score"] == "3.0"


@pytest.mark.parametrize("name", ["quiz.py", "quiz.html", "quiz.ipynb.bak", "quiz.ipynb~"])
def test_a_copy_of_the_master_reaches_neither_the_students_nor_their_code(folder, name):
    master = source_path(folder, "quiz")
    master.with_name(name).write_text("Nothing secret yet.")
    release(folder)
    assert (folder / "release/quiz" / name).exists()
    master.with_name(name).write_bytes(master.read_bytes())
    release(folder)
    assert not (folder / "release/quiz" / name).exists()
    assert [path.as_posix() for path in supporting_files(master.parent)] == ["data/number.txt"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("old.txt", "### BEGIN SOLUTION"),
        ("Marking scheme.pdf", "%PDF"),
        ("week1_solutions.py", "x = 1"),
        ("data/answer-key.csv", "a,b"),
    ],
)
def test_answers_beside_a_master_stop_assign(folder, name, text):
    (folder / "source/quiz" / name).write_text(text)
    before = contents(folder)
    with pytest.raises(CourseError, match=f"Nothing was released.*{name}"):
        release(folder)
    assert contents(folder) == before


def staged(repository):
    for words in (["init", "--quiet"], ["add", "."], ["ls-files"]):
        said = subprocess.check_output(["git", *words], cwd=repository, text=True)
    return said.split()


def test_a_new_class_folder_ignores_itself(tmp_path):
    (tmp_path / "lesson.md").touch()
    assert cli.main(["assign", str(tmp_path / "one"), "--lessons", "7"]) == 0
    assert cli.main(["quiz", str(tmp_path / "two"), "q", "--lessons", "1", "--seed", "s"]) == 0
    assert staged(tmp_path) == ["lesson.md"]


def test_an_older_class_folder_ignores_itself_once_it_is_graded(folder):
    (folder / ".gitignore").unlink()
    answer_quiz(folder, "Ann", "2 * x")
    grade(folder)
    assert staged(folder.parent) == []


def test_a_project_that_becomes_a_class_folder_keeps_its_own_files_in_git(folder, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / ".gitignore").write_text("*.log")
    for name in ("run.log", "lesson.md"):
        (project / name).touch()
    make_quiz(project)
    answer_quiz(project, "Ann", "2 * x")
    grade(project)
    assert staged(project) == [".gitignore", "lesson.md"]
    assert (project / ".gitignore").read_text().count("/submitted/") == 1
