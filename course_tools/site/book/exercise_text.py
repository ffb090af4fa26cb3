"""Edit an exercise's wording and code for its page, where some answers are forms."""

import ast
import re

from course_tools.exercises.judging.answers import MultipleChoice, Value
from course_tools.exercises.judging.exercise import Exercise
from course_tools.site import markdown
from course_tools.site.book import answer_forms

_NOTEBOOK_ONLY = "**In the notebook:**"
_OPTION = re.compile(r"^- \*\*\((\w+)\)\*\* (.+(?:\n +\S.*)*)\n*", re.MULTILINE)

OnPage = MultipleChoice | Value


def without_notebook_advice(text: str) -> str:
    if _NOTEBOOK_ONLY not in text:
        return text
    return answer_forms.blocks(*(b for b in _blocks(text) if not b.startswith(_NOTEBOOK_ONLY)))


def with_forms(task: str, exercise: Exercise, answers: list[OnPage]) -> tuple[str, list[OnPage]]:
    """The task with each form where its answer is asked for, and the answers that found no place.

    A list of options becomes radio buttons. A field follows the last paragraph that names it.
    """
    parts = _blocks(task)
    waiting = list(answers)
    fields: list[list[str]] = [[] for _ in parts]
    for answer in answers:
        naming = [n for n, part in enumerate(parts) if f"`{answer.name}`" in part]
        if isinstance(answer, Value) and naming:
            fields[naming[-1]].append(answer_forms.form(exercise.id, answer))
            waiting = [other for other in waiting if other is not answer]
    for n, part in enumerate(parts[1:], 1):
        if _OPTION.sub("", part):
            continue  # not a list of options
        question = parts[n - 1]
        texts = {option: " ".join(text.split()) for option, text in _OPTION.findall(part)}
        choice = _asked(question, texts, waiting)
        if choice is None:
            continue
        waiting = [other for other in waiting if other is not choice]
        if _needs_no_names(exercise):
            question = question.replace(f" (`{choice.name}`)", "")
        # The form takes in the question, so the question's own fields now follow the form.
        parts[n - 1] = ""
        parts[n] = answer_forms.choice(exercise.id, choice, question, texts)
        fields[n] = fields[n - 1] + fields[n]
        fields[n - 1] = []
    placed = [block for part, after in zip(parts, fields) for block in (part, *after)]
    return answer_forms.blocks(*placed), waiting


def worked_solution(exercise: Exercise) -> str:
    """A block of Python that only sets letters becomes a sentence."""
    if not _needs_no_names(exercise):
        return exercise.solution
    letters = ", ".join(f"({a.right})" for a in exercise.answers if isinstance(a, MultipleChoice))
    lead = "The answer is" if len(exercise.answers) == 1 else "The answers, in order, are"
    return exercise.solution.replace(f"```python\n{exercise.code}\n```", f"**{lead} {letters}.**")


def without_blanks(code: str, names: set[str]) -> str:
    """The code without its assignments to `names`."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # a magic, or a bug to be found
        return code
    lines = dict(enumerate(code.split("\n"), 1))
    for statement in statements:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) in names:
            for number in range(statement.lineno, (statement.end_lineno or statement.lineno) + 1):
                lines.pop(number, None)
    return "\n".join(lines.values()).strip()


def only_imports(code: str) -> bool:
    try:
        return all(isinstance(part, ast.Import | ast.ImportFrom) for part in ast.parse(code).body)
    except SyntaxError:
        return False


def _asked(question: str, texts: dict[str, str], waiting: list[OnPage]) -> MultipleChoice | None:
    """The choice with these options that the question names, or else the first."""
    choices = [a for a in waiting if isinstance(a, MultipleChoice) and set(a.options) == set(texts)]
    return min(choices, key=lambda choice: f"`{choice.name}`" not in question, default=None)


def _needs_no_names(exercise: Exercise) -> bool:
    """Whether every answer is a letter, and no hint or explanation calls one by its variable."""
    choices = [answer for answer in exercise.answers if type(answer) is MultipleChoice]
    explanations = [why for choice in choices for why in choice.options.values()]
    prose = " ".join([*exercise.hints, exercise.solution, *explanations])
    return (
        len(choices) == len(exercise.answers)
        and not without_blanks(exercise.code, {choice.name for choice in choices})
        and not any(f"`{choice.name}`" in prose for choice in choices)
    )


def _blocks(text: str) -> list[str]:
    """Paragraphs, lists, tables and fenced code, each whole."""
    lines = text.split("\n")
    outermost = [token for token in markdown.parser().parse(text) if token.level == 0]
    starts = sorted({0, *(token.map[0] for token in outermost if token.map)})
    # With no empty line before it, a start may be a line of a formula, such as "+ x".
    starts = [n for n in starts if not n or not lines[n - 1].strip() or _OPTION.match(lines[n])]
    ends = [*starts[1:], len(lines)]
    return ["\n".join(lines[start:end]).rstrip() for start, end in zip(starts, ends)]
