"""Finds every lesson's exercises, and runs its notebooks' cells without a kernel."""

from functools import cache
from importlib import import_module
from pathlib import Path

import nbformat

from course_tools.authoring.masters import checked_id
from course_tools.authoring.student_copies import student_copy
from course_tools.exercises.judging.exercise import Exercise, exercises_of, find
from course_tools.locations import NOTEBOOKS, ROOT

LESSONS = sorted(
    int(path.stem.removeprefix("lesson"))
    for path in (ROOT / "course_tools" / "exercises").glob("lesson*.py")
)


def notebook_path(folder, lesson):
    (path,) = (NOTEBOOKS / folder).glob(f"{lesson:02}_*.ipynb")
    return path


def read(folder, lesson):
    return nbformat.v4.reads(notebook_path(folder, lesson).read_text(encoding="utf-8"))


def examples(lesson, table):
    """The rows of WRONG or ALSO_RIGHT in test_lesson<number>. The file and both are optional."""
    if not Path(__file__).with_name(f"test_lesson{lesson}.py").exists():
        return []
    return getattr(import_module(f"tests.course_tools.exercises.test_lesson{lesson}"), table, [])


def checked(lesson):
    """The exercises that a program judges."""
    return [exercise for exercise in exercises_of(lesson) if isinstance(exercise, Exercise)]


@cache
def solved(lesson):
    """The variables that the master leaves."""
    return _run(read("solutions", lesson))


@cache
def untouched(lesson):
    """The variables that a student copy leaves when nothing has been filled in."""
    return _run(student_copy(read("solutions", lesson)))


def verdict(lesson, id, answers):
    """The verdict on the master's answers, with some of them replaced."""
    return find(id).judge(solved(lesson) | answers)


def _run(notebook):
    namespace = {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and not checked_id(cell):
            exec(cell.source, namespace)
    return namespace
