"""A whole quiz: its questions, in order, and what the student is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from course_tools.errors import CourseError
from course_tools.quizzes import lesson1, lesson2, lesson3, lesson4, lesson5, lesson6
from course_tools.quizzes.question import TOLERANCE, Question, draw
from course_tools.sections import Section, lesson_section

RECIPES = {
    number: module.RECIPES
    for number, module in enumerate([lesson1, lesson2, lesson3, lesson4, lesson5, lesson6], 1)
}
RULES = (
    "Each question is worth 1 point, and its answer is one number. Keep four decimals as you work, "
    f"and give three. An answer within {TOLERANCE} of the exact one earns the point. "
    "Logarithms are natural, and the notation is the lessons'."
)


@dataclass(frozen=True)
class Item:
    """A question in its place. `variable` is the notebook's name for the answer."""

    number: int
    lesson: int
    variable: str
    question: Question

    @property
    def id(self) -> str:
        return f"quiz-{self.lesson}-{self.variable.replace('_', '-')}"

    @property
    def wording(self) -> str:
        return f"## {self.number}. {self.question.title}\n\n{self.question.text}"

    @property
    def section(self) -> Section:
        return lesson_section(self.lesson, self.question.section)


def items(lessons: Sequence[int], seed: str) -> list[Item]:
    if unknown := [lesson for lesson in lessons if lesson not in RECIPES]:
        raise CourseError(
            f"There are no quiz questions on lesson {unknown[0]}. Choose from 1 to {max(RECIPES)}."
        )
    quiz: list[Item] = []
    for lesson in sorted(set(lessons)):
        for recipe in RECIPES[lesson]:
            quiz.append(Item(len(quiz) + 1, lesson, recipe.__name__, draw(recipe, seed)))
    return quiz
