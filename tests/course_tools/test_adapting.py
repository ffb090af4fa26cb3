"""What is published follows `course.toml`."""

import re
from posixpath import dirname, join, normpath

import nbformat
import pytest

from course_tools import adapting, cli, own_files
from course_tools.site import markdown

START = "notebooks/00_start_here.ipynb"


@pytest.fixture
def teach(course_toml):
    return lambda *lessons: course_toml.write_text(f'title = "Mine"\nlessons = {list(lessons)}')


def text_of(name, content):
    if name.endswith(".md"):
        return content.decode()
    return "\n\n".join(cell.source for cell in nbformat.reads(content, 4).cells)


def test_the_whole_course_is_copied_as_it_is():
    assert adapting.read(own_files.notebooks()) == own_files.read(own_files.notebooks())


@pytest.mark.parametrize("lessons", [(1, 2, 3, 4, 5, 6), (9, 2)])
def test_no_link_leads_to_what_is_left_out(teach, lessons):
    teach(*lessons)
    assert [own_files.number(name) for name in own_files.lessons()] == [0, *lessons]
    assert [own_files.number(name) for name in own_files.exercises()] == list(lessons)
    assert {own_files.number(name) for name in own_files.deeper()} <= {0, *lessons}
    names = [name for name in [*own_files.notebooks(), *own_files.documents()] if "gif" not in name]
    targets = {
        normpath(join(dirname(name), link))
        for name, content in adapting.read(names).items()
        for link in re.findall(r"\]\(([^#:)]+\.(?:ipynb|md))", text_of(name, content))
    }
    assert targets - {"data/README.md"} == set(names) - {"README.md"}


def test_a_reference_keeps_its_words(teach):
    teach(2)
    text = "[Lesson\n7](07_your_own_data.ipynb#your-table), [2](02_x.ipynb), [a typo](lost.ipynb)"
    adapted = adapting.markdown(text, "notebooks/02_x.ipynb")
    assert adapted == "Lesson\n7, [2](02_x.ipynb), [a typo](lost.ipynb)"


def test_the_overviews_shrink(teach):
    teach(2, 5)
    names = ["README.md", "docs/glossary.md", "docs/cheat-sheet.md", START]
    readme, glossary, cheat_sheet, start = map(text_of, names, adapting.read(names).values())
    assert readme.startswith("# Mine\n") and "Going further" not in readme
    for page in (readme, start):
        assert re.findall(r"^\| \[?(\d+)\. ", page, re.MULTILINE) == ["2", "5"]
    assert "| SMOTE" in glossary and "| backpropagation" not in glossary
    assert re.findall(r"### Lesson (\d+)", cheat_sheet) == ["2", "5"]
    assert set(re.findall(r"^\| \[?(\d+)[] ]", cheat_sheet, re.MULTILINE)) == {"2", "5"}


def test_a_lecturers_own_table_keeps_its_rows(teach):
    teach(2)
    table = "| Lesson | Room |\n|---|---|\n| 1 | A |\n| 2 | B |"
    assert adapting.markdown(table, "docs/timetable.md") == table


def test_a_title_stays_text(course_toml):
    course_toml.write_text("title = 'R&amp;D <b> *a* _b_ $1 $2 [c](d) `e` \\ #'")
    html = markdown.parser().render(f"# {adapting.title_as_markdown()}")
    assert html == "<h1>R&amp;amp;D &lt;b&gt; *a* _b_ $1 $2 [c](d) `e` \\ #</h1>\n"


def test_copy_takes_the_taught_lessons(teach, tmp_path):
    teach(6)
    assert cli.main(["copy", str(tmp_path / "mine")]) == 0
    assert {path.name[:2] for path in tmp_path.rglob("*.ipynb")} == {"00", "06"}
    lesson = (tmp_path / "mine/06_class_weighted_svm.ipynb").read_text("utf-8")
    assert "lesson 7" in lesson and "07_your_own_data" not in lesson


def test_a_taught_lesson_keeps_the_deeper_notebook_that_it_links_to(teach, monkeypatch):
    forest, links = "notebooks/deeper/07_the_forest.ipynb", own_files._links
    teach(2)
    assert own_files.is_left_out(forest)
    monkeypatch.setattr(own_files, "_links", lambda name: links(name) + [forest] * ("/02_" in name))
    assert forest in own_files.public() and not own_files.is_left_out(forest)
