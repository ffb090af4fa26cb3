"""A lesson's length, what it hides, and whether a student can rerun its cells in any order."""

import ast
import re
import symtable
from collections import defaultdict

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.authoring import sittings
from course_tools.locations import NOTEBOOKS, ROOT, deeper, lessons

TAUGHT = lessons() + deeper()
FIGURES = sorted(ROOT.glob("helpers/figures/[!_]*.py"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, 4)


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


@each(TAUGHT)
def test_the_stated_time_follows_the_rule(path):
    stated = re.search(r"^\*(About \d+ minutes[^.:*]*)", read(path).cells[0].source, re.MULTILINE)
    assert stated[1] == sittings.stated_time(read(path))


@each(TAUGHT)
def test_a_lesson_is_one_or_two_sittings(path):
    times = [sittings.minutes(cells) for cells in sittings.sittings(read(path))]
    assert len(times) <= 2 and max(times) <= sittings.LONGEST_SITTING


def test_a_lesson_takes_about_90_minutes():
    times = [sum(map(sittings.minutes, sittings.sittings(read(path)))) for path in lessons()[1:10]]
    assert all(80 <= minutes <= 95 for minutes in times), times


@each(TAUGHT + sorted(NOTEBOOKS.glob("solutions/*.ipynb")))
def test_the_text_uses_the_fields_words(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    words = re.sub(r"```.*?```|`[^`]*`|<a id.*?>|\]\([^)]*\)", "", prose, flags=re.DOTALL)
    assert not re.findall(r"(?i)\b(?:repair\w*|dealt|contests?|entrants?|yardsticks?)\b", words)


def test_the_rule_counts_words_and_visible_lines():
    cells = [
        new_markdown_cell("word | " * 300 + "\n```python\n" + "x = 1\n" * 6 + "```"),
        new_code_cell("x = 1\n\n" * 9),
        new_code_cell("draw()\n" * 99, metadata={"jupyter": {"source_hidden": True}}),
    ]
    assert sittings.stated_time(new_notebook(cells=cells)) == "About 10 minutes"
    cells.append(new_markdown_cell("## Second sitting"))
    assert sittings.stated_time(new_notebook(cells=cells)).endswith("sittings of 10 and 5")


@each(TAUGHT)
def test_a_collapsed_cell_says_what_it_does_in_the_line_that_shows(path):
    for cell in filter(sittings.is_collapsed, read(path).cells):
        assert re.match("# (Draw|Print|Check|Set up)", cell.source), cell.source


def statements(path):
    if path.suffix == ".py":
        return ast.parse(path.read_bytes()).body
    return [node for cell in code(read(path).cells) for node in ast.parse(cell.source).body]


def lines_beyond_imports(source):
    imports = [n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom)]
    lines = [line for line in source.splitlines() if line.strip()]
    return len(lines) - sum(node.end_lineno - node.lineno + 1 for node in imports)


def test_imports_and_blank_lines_are_not_counted():
    assert lines_beyond_imports("# Draw\nimport a\nfrom b import (\n    c,\n)\n\nc(\n    a\n)") == 4


@each(TAUGHT)
def test_a_collapsed_cell_is_short_since_some_editors_show_it(path):
    collapsed = filter(sittings.is_collapsed, read(path).cells)
    too_long = [cell.id for cell in collapsed if lines_beyond_imports(cell.source) > 8]
    assert not too_long, "Move this code into helpers/figures/."


def function_bodies(path):
    """By name, and without docstrings."""
    return {
        node.name: ast.unparse(node.body[1:] if ast.get_docstring(node) else node.body)
        for node in statements(path)
        if isinstance(node, ast.FunctionDef)
    }


# Lesson 8's copies are worded differently, so its own test compares their results.
@each([path for path in lessons() if path.stem != "08_long_tail"])
def test_a_second_sitting_imports_the_code_that_the_first_wrote(path):
    written = function_bodies(path)
    for node in statements(path):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers.figures."):
            copies = function_bodies(ROOT / f"{node.module.replace('.', '/')}.py")
            for name in written.keys() & {alias.name for alias in node.names}:
                assert copies[name] == written[name], name


@each(TAUGHT + FIGURES)
def test_an_assert_says_what_it_was_claiming(path):
    nodes = [node for statement in statements(path) for node in ast.walk(statement)]
    assert not [ast.unparse(n) for n in nodes if isinstance(n, ast.Assert) and n.msg is None]


@each(lessons()[1:])
def test_a_lesson_ends_on_three_to_five_sources(path):
    heading, _, sources = read(path).cells[-1].source.partition("\n")
    assert heading.endswith('<a id="further-reading"></a>')
    assert 3 <= len(re.findall("^- ", sources, re.MULTILINE)) <= 5


@each(deeper())
def test_a_lesson_links_to_each_deeper_notebook(path):
    assert any(f"](deeper/{path.name})" in lesson.read_text("utf-8") for lesson in lessons())


UNLESS_SET = r"^if '\w+' not in globals\(\):\s+"  # how a second sitting keeps the reader's choice


def global_names(table):
    used = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return used.union(*map(global_names, table.get_children()))


def bound_names(source):
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def names_with_two_meanings(sources):
    """Names that one cell takes from another, and that cells set in different ways."""
    meanings, borrowed = defaultdict(set), set()
    for source in sources:
        statements = [re.sub(UNLESS_SET, "", ast.unparse(s)) for s in ast.parse(source).body]
        for name in bound_names(source):
            meanings[name].add(tuple(line for line in statements if name in bound_names(line)))
        borrowed |= global_names(symtable.symtable(source, "cell", "exec")) - bound_names(source)
    return {name for name in borrowed if len(meanings[name]) > 1}


@each(TAUGHT)
def test_a_name_that_cells_share_has_one_meaning(path):
    assert not names_with_two_meanings([cell.source for cell in code(read(path).cells)])


def test_a_reused_name_is_found():
    cells = ["a = 1; b = 2; c = 3", "def f(): return a + b", "a = 1; b = 5", "c = 4; print(c)"]
    assert names_with_two_meanings(cells) == {"b"}
