"""`course quiz`: add a quiz to a class folder, with its paper and its key."""

from collections.abc import Sequence
from pathlib import Path

from course_tools.classroom.setting.assign import add_assignment
from course_tools.errors import CourseError
from course_tools.quizzes.notebook import master
from course_tools.quizzes.printing import key, paper
from course_tools.quizzes.quiz import items


def quiz(folder: Path, name: str, lessons: Sequence[int], seed: str) -> None:
    """Add the assignment `name`, with every question on `lessons` and numbers drawn from `seed`."""
    if not seed.strip():
        raise CourseError("The seed is empty. Give a number or a phrase.")
    questions = items(lessons, seed)
    pages = {"paper.html": paper(name, questions), "key.html": key(name, questions, seed)}
    add_assignment(folder, name, master(name, questions))
    papers = folder / "papers" / name  # Whatever is beside a master would be released with it.
    papers.mkdir(parents=True)
    for file, page in pages.items():
        (papers / file).write_text(page, encoding="utf-8")
    print(f"The quiz has {len(questions)} questions, worth 1 point each.")
    print(f"Hand out {folder / 'release' / name}, or print {papers / 'paper.html'}.")
    print(f"Keep {papers / 'key.html'} to yourself: it has the answers and the seed.")
