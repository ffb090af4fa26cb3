"""One class, from assign to grades.csv, in which nearly every student has a fault."""

import json
import os
import shutil
from copy import deepcopy
from html import escape

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.grade_command import grade
from tests.course_tools.classroom.classes import (
    LESSON,
    cell,
    contents,
    fake_kernel,
    feedback,
    hand_in,
    lesson_master,
    points,
    release,
    rows,
    run_in_process,
    source_path,
    written,
)

BAND = "1-width-of-the-middle-band"
ANSWER = f"{BAND}-answer"
MASTER = lesson_master("1-normalise-scores", BAND, "1-question-one-vs-one")
MASTER.cells.insert(-1, written("our-own-written-task"))
FULL, BY_HAND = points(MASTER)
BUT_ONE = FULL - cell(MASTER, BAND).metadata.nbgrader.points
WRONG = "def band_width(w, b, c):\n    return 2 * (c - b) / w\n"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'
DISPLAYS_MARKUP = f"""\
from course_tools.exercises.judging.feedback import display
display({{"text/html": {MARKUP!r}}}, raw=True)
display({{"text/markdown": {MARKUP!r}}}, raw=True)"""

# student: (score, words in the report)
EXPECTED = {
    "right": (FULL, None),
    "wrong": (BUT_ONE, None),
    "syntax": (BUT_ONE, None),
    "blank": (0, None),
    "edits": (BUT_ONE, f"Edited: test cell {BAND}"),
    "deletes": (BUT_ONE, f"Deleted: test cell {BAND}"),
    "skips": (BUT_ONE, None),
    "copies": (FULL, None),
    "strips": (FULL, "Unmarked:"),
    "retypes": (FULL, f"Unmarked: the cell in the place of {ANSWER}"),
    "windows": (FULL, None),
    "renames": (FULL, "Renamed: Copy of my work.ipynb"),
    "twice": (0, "Ambiguous: a.ipynb and b.ipynb"),
    "corrupt": (0, "Corrupt:"),
    "missing": (0, "Missing:"),
}
# Windows allows none of *?<> in a folder's name.
WILDCARDS, MARKUP_NAME = ("", "img &copy; x") if os.name == "nt" else ("*?", "<img src=x>")
NAMES = {
    f"Zoë O'Neil, Jr [2]{WILDCARDS}": f"Zoë O'Neil, Jr [2]{WILDCARDS}",
    "=1+1": "'=1+1",
    MARKUP_NAME: MARKUP_NAME,
}


@pytest.fixture(scope="module")
def graded(empty_gradebook, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / f"Year 2 [autumn] 100%{WILDCARDS}"
    master = deepcopy(MASTER)
    write_notebook(master, source_path(folder))
    release(folder)
    shutil.copy(empty_gradebook, folder)

    def answering(source):
        notebook = deepcopy(master)
        cell(notebook, ANSWER).source = source
        return notebook

    work = {student: answering(WRONG) for student in ["wrong", "edits", "deletes", "skips"]}
    work["syntax"] = answering("def band_width(:")
    work |= {
        student: deepcopy(master) for student in ["right", "copies", "strips", "retypes", *NAMES]
    }
    work["blank"] = nbformat.read(folder / "release" / LESSON / f"{LESSON}.ipynb", as_version=4)
    cell(work["edits"], BAND).source = "pass"
    cell(work["edits"], BAND).metadata.nbgrader.points = 100
    work["deletes"].cells.remove(cell(work["deletes"], BAND))
    cell(work["skips"], BAND).metadata.tags = ["skip-execution"]
    work["copies"].cells.append(
        new_code_cell(f'check("{BAND}")', metadata=cell(master, BAND).metadata)
    )
    cell(work["retypes"], ANSWER).metadata = {}
    for each in work["strips"].cells:
        each.metadata = {}
    work[MARKUP_NAME].cells += [
        new_markdown_cell(MARKUP),
        new_code_cell(DISPLAYS_MARKUP),
    ]
    for student, notebook in work.items():
        hand_in(folder, student, notebook)

    hand_in(folder, "renames", master, "Copy of my work.ipynb")
    hand_in(folder, "twice", master, "a.ipynb")
    hand_in(folder, "twice", answering(WRONG), "b.ipynb")
    hand_in(folder, "right", work["blank"], f".ipynb_checkpoints/{LESSON}-checkpoint.ipynb")
    path = hand_in(folder, "corrupt", master)
    path.write_bytes(path.read_bytes()[:500])
    path = hand_in(folder, "windows", master)
    saved = json.loads(path.read_bytes().replace(b'\\n"', b'\\r\\n"'))
    saved["metadata"]["kernelspec"] = {"name": "conda-env-ml", "display_name": "ML"}
    text = json.dumps(saved, indent=1, ensure_ascii=False)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    (folder / "submitted" / "missing").mkdir()
    (folder / "submitted" / "missing" / "work.zip").write_bytes(b"PK\x03\x04\xff")
    shutil.copy(path, folder / "submitted" / "loose.ipynb")

    before = contents(folder / "submitted")
    with fake_kernel(run_in_process):
        grade(folder)
    return folder, before


@pytest.mark.parametrize("student", EXPECTED)
def test_score_and_report(graded, student):
    folder, _ = graded
    score, words = EXPECTED[student]
    report = (folder / "report.txt").read_text(encoding="utf-8").splitlines()
    lines = [line for line in report if line.startswith(f"{student}, ") and "By hand" not in line]
    assert float(rows(folder)[student]["score"]) == score, lines
    assert float(rows(folder)[student]["max_score"]) == FULL + BY_HAND
    assert f"Score: {score:.1f} / {FULL + BY_HAND:.1f}" in feedback(folder, student)
    if words:
        assert words in lines[0]
        assert words in feedback(folder, student)
    else:
        assert lines == []


def test_submissions_are_unchanged(graded):
    folder, before = graded
    assert contents(folder / "submitted") == before


def test_files_that_were_not_graded_are_reported(graded):
    report = (graded[0] / "report.txt").read_text(encoding="utf-8")
    assert "loose.ipynb: not graded" in report
    assert "missing/work.zip: not graded" in report


def test_feedback_names_the_mistake(graded):
    assert feedback(graded[0], "wrong").count('<td class="right">') == 2
    assert "Marked by hand" not in feedback(graded[0], "wrong")
    assert "Your width can be negative" in feedback(graded[0], "wrong")


def test_a_tag_that_would_make_the_kernel_skip_a_test_is_dropped(graded):
    executed = nbformat.read(graded[0] / "autograded/skips" / LESSON / f"{LESSON}.ipynb", 4)
    assert "skip-execution" not in cell(executed, BAND).metadata.tags


@pytest.mark.parametrize(("name", "in_the_sheet"), NAMES.items())
def test_names_stay_text_in_the_spreadsheet(graded, name, in_the_sheet):
    assert float(rows(graded[0])[in_the_sheet]["score"]) == FULL
    assert (graded[0] / "feedback" / name).is_dir()


def test_names_and_markup_stay_text_in_feedback(graded):
    page = feedback(graded[0], MARKUP_NAME)
    assert f"Feedback for {escape(MARKUP_NAME)}" in page
    assert "<img src=x" not in page
    assert "<script>alert" not in page
    assert page.count("<p>&lt;script&gt;alert(1)") == 2
