"""`course site` removes and overwrites only what it wrote itself."""

import pytest

from course_tools.errors import CourseError
from course_tools.site import contents, destination
from course_tools.site.site_command import site


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    found.pop(destination.MANIFEST, None)
    return found


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "mon site é"


@pytest.fixture
def publish(folder, tmp_path_factory):
    def publish(files):
        contents.write(built := tmp_path_factory.mktemp("built"), files)
        destination.check(folder)
        destination.replace(folder, built)

    return publish


def test_a_rebuild_drops_its_stale_files_and_keeps_the_users(folder, publish):
    publish({"index.html": b"1", "old/deep/é.html": b"1", "docs/old.html": b"1"})
    theirs = {"CNAME": b"mine", ".git/HEAD": b"mine", "docs/mine.txt": b"mine"}
    contents.write(folder, theirs)
    (folder / "empty").mkdir()
    publish({"index.html": b"2"})
    assert tree(folder) == theirs | {"index.html": b"2"}
    assert (folder / "empty").is_dir() and not (folder / "old").exists()


def test_a_users_file_is_not_overwritten(folder, publish):
    publish({"index.html": b"1"})
    contents.write(folder, {"new.html": b"mine"})
    with pytest.raises(CourseError, match="new.html"):
        publish({"index.html": b"2", "new.html": b"2"})
    assert tree(folder) == {"index.html": b"1", "new.html": b"mine"}


def test_a_damaged_list_removes_nothing_outside(folder, publish):
    publish({"index.html": b"1"})
    (neighbour := folder.parent / "thesis.txt").write_text("mine")
    (folder / destination.MANIFEST).write_text(f"index.html\n\n../thesis.txt\n{neighbour}")
    publish({"index.html": b"2"})
    assert neighbour.read_text() == "mine"


@pytest.mark.parametrize(("target", "message"), [("", "not empty"), ("thesis.txt", "is a file")])
def test_what_it_did_not_make_is_refused(folder, target, message):
    contents.write(folder, {"thesis.txt": b"mine"})
    with pytest.raises(CourseError, match=message):
        site(folder / target)
    assert tree(folder) == {"thesis.txt": b"mine"}


def test_without_npm_the_error_says_so_and_the_last_site_stays(folder, publish, monkeypatch):
    publish({"index.html": b"1"})
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CourseError, match="npm was not found.*Node.js"):
        site(folder)
    assert tree(folder) == {"index.html": b"1"}
