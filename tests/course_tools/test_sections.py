"""Every link, exercise, quiz question and glossary entry leads to a section, by its id alone."""

import re
import shutil
from functools import cache
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools import locations, sections
from course_tools.authoring import sittings
from course_tools.classroom.returning.exercise_results import section_of
from course_tools.exercises.judging.exercise import exercises_of
from course_tools.locations import NOTEBOOKS, ROOT, deeper, lessons
from course_tools.quizzes.quiz import RECIPES, items

CODE_AND_MATHS = re.compile(r"```.*?```|`.*?`|\$\$.*?\$\$", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|mailto:)([^)#]*)#?([^)]*)\)")


@cache
def markdown_cells(path):
    if path.suffix == ".md":
        return [new_markdown_cell(path.read_text(encoding="utf-8"))]
    cells = nbformat.v4.reads(path.read_text(encoding="utf-8")).cells
    return [cell for cell in cells if cell.cell_type == "markdown"]


def anchors(path):
    """A page's headings are known by their words, and a notebook's only by their ids."""
    found = [pair for cell in markdown_cells(path) for pair in sections.headings(cell)]
    if path.suffix == ".md":
        return [sections.slug(words) for words, _ in found]
    return [id for _, id in found if id]


def broken_links(root):
    notebooks = [*root.glob("notebooks/*.ipynb"), *root.glob("notebooks/[!.]*/*.ipynb")]
    pages = [*root.glob("*.md"), *root.glob("data/*.md"), *root.glob("docs/*.md")]
    broken = []
    for path in notebooks + pages:
        # `course copy` takes the notebooks alone, so their links must stay among them.
        within = root / "notebooks" if path in notebooks else root
        text = "\n\n".join(cell.source for cell in markdown_cells(path))
        for file, anchor in LINK.findall(CODE_AND_MATHS.sub("", text)):
            target = (path.parent / unquote(file)).resolve() if file else path
            is_there = target.exists() and target.is_relative_to(within)
            if not is_there or (anchor and anchor not in anchors(target)):
                broken.append(f"{path.relative_to(root).as_posix()}: {file}#{anchor}")
    return broken


def sections_to_read_again():
    """For each exercise and each quiz question, what the class page and the feedback name."""
    found = {item.id: item.section for item in items(list(RECIPES), "0")}
    for number in range(1, len(lessons())):
        for exercise in exercises_of(number):
            found[exercise.id] = section_of(exercise.id, new_code_cell())
    return found


def test_every_link_and_every_anchor_leads_somewhere():
    assert broken_links(ROOT) == []


@pytest.mark.parametrize("path", lessons() + deeper(), ids=lambda path: path.stem)
def test_every_section_has_an_id_of_its_own(path):
    _, *found = [pair for cell in markdown_cells(path) for pair in sections.headings(cell)]
    assert not [words for words, id in found if not re.fullmatch(r"[a-z][a-z\d-]*", id)]
    assert len(set(anchors(path))) == len(found)


def test_every_exercise_and_quiz_question_names_a_section_of_its_lesson():
    for id, section in sections_to_read_again().items():
        assert section.lesson == "Lesson " + re.search(r"\d+", id)[0], id
        assert section.id in anchors(NOTEBOOKS / section.notebook), id


def test_a_reworded_heading_breaks_nothing_and_a_changed_id_is_caught(tmp_path, monkeypatch):
    before = sections_to_read_again()
    for name in ("notebooks", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    path = tmp_path / "notebooks/05_slack_and_c.ipynb"
    not_copied = broken_links(tmp_path)
    lesson = nbformat.read(path, 4)
    for cell in lesson.cells:
        cell.source = re.sub(r"(?m)^(#+) .* <a id", r"\1 New words <a id", cell.source)
    nbformat.write(lesson, path)
    markdown_cells.cache_clear()
    monkeypatch.setattr(locations, "NOTEBOOKS", path.parent)

    assert broken_links(tmp_path) == not_copied
    assert len(sittings.sittings(lesson)) == 2
    for id, section in sections_to_read_again().items():
        heading = "New words" if section.notebook == path.name else before[id].heading
        assert (section.link, section.heading) == (before[id].link, heading)

    path.write_text(path.read_text("utf-8").replace("choosing-c", "other"), "utf-8")
    markdown_cells.cache_clear()
    assert f"docs/glossary.md: ../notebooks/{path.name}#choosing-c" in broken_links(tmp_path)


def test_a_teacher_may_name_a_section_by_its_words_or_one_that_is_not_the_courses():
    section = sections.lesson_section(6, "zero-weights")
    assert sections.linked_section(section.link) == section
    by_words = f"{section.notebook}#{sections.slug(section.heading)}"
    assert sections.linked_section(by_words) == section
    assert str(sections.linked_section(section.notebook)) == "Lesson 6"
    assert str(sections.linked_section("week_3.ipynb#trees")) == "week_3.ipynb: trees"


def test_a_comment_in_a_code_block_is_no_heading():
    cell = new_markdown_cell('## One <a id="a"></a>\n```python\n# comment\n```\n### $x$ two ')
    assert sections.headings(cell) == [("One", "a"), ("$x$ two", "")]
