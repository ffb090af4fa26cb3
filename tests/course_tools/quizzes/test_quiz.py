"""`course quiz`: what it writes where, and how its hidden tests judge."""

import re
import shutil
import xml.etree.ElementTree as ET

import nbformat
import pytest

from course_tools import cli
from course_tools.classroom.folder.sources import read_sources
from course_tools.quizzes.question import TOLERANCE, written
from course_tools.quizzes.quiz import items
from tests.course_tools.classroom.classes import (
    cell,
    contents,
    feedback,
    hand_in,
    rows,
    source_path,
)

SEED = "blue <tram>"
QUIZ = items(range(1, 7), SEED)


def add(folder, name="quiz", lessons="1", seed=SEED):
    return cli.main(["quiz", str(folder), name, "--lessons", *lessons, "--seed", seed])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    assert add(folder, lessons="123456") == 0
    return folder


@pytest.fixture(scope="module")
def source(made):
    return read_sources(made)[0]


def verdict(source, item, answer):
    namespace = {}
    try:
        exec(answer, namespace)
        exec(cell(source.blank, item.id).source, namespace)
    except AssertionError as error:
        return str(error)
    return "Right"


def test_only_the_notebook_is_released(made):
    assert cli.main(["assign", str(made), "--lessons"]) == 0
    assert {path.relative_to(made).as_posix() for path in contents(made)} == {
        ".gitignore",
        "classroom.json",
        "source/quiz/quiz.ipynb",
        "release/quiz/quiz.ipynb",
        "papers/quiz/paper.html",
        "papers/quiz/key.html",
    }


def test_students_get_no_seed_no_answer_and_no_help(made):
    copy = source_path(made, "quiz", "release").read_text(encoding="utf-8")
    paper, key = (
        (made / "papers" / "quiz" / file).read_text(encoding="utf-8")
        for file in ("paper.html", "key.html")
    )
    code = "\n".join(each.source for each in nbformat.reads(copy, 4).cells)
    assert not re.search(r"(?i)check|hint|solution|import|assert", code)
    assert "blue &lt;tram&gt;" in key
    for item in QUIZ:
        answer = f"{abs(item.question.right):.4f}"
        for secret in ["tram", answer, item.question.mistakes[0][1][:15].partition("'")[0]]:
            assert secret in key and secret not in copy + paper
        assert item.question.text in code


@pytest.mark.parametrize("file", ["paper.html", "key.html"])
def test_a_page_stands_alone_with_all_its_maths_drawn(made, file):
    page = (made / "papers" / "quiz" / file).read_text(encoding="utf-8")
    assert not re.search(r"[$\\]|<script|<link|src=|href=", page)
    formulas = re.findall(r"<math.*?</math>", page, re.DOTALL)
    assert len(list(map(ET.fromstring, formulas))) > 100
    assert page.count("<section>") == len(QUIZ)


def test_an_untouched_copy_runs_and_says_nothing_of_right_or_wrong(source, capsys):
    namespace = {}
    for each in source.released.cells:
        if each.cell_type == "code":
            exec(each.source, namespace)
    assert capsys.readouterr().out.count("No number yet") == len(QUIZ)


@pytest.mark.parametrize("item", QUIZ, ids=lambda item: item.id)
def test_the_hidden_test_allows_for_rounding_and_names_each_mistake(source, item):
    def said(value):
        return verdict(source, item, f"{item.variable} = {value}")

    right = item.question.right
    assert "course_tools" not in cell(source.blank, item.id).source
    assert cell(source.blank, item.id).metadata.course.teach_again == item.section.link
    assert verdict(source, item, cell(source.master, f"{item.id}-answer").source) == "Right"
    assert verdict(source, item, cell(source.released, f"{item.id}-answer").source) == "Not tried."
    for value in [f"{right:.3f}", f"{right:.2f}", right - TOLERANCE, right + TOLERANCE]:
        assert said(value) == "Right"
    for value in [right - 1.1 * TOLERANCE, right + 1.1 * TOLERANCE, "float('nan')"]:
        assert said(value) == "Wrong."
    for value, why in item.question.mistakes:
        assert said(f"{value:.3f}") == f"Wrong. {why}"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("objective = 2,5", "decimal point"),
        ("objective = 'about 3'", "decimal point"),
        ("objective = None", "decimal point"),
        ("J = 2.5", "another name"),
    ],
)
def test_an_answer_that_is_no_number_is_told_so(source, answer, words):
    assert re.match(f"Wrong. .*{words}", verdict(source, QUIZ[0], answer))


@pytest.mark.parametrize("deleted", [[], ["source"], ["source", "release"], ["source", "papers"]])
@pytest.mark.parametrize("name", ["quiz", "Quiz"])
def test_a_quiz_is_never_replaced(made, tmp_path, name, deleted, capsys):
    folder = shutil.copytree(made, tmp_path / "class")
    for step in deleted:
        shutil.rmtree(folder / step / "quiz")
    before = contents(folder)
    assert add(folder, name, seed="another") == 1
    assert contents(folder) == before and "Choose another name" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"lessons": "17"}, "no quiz questions on lesson 7"),
        ({"seed": " "}, "seed is empty"),
        ({"name": "../quiz"}, "cannot name"),
        ({"name": ".quiz"}, "cannot name"),
        ({"name": "__pycache__"}, "cannot name"),
        ({"name": "01_one_vs_rest"}, "lesson's own"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, bad, words, capsys):
    assert add(tmp_path / "class", **bad) == 1
    assert words in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_quiz_is_graded(tmp_path):
    assert add(tmp_path) == 0
    right, mistaken, comma, _ = QUIZ[:4]
    wrong, why = mistaken.question.mistakes[0]
    notebook = nbformat.read(source_path(tmp_path, "quiz", "release"), 4)
    for item, answer in [
        (right, written(right.question.right)),
        (mistaken, wrong),
        (comma, "0,05"),
    ]:
        cell(notebook, f"{item.id}-answer").source = f"{item.variable} = {answer}"
    hand_in(tmp_path, "student 1", notebook, "quiz.ipynb")
    assert cli.main(["grade", str(tmp_path)]) == 0
    row = rows(tmp_path)["student 1"]
    assert (float(row["score"]), float(row["max_score"])) == (1, 4)
    graded = nbformat.read(tmp_path / "autograded/student 1/quiz/quiz.ipynb", 4)
    assert cell(graded, mistaken.id).outputs[-1].evalue == f"Wrong. {why}"
    assert "<strong>Worked answer.</strong>" in feedback(tmp_path, "student 1", "quiz")

    def gives_answers(due):
        if due:
            rule = f"[quiz]\ndue = {due} 12:00\ntime zone = UTC\nlate = zero\n"
            (tmp_path / "deadlines.ini").write_text(rule)
        assert cli.main(["grade", str(tmp_path)]) == 0
        pages = [path.read_text("utf-8") for path in tmp_path.glob("feedback/*/*/*.html")]
        return any("Worked answer" in page or "given" in page for page in pages)

    (tmp_path / "submitted/student 2").mkdir()  # who has yet to hand in
    assert not gives_answers(None) and not gives_answers("2999-01-01")
    assert gives_answers("2020-01-01")
