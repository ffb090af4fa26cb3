import pytest

from course_tools import cli, settings

TITLE = 'title = "Mine"\n'


def test_the_course_as_shipped_teaches_every_lesson():
    assert settings.read().lessons == tuple(range(1, 11))


def test_the_examples_in_the_file_work_as_notepad_saves_them(course_toml):
    text = course_toml.read_text("utf-8").replace("# lessons", "lessons")
    course_toml.write_text(text.replace("# repository", "repository"), "utf-8-sig", newline="\r\n")
    read = settings.read()
    assert (read.lessons, read.repository) == ((1, 2, 3, 4, 5, 6), "OWNER/NAME")


@pytest.mark.parametrize(
    "address",
    ["a-b/c.d", "https://github.com/a-b/c.d/", "https://github.com/a-b/c.d.git",
     "git@github.com:a-b/c.d.git"],
)  # fmt: skip
def test_a_repository_as_github_offers_it(course_toml, address):
    course_toml.write_text(f'{TITLE}repository = "{address}"')
    assert settings.read().repository == "a-b/c.d"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("", "title"),
        ("title = 3", "title"),
        ("title = Machine Learning", "title"),
        ("title = “Machine Learning”", "title"),
        (f"{TITLE}{TITLE}", "title"),
        (f"lessons = [1, 2\n\n# A comment\n{TITLE}", "lessons"),
        (f"{TITLE}lessons = 1, 2", "lessons"),
        (f"{TITLE}lessons = [01, 02]", "lessons"),
        (f"{TITLE}lessons: [1, 2]", "lessons"),
        (f'{TITLE}lessons = "1-6"', "lessons"),
        (f'{TITLE}lessons = ["1"]', "lessons"),
        (f"{TITLE}lessons = [true]", "lessons"),
        (f"{TITLE}lessons = []", "lessons"),
        (f"{TITLE}lessons = [1, 12]", "lessons"),
        (f"{TITLE}lessons = [1, 2, 1]", "lessons"),
        (f"{TITLE}lesson = [1]", "lesson"),
        (f"[course]\n{TITLE}", "course"),
        (f'{TITLE}repository = "https://gitlab.com/a/b"', "repository"),
        (f'{TITLE}repository = "https://token@github.com/a/b"', "repository"),
    ],
)
def test_a_mistake_names_its_key_and_nothing_is_written(course_toml, tmp_path, capsys, text, key):
    course_toml.write_text(text, "utf-8")
    for command in ("start", "copy", "assign", "site"):
        assert cli.main([command, str(tmp_path / "new")]) == 1
        assert f"course.toml, `{key}` " in capsys.readouterr().err
        assert not (tmp_path / "new").exists()
