"""Small class folders for the tests of grading, quick and slow."""

import csv
import os
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from copy import deepcopy
from datetime import datetime, timedelta
from unittest.mock import patch

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading import autograde, cache
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.setting.assign import assign
from course_tools.locations import ROOT
from tests.released.class_folder import open_gradebook

LESSON = "01_one_vs_rest"
DOUBLE = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
TESTS = """\
assert double(2) == 4
### BEGIN HIDDEN TESTS
assert double(int(open("data/number.txt").read())) == 42
### END HIDDEN TESTS"""


def source_path(folder, name=LESSON, step="source"):
    return folder / step / name / f"{name}.ipynb"


def cell(notebook, id):
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == id)


def hand_in(folder, student, notebook, name=f"{LESSON}/{LESSON}.ipynb"):
    path = folder / "submitted" / student / name
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def table(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rows(folder):
    return {row["student_id"]: row for row in table(folder)}


def feedback(folder, student, name=LESSON):
    return (folder / "feedback" / student / name / f"{name}.html").read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def marked(new_cell, source, id, **roles):
    plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return new_cell(source, metadata={"nbgrader": {**plain, **roles, "grade_id": id}})


def add_to_quiz(folder, *cells):
    path = source_path(folder, "quiz")
    quiz = nbformat.read(path, as_version=4) if path.exists() else new_notebook()
    quiz.cells += cells
    write_notebook(quiz, path)
    release(folder)


def release(folder):
    """`assign` without the course's own masters, which take seconds to read."""
    with patch("course_tools.classroom.setting.assign.NOTEBOOKS", folder):
        assign(folder)


def remove_from_quiz(folder, id):
    quiz = nbformat.read(source_path(folder, "quiz"), as_version=4)
    quiz.cells.remove(cell(quiz, id))
    write_notebook(quiz, source_path(folder, "quiz"))


def quiz_with(folder, **answers):
    quiz = nbformat.read(source_path(folder, "quiz", "release"), as_version=4)
    for id, answer in answers.items():
        cell(quiz, id).source = answer
    return quiz


def answer_quiz(folder, student, body, **answers):
    quiz = quiz_with(folder, double=f"def double(x): return {body}", **answers)
    hand_in(folder, student, quiz, "quiz.ipynb")


def autograded(source, id, points=1):
    return marked(new_code_cell, source, id, grade=True, locked=True, points=points)


def written(id, points=5):
    return marked(new_markdown_cell, "So.", id, grade=True, solution=True, points=points)


def make_quiz(folder, *more):
    (folder / "source" / "quiz" / "data").mkdir(parents=True)
    (folder / "source" / "quiz" / "data" / "number.txt").write_text("21")
    answer = marked(new_code_cell, DOUBLE, "double", solution=True)
    add_to_quiz(folder, answer, autograded(TESTS, "double-test", 3), *more)
    return folder


def not_run(notebook, *_):
    """In place of a kernel: every test passes."""
    return deepcopy(notebook), []


def run_in_process(notebook, *_):
    """In place of a kernel: the real checks judge the answers, which can read no data file."""
    notebook = deepcopy(notebook)
    names = {}
    for each in notebook.cells:
        if each.cell_type == "code" and "number.txt" not in each.source:
            each.outputs = _outputs_of(each.source, names)
    return notebook, []


def _outputs_of(source, names):
    outputs = []

    def display(data, raw):
        outputs.append(new_output("display_data", data))

    with (
        patch.dict(os.environ, NBGRADER_EXECUTION="autograde"),
        patch("course_tools.exercises.judging.feedback.display", display),
        patch("course_tools.exercises.judging.feedback._statuses", {}),
    ):
        try:
            exec(source, names)
        except Exception as error:
            about = {"ename": type(error).__name__, "evalue": str(error)}
            outputs.append(new_output("error", traceback=[str(error)], **about))
    return outputs


@contextmanager
def fake_kernel(run=not_run):
    """Inside the block, `run` stands in for the kernel, on one notebook at a time."""
    with (
        patch.object(Runner, "run", staticmethod(run)),
        patch.object(autograde, "_MOST_KERNELS", 1),
        patch.object(cache, "installation", lambda: "with no kernel"),  # It is slow to hash.
    ):
        yield


def report(folder):
    return (folder / "report.txt").read_text(encoding="utf-8")


def mark_by_hand(folder, student):
    """One of each thing that a teacher can enter."""
    with open_gradebook(folder) as book:
        book.find_assignment("quiz").duedate = datetime(2026, 10, 5, 9)
        book.find_grade("why", "quiz", "quiz", student).manual_score = 4
        book.find_comment("why", "quiz", "quiz", student).manual_comment = "Well argued."
        book.find_grade("double-test", "quiz", "quiz", student).extra_credit = 1
        entry = book.find_submission("quiz", student)
        entry.timestamp, entry.extension = datetime(2026, 10, 8, 9), timedelta(days=2)
        entry.notebooks[0].late_submission_penalty, entry.notebooks[0].flagged = 0.5, True
        book.db.commit()


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "gradebook.db")) as db, db:
        return db.execute(statement).fetchall()


def by_hand(folder):
    """With the rows' ids, by which an open Formgrader page saves."""
    queries = [
        "id, manual_score, extra_credit FROM grade WHERE coalesce(manual_score, extra_credit)",
        "id, manual_comment FROM comment WHERE manual_comment NOT NULL",
        "id, late_submission_penalty FROM submitted_notebook WHERE flagged",
        "id, timestamp, extension FROM submitted_assignment WHERE extension NOT NULL",
        "id, duedate FROM assignment",
    ]
    return [sorted(sql(folder, f"SELECT {query}")) for query in queries]


def points(master):
    """What its tests are worth, and what is marked by hand."""
    worth = [
        (is_test(each), each.metadata.nbgrader.get("points", 0))
        for each in marked_cells(master).values()
    ]
    return sum(n for test, n in worth if test), sum(n for test, n in worth if not test)


def lesson_master(*ids):
    """Lesson 1's exercises as a release stored them, which never change, cut down to these."""
    master = nbformat.read(source_path(ROOT / "tests/released/42c607f/class"), as_version=4)
    imports = "import numpy as np\nfrom course_tools.exercises import check, progress"
    exercises = [cell(master, id + ending) for id in ids for ending in ("-answer", "")]
    cells = [new_code_cell(imports), *exercises, new_code_cell("progress(1)")]
    return new_notebook(cells=cells, metadata=master.metadata)


def run_in_a_kernel(cells, master, timeout=120):
    """As an answer to a master at that path, which need not exist."""
    notebook = new_notebook(cells=cells)
    executed, notes = Runner(timeout).run(notebook, Source(master, notebook, notebook, notebook))
    return executed.cells, notes


def wait_until_dead(pid):
    """An orphan stays a zombie where nothing reaps it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(600):
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        process.kill()
        raise AssertionError(f"The process {pid} is still running.")
