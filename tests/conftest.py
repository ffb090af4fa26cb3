import os

import pytest
from browser import CHROMIUM
from hypothesis import settings

settings.register_profile("course", max_examples=20, derandomize=True, deadline=None, database=None)
settings.load_profile("course")


def pytest_runtest_setup(item):
    if item.get_closest_marker("browser") and not CHROMIUM:
        pytest.skip("Chromium is not on the PATH (on Debian: apt-get install chromium)")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("COURSE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report
