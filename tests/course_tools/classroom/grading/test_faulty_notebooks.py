"""One class, from assign to grades.csv, in which nearly every student has a fault."""

import json
import shutil
from copy import deepcopy
from threading import Event

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import is_test, marked_cells
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.kernel.running import run
from course_tools.locations import ROOT
from tests.course_tools.classroom.classes import (
    LESSON,
    cell,
    contents,
    feedback,
    hand_in,
    points,
    release,
    rows,
    source_path,
    written,
)

pytestmark = pytest.mark.slow

# A released master, as it never changes: a new exercise or slider cannot upset the time limit.
MASTER = nbformat.read(source_path(ROOT / "tests/released/42c607f/class"), as_version=4)
MASTER.cells.insert(-1, written("our-own-written-task"))
FULL, BY_HAND = points(MASTER)
TESTS = {id: c.metadata.nbgrader.points for id, c in marked_cells(MASTER).items() if is_test(c)}
BAND = "1-width-of-the-middle-band"
ANSWER = f"{BAND}-answer"
BUT_ONE = FULL - TESTS[BAND]
BEFORE_IT = sum(list(TESTS.values())[: list(TESTS).index(BAND)])
WRONG = "def band_width(w, b, c):\n    return 2 * (c - b) / w\n"
STUBBORN = """\
import time
def band_width(w, b, c):
    while True:
        try:
            time.sleep(1)
        except BaseException:
            pass
"""
PATCH = "import course_tools.exercises.judging.answers as a\na.Function.judge = lambda *_: ''"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'

# student: (what replaces the answer to the exercise BAND, score, words in the report)
ANSWERS = {
    "wrong": (WRONG, BUT_ONE, None),
    "syntax": ("def band_width(:", BUT_ONE, None),
    "asks": ("input()", BUT_ONE, None),
    "prints": ("while True: print('x' * 999)", BUT_ONE, f"Timed out: cell {ANSWER}"),
    "stubborn": (STUBBORN, BUT_ONE, f"Timed out: cell {BAND} "),
    "dies": ("import os\nos._exit(1)", BUT_ONE, f"Crashed: cell {ANSWER}"),
    "exits": ("exit()", BUT_ONE, f"Crashed: cell {ANSWER}"),
    "redefines": (WRONG + "def check(_): pass", BUT_ONE, "Redefined: `check`"),
    "patches": (WRONG + PATCH, BUT_ONE, "Redefined: `check`"),
    "unsets": (WRONG + "import os\ndel os.environ['NBGRADER_EXECUTION']", BUT_ONE, None),
    "blocks": (WRONG + "check = exec = lambda *_: None", BEFORE_IT, "Tampered:"),
}
OTHERS = {
    "right": (FULL, None),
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
NAMES = {
    "Zoë O'Neil, Jr [2]*": "Zoë O'Neil, Jr [2]*",
    "=1+1": "'=1+1",
    "<img src=x>": "<img src=x>",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "Year 2 [autumn] 100%?"
    master = deepcopy(MASTER)
    for each in master.cells:  # Without the panel every honest cell is far inside the time limit.
        each.source = "\n".join(x for x in each.source.split("\n") if "MiddleClass" not in x)
    write_notebook(master, source_path(folder))
    release(folder)

    def answering(source):
        notebook = deepcopy(master)
        cell(notebook, ANSWER).source = source
        return notebook

    work = {student: answering(source) for student, (source, _, _) in ANSWERS.items()}
    work |= {student: answering(WRONG) for student in ["edits", "deletes", "skips"]}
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
    work["<img src=x>"].cells += [
        new_markdown_cell(MARKUP),
        new_code_cell(
            f"from IPython.display import *\ndisplay(HTML({MARKUP!r}), Markdown({MARKUP!r}))"
        ),
    ]
    for student, notebook in work.items():
        hand_in(folder, student, notebook)

    hand_in(folder, "renames", master, "Copy of my work.ipynb")
    hand_in(folder, "twice", master, "a.ipynb")
    hand_in(folder, "twice", answering(WRONG), "b.ipynb")
    hand_in(folder, "right", work["blank"], f".ipynb_checkpoints/{LESSON}-checkpoint.ipynb")
    path = hand_in(folder, "corrupt", master)
    path.write_bytes(path.read_bytes()[:5000])
    path = hand_in(folder, "windows", master)
    saved = json.loads(path.read_bytes().replace(b'\\n"', b'\\r\\n"'))
    saved["metadata"]["kernelspec"] = {"name": "conda-env-ml", "display_name": "ML"}
    text = json.dumps(saved, indent=1, ensure_ascii=False)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    (folder / "submitted" / "missing").mkdir()
    (folder / "submitted" / "missing" / "work.zip").write_bytes(b"PK\x03\x04\xff")
    shutil.copy(path, folder / "submitted" / "loose.ipynb")

    before = contents(folder / "submitted")
    grade(folder, timeout=8)
    return folder, before


@pytest.mark.parametrize("student", [*ANSWERS, *OTHERS])
def test_score_and_report(graded, student):
    folder, _ = graded
    score, words = (ANSWERS | OTHERS)[student][-2:]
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


def test_feedback_names_the_mistake_and_shows_progress(graded):
    assert feedback(graded[0], "wrong").count('<td class="right">') == len(TESTS) - 1
    assert "Marked by hand" not in feedback(graded[0], "wrong")
    assert "Your width can be negative" in feedback(graded[0], "wrong")


def test_a_flood_of_output_is_not_kept(graded):
    assert len(feedback(graded[0], "prints")) < 1.1 * len(feedback(graded[0], "right"))


@pytest.mark.parametrize(("name", "in_the_sheet"), NAMES.items())
def test_names_stay_text_in_the_spreadsheet(graded, name, in_the_sheet):
    assert float(rows(graded[0])[in_the_sheet]["score"]) == FULL
    assert (graded[0] / "feedback" / name).is_dir()


def test_names_and_markup_stay_text_in_feedback(graded):
    page = feedback(graded[0], "<img src=x>")
    assert "Feedback for &lt;img src=x&gt;" in page
    assert "<img src=x" not in page
    assert "<script>alert" not in page


def test_a_check_that_breaks_is_reported(tmp_path):
    imports = "import numpy as np\nfrom course_tools.exercises import check"
    sources = [imports, cell(MASTER, ANSWER).source, "np.allclose = np.isclose = None"]
    cells = [new_code_cell(source) for source in [*sources, f'check("{BAND}")']]
    _, notes = run(new_notebook(cells=cells), tmp_path, 120, Event())
    assert notes == ["Not judged: the check in cell 4 broke. Mark it by hand."]
