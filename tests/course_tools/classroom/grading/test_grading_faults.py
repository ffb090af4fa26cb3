"""What the teacher and the student are told of faults round an answer, and what is kept safe."""

import errno
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

from course_tools import cli
from course_tools.classroom import grade_command
from course_tools.classroom.folder import gradebook
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.diagnoses import diagnose
from course_tools.classroom.grading.kernel import installs, running, sandbox
from tests.course_tools.classroom.classes import answer_quiz, not_run


@pytest.mark.parametrize(
    "line",
    [
        "%pip install numpy==1.0",
        "pip install -U numpy",
        "!pip3 -q install numpy",
        "! python -m pip uninstall -y numpy",
        "!{sys.executable} -m pip install numpy",
        "%conda install --yes numpy",
        'subprocess.check_call([sys.executable, "-m", "pip", "install", name])',
        "os.system('pip install numpy')",
        "!uv pip install numpy",
        "!pip install numpy \\\n  scipy",
    ],
)
def test_an_install_line_is_skipped_and_the_rest_keeps_its_place(line):
    source = f"if True:\n    {line}\nx = 1"
    names = {}
    exec(installs.without(source), names)
    assert names["x"] == 1
    assert installs.without(source).count("\n") == source.count("\n")
    assert installs.found_in(source) == [" ".join(line.split())]


@pytest.mark.parametrize(
    "source", ["# %pip install x", "print('pip install x')", "%pip list", "uv = add(u, v)"]
)
def test_other_lines_stay(source):
    assert installs.without(source) == source


def notes_on(source, *outputs, master=""):
    executed = new_notebook(cells=[new_code_cell(source, outputs=list(outputs))])
    return diagnose(executed, new_notebook(cells=[new_code_cell(master)]), sandboxed=True)


def test_the_teachers_own_install_line_is_no_fault_of_the_students():
    assert notes_on("%pip install x", master="%pip install x") == []


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a = [1，2]", "line 1, has ， (fullwidth comma, U+FF0C) where Python needs `,`"),
        ("# 好，\nf（'，')", "line 2, has （ (fullwidth left parenthesis, U+FF08) where Python"),
        ("答案 = 【1]", "has 【 (left black lenticular bracket, U+3010) where Python needs `[`"),
        ("if a:\n\u3000b", "line 2, has ideographic space, U+3000 where Python needs a plain"),
        ("a = 1\u200b", "has zero width space, U+200B, which Python cannot read"),
    ],
)
def test_a_character_that_python_refuses_is_named(source, words):
    with pytest.raises(SyntaxError) as error:
        compile(source, "cell", "exec")
    raised = new_output("error", ename=error.typename, evalue=str(error.value), traceback=[])
    (note,) = notes_on(source, raised)
    assert words in note


def test_a_package_that_an_answer_lacks_inside_its_check_is_named():
    said = "**✗ Wrong.** `f` raised an exception.\n\nModuleNotFoundError: No module named 'sklearn'"
    (note,) = notes_on("check('1-f')", new_output("display_data", {"text/markdown": said}))
    assert note.startswith("Missing package: cell 1 imports sklearn")


@pytest.mark.parametrize("lack", ["Windows", "Landlock"])
def test_without_a_sandbox_nothing_is_graded_until_the_teacher_says_so(
    folder, tmp_path, monkeypatch, capsys, lack
):
    answer_quiz(folder, "Ann", "x + x")
    monkeypatch.setattr(sandbox, "require", sandbox.require.__wrapped__)
    if lack == "Windows":
        monkeypatch.setattr(sandbox, "sys", SimpleNamespace(platform="win32"))
    else:
        (tmp_path / "refuses.py").write_text("raise RuntimeError('No Landlock')")
        monkeypatch.setattr(sandbox, "_LAUNCHER", tmp_path / "refuses.py")
    assert cli.main(["grade", str(folder)]) == 1
    said = capsys.readouterr().err
    assert "WSL" in said and "--no-sandbox" in said
    assert not (folder / "grades.csv").exists()
    assert cli.main(["grade", str(folder), "--no-sandbox"]) == 0
    assert (folder / "grades.csv").exists()


def test_formgrader_shows_a_students_html_as_text(folder, monkeypatch):
    script = "<script>markMe()</script>"
    kinds = ["text/html", "text/markdown", "image/svg+xml", "application/javascript"]

    def displays(notebook, *_, **__):
        notebook, notes = not_run(notebook)
        notebook.cells[0].outputs = [
            new_output("display_data", {kind: script, "text/plain": "plain"}) for kind in kinds
        ]
        return notebook, notes

    monkeypatch.setattr(grade_command, "run", displays)
    answer_quiz(folder, "Ann", "x + x", why=f"As **I** say. {script}")
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'mine'")
    for _ in range(2):
        grade(folder)
    assert (folder / "nbgrader_config.py").read_text().count("markdown2html") == 1

    monkeypatch.chdir(folder)
    formgrader = FormgradeExtension()
    formgrader.load_config_file()
    formgrader.update_config(formgrader.build_extra_config())
    assert formgrader.config.CourseDirectory.course_id == "mine"
    exporter = HTMLExporter(config=formgrader.config)
    page, _ = exporter.from_filename("autograded/Ann/quiz/quiz.ipynb", {"index": 0, "total": 1})
    assert "<strong>I</strong>" in page and "&lt;script&gt;markMe()" in page
    assert script not in page


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def no_space_for_the_gradebook(*_):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")


def no_space_for_a_student(notebook, *_, **__):
    if "x + x" in notebook.cells[0].source:
        no_space()
    return not_run(notebook)


@pytest.mark.parametrize(
    ("module", "name", "full"),
    [
        (grade_command, "run", no_space_for_a_student),
        (grade_command, "write_notebook", no_space),
        (gradebook, "copy", no_space_for_the_gradebook),
    ],
)
def test_a_full_disk_is_one_line_and_nobodys_zero(folder, monkeypatch, capsys, module, name, full):
    answer_quiz(folder, "Ann", "x + x")
    monkeypatch.setattr(module, name, full)
    assert cli.main(["grade", str(folder)]) == 1
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line == "course: The disk is full. Free some space, and run the command again."
    assert not (folder / "grades.csv").exists()


def test_a_run_that_ends_on_a_full_disk_has_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr(running._Attempt, "preprocess", lambda _, notebook, more: (notebook, more))
    monkeypatch.setattr(running.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(OSError, match="No space left"):
        running.run(new_notebook(), tmp_path, 1, running.Event(), sandboxed=False)
