"""An exercise notebook as a page that checks answers with no Python."""

import re
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from course_tools import markers
from course_tools.authoring.masters import checked_id
from course_tools.errors import CourseError
from course_tools.exercises.judging.construct import Construct
from course_tools.exercises.judging.exercise import Exercise, OpenTask, UnknownExercise, find
from course_tools.site.book import answer_forms, exercise_text
from course_tools.site.book.answer_forms import blocks
from course_tools.site.live import links

_PROGRESS = re.compile(r"progress\(\d+\)")
_UNWRITTEN = re.compile(r"raise NotImplementedError.*")
_FIRST_CELL = "There, run the first code cell before any other."


def put_on_page(notebook: NotebookNode, name: str, top: str) -> None:
    """Rewrite the cells of a student copy, in place."""
    if any(markers.has_region(cell.source) for cell in notebook.cells):
        raise CourseError(
            f"{name} holds a solution or a hidden test, so it is a master and is not published. "
            "Move it to notebooks/solutions/, and run course refresh on it."
        )
    page = _Page(name, top)
    waiting: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = exercise_text.without_notebook_advice(cell.source)
        if id := checked_id(cell):
            page.add_exercise(id, waiting, cell)
            waiting = []
        else:
            waiting.append(cell)
    page.add_plain(waiting)
    notebook.cells = page.finished()


class _Page:
    def __init__(self, name: str, top: str) -> None:
        self.name = name
        self.top = top
        self.cells: list[NotebookNode] = []
        self.has_forms = False
        self.has_writing = False

    def add_exercise(self, id: str, cells: list[NotebookNode], check: NotebookNode) -> None:
        """`cells` are all those since the last check, and `check` is this exercise's."""
        try:
            exercise = find(id)
        except UnknownExercise:
            self.add_plain(cells)
            self._add_rest_of(check)
            self._add_text(self._link("Check this in the live notebook", check, _FIRST_CELL))
            return
        grade_ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
        at = next((n for n, g in enumerate(grade_ids) if g in (id, f"{id}-answer")), len(cells))
        start = max((n for n in range(at) if _is_task(cells[n])), default=at)
        self.add_plain(cells[:start])
        task = cells[start:at]
        answer = cells[at : at + 1]
        after = cells[at + 1 :]
        opens_at = [*cells, check][start]
        if isinstance(exercise, OpenTask):
            self.add_plain(task)
            self._add_writing(exercise, opens_at)
            self.add_plain(after)
        else:
            self._add_answers(exercise, task, answer, after, opens_at)
        self._add_rest_of(check)
        self._add_text(_help(exercise))

    def add_plain(self, cells: list[NotebookNode], linked: bool = True) -> None:
        for cell in cells:
            if cell.cell_type != "code":
                self.cells.append(cell)
            elif _PROGRESS.fullmatch(cell.source.strip()):
                if self.has_forms:
                    self._add_text('<div class="course-progress"></div>')
            elif "course_tools.exercises import" in cell.source and not cell.outputs:
                if not exercise_text.only_imports(cell.source):
                    cell.metadata.mystnb = {"code_prompt_show": "Show the notebook's setup"}
                    self.cells.append(_tagged(cell, "hide-input"))
            elif _is_interactive(cell):
                self.cells.append(_tagged(cell, "remove-input"))
            else:
                if cell.metadata.get("nbgrader", {}).get("grade"):
                    cell.outputs = []  # a teacher's own tests, which failed on the blank
                self.cells.append(cell)
                if linked:
                    self._add_text(self._link("Run this in the live notebook", cell, _FIRST_CELL))

    def finished(self) -> list[NotebookNode]:
        """The cells, with the tally before the first section."""
        if self.has_forms or self.has_writing:
            first = next((n for n, cell in enumerate(self.cells) if _is_task(cell)), 1)
            self.cells.insert(first, new_markdown_cell(self._tally(), id="page-tally"))
        return self.cells

    def _add_answers(
        self,
        exercise: Exercise,
        task: list[NotebookNode],
        answer: list[NotebookNode],
        after: list[NotebookNode],
        opens_at: NotebookNode,
    ) -> None:
        on_page = list(filter(answer_forms.fits_a_form, exercise.answers))
        in_notebook = len(on_page) < len(exercise.answers)
        if on_page:
            self.has_forms = True
        unplaced = on_page
        for cell in task:
            if cell.cell_type == "markdown":
                cell.source, unplaced = exercise_text.with_forms(cell.source, exercise, unplaced)
        self.add_plain(task, linked=not in_notebook)
        self._add_text(*(answer_forms.form(exercise.id, one) for one in unplaced))
        if not in_notebook:
            self.add_plain(after)
            return
        text = "Check this in the live notebook"
        points = [one for one in exercise.answers if isinstance(one, Construct)]
        names = {one.name for one in [*on_page, *points]}
        for cell in answer:
            cell.source = exercise_text.without_blanks(cell.source, names)
            if cell.source:
                text = "Write and check the code in the live notebook"
                self.cells.append(cell)
            if _UNWRITTEN.search(cell.source):
                cell.source = _UNWRITTEN.sub("...", cell.source)
                for trial in after:
                    if trial.cell_type == "code" and not _is_interactive(trial):
                        trial.outputs = []  # they could only say that nothing is written yet
        self.add_plain(after, linked=False)
        note = _FIRST_CELL
        if on_page:
            note += " Its check asks for every part of this exercise."
        self._add_text(self._link(text, opens_at, note, kind="course-in-notebook"))

    def _add_writing(self, task: OpenTask, opens_at: NotebookNode) -> None:
        self.has_writing = True
        id = escape(f"answer-{task.id}")
        self._add_text(
            f'<div class="course-writing" data-exercise="{escape(task.id)}">'
            f'<label for="{id}">Your answer</label>'
            f'<textarea id="{id}" rows="7" autocomplete="off"></textarea></div>',
            self._link(
                "Open this task in the live notebook",
                opens_at,
                "No program reads this answer: mark it yourself by the rubric. "
                "To hand it in, paste it into the notebook.",
            ),
        )

    def _add_rest_of(self, check: NotebookNode) -> None:
        """The tests that a teacher has added under `check("id")`, in the students' sight."""
        check.update(source=check.source.partition("\n")[2].strip(), outputs=[])
        if check.source:
            self.cells.append(check)

    def _add_text(self, *parts: str) -> None:
        if text := blocks(*parts):
            self.cells.append(new_markdown_cell(text, id=f"page-{len(self.cells)}"))

    def _link(self, text: str, cell: NotebookNode, note: str, kind: str = "") -> str:
        link = links.link(self.name, self.top, text, cell=cell.get("id", ""))
        return answer_forms.unsearched(
            f'<div class="course-to-notebook {kind}">{link} <small>{note}</small></div>'
        )

    def _tally(self) -> str:
        how = ""
        if self.has_forms:
            how = "Choices and numbers are checked on this page, and code in the live notebook. "
        return answer_forms.unsearched(
            f'<div class="course-tally" data-top="{escape(self.top)}">'
            f"<p>{how}"
            '<span class="course-kept">What you enter here is kept in this browser, and is sent '
            "nowhere.</span></p>"
            "<noscript><p>JavaScript is off, so nothing is checked or kept.</p></noscript>"
            '<div><strong class="course-count"></strong> '
            '<button class="course-button course-clear">Clear this page\'s answers</button>'
            "</div></div>"
        )


def _help(exercise: Exercise | OpenTask) -> str:
    count = len(exercise.hints)
    folds = [
        _fold("course-hint", f"Hint {step} of {count}" if count > 1 else "Hint", text)
        for step, text in enumerate(exercise.hints, 1)
    ]
    if isinstance(exercise, OpenTask):
        folds.append(_fold("course-solution", "Model answer and rubric", exercise.solution))
    else:
        folds.append(_fold("course-solution", "Solution", exercise_text.worked_solution(exercise)))
    return answer_forms.unsearched(blocks('<div class="course-help">', *folds, "</div>"))


def _fold(kind: str, title: str, text: str) -> str:
    return blocks(f'<details class="{kind}"><summary>{title}</summary>', text, "</details>")


def _is_task(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith("##")


def _is_interactive(cell: NotebookNode) -> bool:
    marks = {mark for output in cell.outputs for mark in output.get("metadata", {})}
    return bool(marks & {"course_panel", "course_playground"})


def _tagged(cell: NotebookNode, tag: str) -> NotebookNode:
    cell.metadata.tags = sorted({*cell.metadata.get("tags", []), tag})
    return cell
