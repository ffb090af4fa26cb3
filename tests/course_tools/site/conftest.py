"""One build for all the site's tests. Set COURSE_SITE to a built site to test that one instead."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from course_tools.site.live import pyodide
from harness import lite, local_pyodide
from harness.browser import chromium


@pytest.fixture(scope="session")
def npm():
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")


@pytest.fixture(scope="session")
def pyodide_folder(npm, tmp_path_factory):
    if not local_pyodide.has_source():
        pytest.skip(local_pyodide.NO_SOURCE)
    return local_pyodide.assemble(tmp_path_factory.mktemp("pyodide"))


@pytest.fixture(scope="session")
def built(request, tmp_path_factory):
    """It carries its own Pyodide, if there is one to be had."""
    if given := os.environ.get("COURSE_SITE"):
        return Path(given).resolve()
    request.getfixturevalue("npm")
    folder = tmp_path_factory.mktemp("site") / "le cours é"
    course = "from course_tools.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", course, "site", folder]
    if local_pyodide.has_source():
        command += ["--pyodide", request.getfixturevalue("pyodide_folder")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "WARNING" not in result.stdout and "ERROR" not in result.stdout, result.stdout
    return folder


@pytest.fixture(scope="session")
def built_with_pyodide(built):
    """For a test that runs Python in the browser, which may reach no CDN."""
    if not (built / pyodide.FOLDER).is_dir():
        given = os.environ.get("COURSE_SITE")
        pytest.skip(f"{given} was built without --pyodide" if given else local_pyodide.NO_SOURCE)
    return built


@pytest.fixture(scope="session")
def lite_site(request, tmp_path_factory):
    """The site without its book. It takes seconds, so each core can have one and need not wait."""
    if os.environ.get("COURSE_SITE"):
        return request.getfixturevalue("built_with_pyodide")
    carried = request.getfixturevalue("pyodide_folder")
    return lite.build(tmp_path_factory.mktemp("lite") / "le cours é", carried)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
