import shutil

import pytest

from course_tools import settings
from course_tools.locations import ROOT
from tests.course_tools.exercises import toy


@pytest.fixture
def course_toml(tmp_path_factory, monkeypatch):
    """A copy of the settings, which the course now follows."""
    path = tmp_path_factory.mktemp("settings") / "course.toml"
    monkeypatch.setattr(settings, "FILE", shutil.copyfile(settings.FILE, path))
    return path


@pytest.fixture
def toy_lesson(monkeypatch):
    """The toy's checks can be found here, and in a kernel that the test starts."""
    toy.install(monkeypatch.setitem)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
