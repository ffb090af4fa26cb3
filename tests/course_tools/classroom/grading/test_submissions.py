"""Which file counts, and what the marker is shown of it."""

import io
import os
import sys
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from course_tools import cli
from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import read_sources
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.submissions import find_submissions
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    cell,
    feedback,
    hand_in,
    quiz_with,
    report,
    rows,
    source_path,
    written,
)
from tests.released.class_folder import open_gradebook


def found(folder):
    return find_submissions(folder / "submitted", read_sources(folder))


def marker_sees(folder, student):
    return nbformat.read(folder / "autograded" / student / "quiz" / "quiz.ipynb", 4)


def is_queued(folder, student, id="why"):
    with open_gradebook(folder) as book:
        return book.find_grade(id, "quiz", "quiz", student).needs_manual_grade


def stripped(notebook):
    for number, each in enumerate(notebook.cells):
        each.metadata, each.id = {}, f"new-{number}"
    return notebook


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("hw2-1.ipynb", "hw2", "hw2"),
        ("Untitled.ipynb", "hw2", "hw2"),
        ("Untitled.ipynb", "quiz", "quiz"),
        ("ann_123_HW2 (1).ipynb", "none", "hw2"),
        ("hw2-1.ipynb", "quiz", "hw2"),
        ("hw20.ipynb", "quiz", "quiz"),
    ],
)
def test_a_homework_cut_from_a_longer_notebook_is_told_from_it(folder, name, cells, expected):
    master = nbformat.read(source_path(folder, "quiz"), 4)
    homework = new_notebook(cells=master.cells[:2])
    write_notebook(homework, source_path(folder, "hw2"))
    work = {"hw2": homework, "quiz": master, "none": stripped(deepcopy(homework))}[cells]
    hand_in(folder, "Ann", work, name)
    (submission,), strays = found(folder)
    assert (submission.source.name, strays) == (expected, [])


def test_a_file_that_fits_two_masters_names_both(folder):
    write_notebook(nbformat.read(source_path(folder, "quiz"), 4), source_path(folder, "resit"))
    hand_in(folder, "Ann", quiz_with(folder), "work.ipynb")
    assert "rename it as quiz/quiz.ipynb or resit/resit.ipynb" in found(folder)[1][0]


@pytest.mark.parametrize(
    "files",
    [
        {"quiz": None, "quiz (1)": "counts"},
        {"quiz": "early", "quiz (1)": "counts"},
        {"quiz": "counts", "quiz (1)": None},
        {"quiz-1": "early", "quiz-2": "counts"},
        {"quiz-9": "early", "quiz-10": "counts", "quiz-11": None},
        {"quiz": "early", "quiz-Copy1": "counts"},
        {"quiz": "counts", "quiz backup": "early"},
        {"a": "counts", "b": "counts"},
    ],
    ids=str,
)
def test_the_latest_answered_copy_counts(folder, files):
    for name, answer in files.items():
        work = quiz_with(folder, double=answer) if answer else quiz_with(folder)
        hand_in(folder, "Ann", work, f"{name}.ipynb")
    (submission,), _ = found(folder)
    assert cell(submission.notebook, "double").source == "counts"
    winner = next(name for name in files if files[name] == "counts")
    ignored = [note for note in submission.notes if note.startswith("Ignored")]
    assert len(ignored) == len(files) - 1
    assert all(note.endswith(f"; {winner}.ipynb was graded.") for note in ignored)


def test_a_readable_copy_counts_beside_a_corrupt_one(folder):
    hand_in(folder, "Ann", quiz_with(folder, double="counts"), "quiz-1.ipynb")
    (folder / "submitted/Ann/quiz.ipynb").write_text("{")
    (submission,), _ = found(folder)
    assert cell(submission.notebook, "double").source == "counts"
    assert submission.notes[0].startswith("Corrupt: quiz.ipynb")


def test_a_written_answer_is_queued_wherever_it_is(folder):
    add_to_quiz(folder, written("how"), new_markdown_cell("The end."))
    work = {name: quiz_with(folder, why="Mine.", how="Thus.") for name in ("strips", "retypes")}
    stripped(work["strips"])
    cell(work["retypes"], "why").metadata = {}
    work |= {"below": quiz_with(folder), "blank": quiz_with(folder)}
    work["below"].cells.insert(4, new_markdown_cell("Mine."))
    for student, notebook in work.items():
        hand_in(folder, student, notebook, "quiz.ipynb")
    grade(folder)
    assert [student for student in work if not is_queued(folder, student)] == ["blank"]
    for student in ("strips", "retypes"):
        shown = marker_sees(folder, student)
        assert [cell(shown, id).source for id in ("why", "how")] == ["Mine.", "Thus."]
    assert marker_sees(folder, "below").cells[4].source == "Mine."


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_no_name_stops_the_run(folder, monkeypatch):
    latin, too_long = os.fsdecode(b"Ren\xe9"), os.fsdecode(b"\xe9" * 200)
    for student in ("Michał", latin, too_long):
        answer_quiz(folder, student, "x + x")
    hand_in(folder, "Michał", quiz_with(folder), f"{latin}.ipynb")
    for place in ("submitted", "submitted/Michał"):
        (folder / place / f"{latin}.txt").touch()
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert cli.main(["grade", str(folder)]) == 0
    scores = {student: row["score"] for student, row in rows(folder).items()}
    assert scores == dict.fromkeys(["Michał", r"Ren\xe9", r"\xe9" * 200], "3.0")
    assert r"Michał/Ren\xe9.txt: not graded" in report(folder)
    assert rb"Micha\u0142/Ren\xe9.txt" in console.buffer.getvalue()
    assert "Score: 3.0" in feedback(folder, r"Ren\xe9", "quiz")


def test_an_assignment_that_nobody_handed_in_is_left_out(folder):
    write_notebook(new_notebook(), source_path(folder, "later"))
    answer_quiz(folder, "Ann", "x + x")
    (submission,), _ = found(folder)
    assert submission.source.assignment == "quiz"
