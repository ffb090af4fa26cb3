"""From each system's download, through real grading, to the files that it takes back."""

import re
import shutil
from zipfile import ZipFile

import pytest

from course_tools.cli import main
from tests.course_tools.classroom.classes import make_quiz
from tests.course_tools.classroom.downloads import SYSTEMS, name_of, notebook, pack

pytestmark = pytest.mark.slow

# The two students of one name differ, and the first student is right only at her second attempt.
BODIES = ["2 * x", "x + x", "0", "x * 2"]
MARKS = ["20.00", "20.00", "0.00", "20.00", "0.00"]


def course(*arguments):
    assert main(list(map(str, arguments))) == 0


@pytest.fixture(scope="module")
def graded(template, tmp_path_factory):
    """One class folder holds all three systems' students, so that one run grades them all."""
    base = tmp_path_factory.mktemp("week")
    folder = make_quiz(base / "class")
    shutil.copy(template / "gradebook.db", folder)  # It is empty, and slow to make.
    downloads = {}
    for system in SYSTEMS:
        files = {"notes.pdf": "", "__MACOSX/._quiz.ipynb": ""}
        for who, body in enumerate(BODIES):
            work = notebook(folder, f"{body}  # signed{system.ids[who].replace('_', '')}end")
            files |= system.files(who, work, 6, ["quiz-1.ipynb", "作业.ipynb"][who % 2], who == 1)
        files |= system.files(2, "a,b", 6, "données.csv")
        early = pack(base / "early.zip", system.files(0, notebook(folder, "1"), 5), 5)
        roster = system.gradebook(base / f"{name_of(system)}.csv")
        for archive in (early, pack(base / "all.zip", files, 6), early):
            course("collect", folder, "quiz", archive, "--roster", roster)
        downloads[system] = list(files)
    course("grade", folder)
    return folder, downloads


@pytest.mark.parametrize("system", SYSTEMS, ids=name_of)
def test_each_student_gets_their_own_mark_and_page(graded, tmp_path, system):
    folder, downloads = graded
    expected = system.rows()
    # The file must not tell of a hand-in from the student who made none.
    expected[-1] = [
        "-" if re.match("Needs Grading|Monday", cell) else cell for cell in expected[-1]
    ]
    given = system.gradebook(tmp_path / "given.csv", expected)
    course("export", folder, "quiz", given, tmp_path / "marks.csv")

    for row, mark in zip(expected[-len(MARKS) :], MARKS):
        row[system.column] = mark
    filled = system.gradebook(tmp_path / "expected.csv", system.upload(expected))
    assert (tmp_path / "marks.csv").read_bytes() == filled.read_bytes()

    with ZipFile(tmp_path / "marks-feedback.zip") as feedback:
        pages = {
            system.recipient(name, downloads[system]): feedback.read(name).decode()
            for name in feedback.namelist()
        }
    for id in system.ids[:4]:
        assert f"signed{id.replace('_', '')}end" in pages[id]
