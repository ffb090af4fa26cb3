"""A teacher's term: assigning, adding exercises, grading and grading again."""

import os
import re
import shutil
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.plugins import CsvExportPlugin

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import is_test, marked_cells
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.kernel.cell_results import fail, markdown_in
from course_tools.classroom.setting.assign import assign
from course_tools.errors import CourseError
from course_tools.exercises.judging.exercise import find
from course_tools.locations import NOTEBOOKS
from tests.course_tools.classroom.classes import (
    DOUBLE,
    add_to_quiz,
    answer_quiz,
    autograded,
    cell,
    contents,
    fake_kernel,
    feedback,
    hand_in,
    make_quiz,
    marked,
    points,
    quiz_with,
    release,
    report,
    run_in_process,
    source_path,
    table,
)
from tests.released.class_folder import open_gradebook

MASTERS = sorted((NOTEBOOKS / "solutions").glob("*.ipynb"))
READS_A_DATA_FILE = "06_class_weighted_svm"
RIGHT_BUT_NOISY = """\
import logging, warnings
def double(x):
    if x != 1:
        logging.warning("Doubling")
        warnings.warn(" ".join(["Dividing", "by", "nothing"]))
    return 2 * x"""


@pytest.fixture(scope="module")
def assigned(template, tmp_path_factory):
    """The course's own exercises, and a quiz of the teacher's."""
    folder = shutil.copytree(template, tmp_path_factory.mktemp("assigned") / "class")
    assign(folder)
    return folder


@pytest.fixture
def course(assigned, tmp_path):
    return shutil.copytree(assigned, tmp_path / "class")


def keep_only(folder, name):
    for assignment in (folder / "source").iterdir():
        if assignment.name != name:
            shutil.rmtree(assignment)


def with_stored_verdicts(notebook, source):
    """In place of a kernel: what each check said in the stored master, which nbval runs."""
    stored = nbformat.read(NOTEBOOKS / "solutions" / source.path.name, as_version=4)
    notebook = deepcopy(notebook)
    for id, each in marked_cells(notebook).items():
        if is_test(each) and "✓ Right" not in "".join(markdown_in(cell(stored, id))):
            fail(each, "The stored verdict is another.")
    return notebook, []


def assert_full_marks(folder, masters):
    assert [row["assignment"] for row in table(folder)] == [path.stem for path in masters]
    for row, path in zip(table(folder), masters):
        automatic, by_hand = points(nbformat.read(path, as_version=4))
        assert (float(row["score"]), float(row["max_score"])) == (automatic, automatic + by_hand)
        assert (by_hand if path.stem == "07_your_own_data" else automatic) > 0
    assert all(re.search("By hand|Nothing", line) for line in report(folder).splitlines())


@pytest.mark.slow
def test_every_master_earns_full_marks(course):
    for path in MASTERS:
        hand_in(course, "Ann", nbformat.read(path, as_version=4), path.name)
    with fake_kernel(with_stored_verdicts):
        grade(course)
    assert_full_marks(course, MASTERS)


@pytest.mark.slow
def test_a_master_earns_them_in_the_sandbox_too(course):
    keep_only(course, READS_A_DATA_FILE)
    path = source_path(course, READS_A_DATA_FILE)
    hand_in(course, "Ann", nbformat.read(path, as_version=4), path.name)
    grade(course, timeout=120)
    assert_full_marks(course, [path])


@pytest.mark.slow
def test_an_open_task_from_release_to_feedback(course):
    name = "02_imbalance_and_resampling"
    task = find("2-design-a-fair-test")
    keep_only(course, name)
    master = nbformat.read(source_path(course, name), as_version=4)
    imports = new_code_cell("from course_tools.exercises import check")
    master.cells = [imports, cell(master, task.id), cell(master, f"{task.id}-note")]
    write_notebook(master, source_path(course, name))
    release(course)

    released = source_path(course, name, "release")
    work = nbformat.read(released, as_version=4)
    hand_in(course, "Ben", work, released.name)
    cell(work, task.id).source = "Split the rows before resampling."
    hand_in(course, "Ann", work, released.name)
    with fake_kernel(run_in_process):
        grade(course)
        assert report(course).splitlines() == [
            f"Ann, {name}: By hand: cell {task.id} counts only once the teacher has marked it."
        ]
        with open_gradebook(course) as book:
            book.find_grade(task.id, name, name, "Ann").manual_score = 1.5
            book.find_comment(task.id, name, name, "Ann").manual_comment = "Which threshold?"
            book.db.commit()
        grade(course)

    assert report(course) == "Nothing to report.\n"
    assert [row["score"] for row in table(course)] == ["1.5", "0.0"]
    ann = feedback(course, "Ann", name)
    ben = feedback(course, "Ben", name)
    for words in ("Split the rows before", "Which threshold?", f"1.5 / {task.points}.0"):
        assert words in ann
    assert "No response." in ben
    for secret in ("A model answer", "Rubric, out of", task.rubric[0][1]):
        assert secret in source_path(course, name).read_text(encoding="utf-8")
        assert secret not in ann + ben + released.read_text(encoding="utf-8")


@pytest.mark.slow
def test_release_has_no_solution_hidden_test_or_dead_link(assigned):
    for path in (assigned / "release").rglob("*.ipynb"):
        assert not re.search(r"BEGIN SOLUTION|HIDDEN|\]\(\.\./", path.read_text(encoding="utf-8"))
    quiz = source_path(assigned, "quiz", "release").read_text()
    assert "assert double(2) == 4" in quiz
    assert "2 * x" not in quiz
    assert "== 42" not in quiz
    assert (assigned / "release" / "quiz" / "data" / "number.txt").read_text() == "21"


@pytest.mark.slow
def test_assigning_again_keeps_edits_and_releases_them(course):
    master = nbformat.read(source_path(course), as_version=4)
    master.cells.insert(1, new_markdown_cell("Due on Friday."))
    nbformat.write(master, source_path(course))
    before = contents(course / "source")
    assign(course)
    assert contents(course / "source") == before
    assert "Due on Friday." in source_path(course, step="release").read_text(encoding="utf-8")


def test_an_edit_in_release_is_kept_too(folder, capsys):
    path = source_path(folder, "quiz", "release")
    path.write_text(path.read_text().replace("double(2) == 4", "double(5) == 10"))
    release(folder)
    assert "double(5) == 10" in path.read_text()
    assert f"Kept {path}" in capsys.readouterr().out


@pytest.mark.slow
def test_a_quiz_in_real_kernels_and_then_in_a_moved_folder(tmp_path, monkeypatch):
    folder = make_quiz(
        tmp_path / "class",
        autograded("double(0.25)", "ends-below-its-points"),
        autograded("double(40)", "ends-above-its-points"),
        autograded("import sys\nif double(1) != 2: print('No.', file=sys.stderr)", "complains"),
    )
    answer_quiz(folder, "Ben", "x * x")  # It passes the visible test, and not the hidden one.
    hand_in(folder, "Ben", new_notebook(), "quiz/quiz (1).ipynb")
    hand_in(folder, "Cy", quiz_with(folder, double=RIGHT_BUT_NOISY), "quiz.ipynb")
    monkeypatch.setenv("PATH", os.defpath)  # as when the environment is not activated
    environment = dict(os.environ)
    grade(folder)
    assert os.environ == environment
    assert [row["score"] for row in table(folder)] == ["2.0", "6.0"]
    assert "Ignored: quiz/quiz (1).ipynb" in report(folder)
    assert "Dividing by nothing" in feedback(folder, "Cy", "quiz")

    moved = folder.rename(tmp_path / "elsewhere")
    answer_quiz(moved, "Ben", "x + x")
    (moved / "submitted/Cy/quiz.ipynb").write_text("")
    grade(moved)
    assert [row["score"] for row in table(moved)] == ["6.0", "0.0"]
    with open_gradebook(moved) as book:
        CsvExportPlugin(to=str(tmp_path / "grades.csv")).export(book)
    assert table(moved) == table(tmp_path)


def test_a_badly_marked_master_is_named(folder):
    with pytest.raises(CourseError, match=r"quiz\.ipynb: Duplicate grade id: double"):
        add_to_quiz(folder, marked(new_code_cell, DOUBLE, "double", solution=True))


def test_the_teacher_is_told_of_each_file_in_release(folder, capsys):
    scheme = folder / "source/quiz/instructions.md"
    scheme.write_text("Five for a proof.")
    release(folder)
    said = capsys.readouterr().out
    for name in ("quiz.ipynb", "instructions.md", "data/number.txt"):
        assert f"Released quiz/{name}" in said
    scheme.unlink()
    release(folder)
    assert "instructions.md, which is not in source/" in capsys.readouterr().out
