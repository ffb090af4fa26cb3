import pytest

from course_tools.locations import ROOT
from tests.course_tools.exercises import toy


@pytest.fixture
def toy_lesson(monkeypatch):
    """The toy's checks can be found here, and in a kernel that the test starts."""
    toy.install(monkeypatch.setitem)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
