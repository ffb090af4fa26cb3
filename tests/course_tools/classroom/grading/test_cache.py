"""What a second run leaves alone, and what it must not."""

import shutil
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_output

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading import cache
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    cell,
    contents,
    feedback,
    hand_in,
    mark_by_hand,
    not_run,
    quiz_with,
    report,
    rows,
    source_path,
    table,
)

EVERYONE = ["Ann", "Ben", "master"]


@pytest.fixture
def runs(folder):
    """Grades the class, in which Ann and Ben have handed in, and says whose notebooks were run."""
    ran = []

    def run(notebook, *_):
        answer = cell(notebook, "double").source
        ran.append(answer.partition("  # ")[2] or "master")
        if "unlucky" in answer:
            raise RuntimeError("Kernel didn't respond")
        return not_run(notebook)[0], ["Timed out: cell double."] if "slow" in answer else []

    def runs(**options):
        ran.clear()
        with patch.object(Runner, "run", staticmethod(run)):
            grade(folder, **options)
        return sorted(ran)

    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, f"x + x  # {student}", why="Because.")
    assert runs() == EVERYONE
    return runs


def results(folder):
    files = contents(folder)
    return {path: files[path] for path in files if path.suffix in (".html", ".csv", ".txt")}


def test_a_repeat_runs_nothing_and_a_new_mark_needs_no_run(folder, runs):
    first = results(folder)
    saved = nbformat.read(folder / "submitted/Ben/quiz.ipynb", 4)
    saved.cells[0].outputs = [new_output("stream", text="Run and saved again")]
    hand_in(folder, "Ben", saved, "quiz.ipynb")
    assert runs() == []
    assert results(folder) == first

    assert "Not marked yet" in feedback(folder, "Ann", "quiz")
    mark_by_hand(folder, "Ann")
    (folder / "feedback/Ben/quiz/quiz.html").unlink()
    assert runs() == []
    assert rows(folder)["Ann"]["score"] == "7.5"
    page = feedback(folder, "Ann", "quiz")
    assert "Marked by your teacher: 4.0 / 5.0" in page
    assert not [words for words in ("Not marked", "to be marked", "By hand") if words in page]
    assert "Score: 3.0" in feedback(folder, "Ben", "quiz")


def test_whatever_could_change_a_mark_causes_a_run(folder, runs, monkeypatch):
    answer_quiz(folder, "Ann", "2 * x  # Ann")
    assert runs() == ["Ann"]
    (folder / "autograded/Ben/quiz/quiz.ipynb").write_text("{}")
    assert runs() == ["Ben"]
    (folder / "source/quiz/data/number.txt").write_text("22")
    assert runs() == EVERYONE
    master = source_path(folder, "quiz")
    master.write_text(master.read_text().replace("== 42", "== 44"))
    assert runs() == EVERYONE
    monkeypatch.setattr(cache, "installation", lambda: "upgraded")
    assert runs() == EVERYONE
    (folder / "graded.json").write_text("[")
    assert runs() == EVERYONE
    assert runs(timeout=31) == EVERYONE
    assert runs(timeout=31, sandboxed=False) == EVERYONE


def test_the_installation_is_the_course_and_every_library(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PACKAGES", tmp_path)
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    monkeypatch.setattr("sys.path", [str(tmp_path)])
    seen = [cache.installation()]
    for version in (1, 2):
        for name in ("course_tools/a.py", "helpers/b.py", "data/c.csv", "d.dist-info/METADATA"):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(f"Name: d\nVersion: {version}\n")
            seen.append(cache.installation())
    assert len(set(seen)) == len(seen)
    assert cache.installation() == seen[-1]


def test_an_accident_can_be_run_again(folder, runs):
    answer_quiz(folder, "Cy", "x  # slow")
    answer_quiz(folder, "Di", "x  # unlucky")
    assert runs() == ["slow", "unlucky"]
    assert runs() == ["unlucky"]
    assert "Cy, quiz: Timed out" in report(folder)
    assert runs(student="Cy") == ["slow"]
    assert runs(assignment="quiz") == ["slow", "unlucky"]
    assert runs(student="Ann") == []


@pytest.mark.parametrize("has_record", [True, False])
def test_one_student_leaves_the_others_whole(folder, runs, has_record):
    (folder / "submitted/Cy").mkdir()
    runs()
    first = results(folder)
    if not has_record:  # as an earlier release leaves a class
        (folder / "graded.json").unlink()
    answer_quiz(folder, "Ann", "2 * x  # Ann", why="Because.")
    answer_quiz(folder, "Ben", "2 * x  # Ben")
    assert runs(student="Ann") == (["Ann"] if has_record else ["Ann", "master"])
    changed = [path for path, data in results(folder).items() if data != first[path]]
    assert changed == [folder / "feedback/Ann/quiz/quiz.html"]
    assert "Ben" in runs()


def test_one_assignment_leaves_another_whole_though_their_notebooks_share_a_name(folder, runs):
    write_notebook(
        nbformat.read(source_path(folder, "quiz"), 4), folder / "source/resit/quiz.ipynb"
    )
    shutil.rmtree(folder / "submitted")
    for name in ("quiz", "resit"):
        hand_in(folder, "Ann", quiz_with(folder, why="Because."), f"{name}/quiz.ipynb")
    runs()
    hand_in(folder, "Ann", quiz_with(folder), "resit/quiz.ipynb")
    runs(assignment="resit")
    assert "Ann, quiz/quiz: By hand" in report(folder)
    assert "Ann, resit/quiz: By hand" not in report(folder)
    assert [row["assignment"] for row in table(folder)] == ["quiz", "resit"]


def test_a_choice_that_cannot_be_graded_changes_nothing(folder, runs):
    add_to_quiz(folder, autograded("pass", "new"))
    before = contents(folder)
    for options, words in [
        ({"student": "ann"}, "no student 'ann' in submitted/. Did you mean 'Ann'"),
        ({"assignment": "quizz"}, "no assignment 'quizz' in source/. Did you mean 'quiz'"),
        ({"student": "Ann"}, "changed for everyone, in new. Grade it without --student"),
    ]:
        with pytest.raises(CourseError, match=words):
            runs(**options)
    assert contents(folder) == before
