"""`course quiz`: add a quiz to a class folder, with its paper and its key."""

from collections.abc import Sequence
from pathlib import Path

from course_tools.classroom.returning.html_pages import write_page
from course_tools.classroom.setting.assign import add_assignment
from course_tools.errors import CourseError
from course_tools.quizzes.master import master
from course_tools.quizzes.question import TOLERANCE
from course_tools.quizzes.quiz import RULES, items


def quiz(folder: Path, name: str, lessons: Sequence[int], seed: str) -> None:
    """Add the assignment `name`, with every question on `lessons` and numbers drawn from `seed`."""
    if not seed.strip():
        raise CourseError("The seed is empty. Give a number or a phrase.")
    questions = items(lessons, seed)
    add_assignment(folder, name, master(name, questions))
    papers = folder / "papers" / name  # Whatever is beside a master would be released with it.
    write_page(papers / "paper.html", "quiz_paper.html", name=name, quiz=questions, rules=RULES)
    write_page(
        papers / "key.html",
        "quiz_key.html",
        name=name,
        quiz=questions,
        seed=seed,
        tolerance=TOLERANCE,
    )
    print(f"The quiz has {len(questions)} questions, worth 1 point each.")
    print(f"Hand out {folder / 'release' / name}, or print {papers / 'paper.html'}.")
    print(f"Keep {papers / 'key.html'} to yourself: it has the answers and the seed.")
