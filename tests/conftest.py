import os
import sys
from functools import wraps

import matplotlib
import pytest
from hypothesis import settings

from course_tools.classroom.grading.kernel import sandbox
from harness.browser import CHROMIUM
from harness.reruns import with_reruns

settings.register_profile("course", max_examples=20, derandomize=True, deadline=None, database=None)
settings.load_profile("course")

# On a computer with a screen, each figure would get a window.
matplotlib.use("agg")

# Without it, scikit-learn skips one of its checks of an estimator.
os.environ["SCIPY_ARRAY_API"] = "1"

# Their tests are long and independent, so each goes to whichever core is free.
SHARED_OUT = {"test_lite_lessons.py"}


@pytest.fixture(scope="session", autouse=sys.platform == "win32")
def no_sandbox():
    """Windows has none, so there the tests grade as `--no-sandbox` does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "require", wraps(sandbox.require)(lambda: None))
        patch.setattr(sandbox, "prepare", lambda *_: ([], dict(os.environ)))
        yield


def pytest_addoption(parser):
    parser.addoption(
        "--rerun-lessons",
        action="store_true",
        help="after nbval's run of a lesson, run its cells again from the last to the first",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("--rerun-lessons"):
        items[:] = with_reruns(items)
    for item in items:
        if item.get_closest_marker("browser") or "built" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")
        if item.path.name in SHARED_OUT:
            continue
        # A group stays on one core: a notebook's cells share a kernel, the book's tests a build.
        group = item.nodeid.split("::")[0]
        if "built" in getattr(item, "fixturenames", ()):
            group = "site"
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_runtest_setup(item):
    if item.get_closest_marker("browser") and not CHROMIUM:
        pytest.skip("Chromium is not on the PATH (on Debian: apt-get install chromium)")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("COURSE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report
