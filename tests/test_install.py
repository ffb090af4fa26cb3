"""The course as a learner gets it: installed in a new environment, far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from course_tools.locations import ROOT, lessons
from harness.browser import free_port, wait_for_server
from harness.installs import SOLVE_THE_SCIKIT_LEARN_TASKS, run

pytestmark = pytest.mark.slow

START = lessons()[0].name
USE_EVERYTHING = """
import importlib, pkgutil, helpers
from course_tools import exercises
from helpers import datasets
for package in (helpers, exercises):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
for name in "penguins digits glass abalone newsgroups letters letter_shares thyroid novel".split():
    getattr(datasets, name)()
"""


def newest_python():
    """The newest Python that starts, among this one, those on the PATH and pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = (shutil.which(f"python3.{minor}") for minor in range(12, 20))

    def version(python):
        said = subprocess.run([python, "--version"], capture_output=True, text=True).stdout
        return [int(part) for part in re.findall(r"\d+", said)]

    found = [sys.executable, *filter(None, on_path), *pyenv.glob("versions/3*/bin/python")]
    return max(found, key=version)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """`build` makes it from the source archive, so it proves that too."""
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, ROOT, cwd=dist)
    return next(dist.glob("*.whl"))


def served_notebooks(course, *folder, cwd):
    port = free_port()
    command = [course, "start", *folder, "--no-browser", "--port", str(port)]
    server = subprocess.Popen(command, cwd=cwd, env=os.environ | {"JUPYTER_TOKEN": "test"})
    try:
        wait_for_server(f"http://127.0.0.1:{port}/api")
        with urlopen(f"http://127.0.0.1:{port}/api/contents?token=test") as listing:
            return {entry["name"] for entry in json.load(listing)["content"]}
    finally:
        server.terminate()
        server.wait(60)


def nbval(scripts, *arguments, cwd):
    return run(scripts / "pytest", "-q", "--nbval", "--nbval-current-env", *arguments, cwd=cwd)


def test_the_wheel_and_then_a_clone_install_start_and_run(wheel, tmp_path):
    home = tmp_path / "Zoë and 朋友"
    home.mkdir()
    run(newest_python(), "-m", "venv", "env", cwd=home)
    scripts = home / "env/bin"
    install = [scripts / "pip", "install", "--no-compile"]
    for_plain_jupyterlab = home / "env/share/jupyter/labextensions/course-live/package.json"

    run(*install, wheel, "nbval", cwd=home)
    assert for_plain_jupyterlab.is_file()
    run(scripts / "python", "-c", USE_EVERYTHING, cwd=home)
    run(scripts / "python", "-c", SOLVE_THE_SCIKIT_LEARN_TASKS, cwd=home)
    listed = served_notebooks(scripts / "course", "mon cours d'été", cwd=home)
    assert listed == {path.name for path in lessons()} | {"deeper", "exercises"}
    first_exercises = f"exercises/{lessons()[1].name}"
    assert " passed" in nbval(scripts, START, first_exercises, cwd=home / "mon cours d'été")
    refused = subprocess.run([scripts / "course", "assign", "x"], cwd=home, capture_output=True)
    assert b'pip install "classification-course[teach]"' in refused.stderr

    # A clone's requirements include the wheel's, so one environment serves both.
    clone = home / "clone"
    run(scripts / "pip", "uninstall", "--yes", "classification-course", "nbval", cwd=home)
    run("git", "clone", "--quiet", ROOT, clone, cwd=home)
    run(*install, "-r", "requirements.txt", cwd=clone)
    assert for_plain_jupyterlab.is_file()
    for pth in home.glob("env/**/*.pth"):  # Python skips them once iCloud has hidden them.
        pth.unlink()
    assert " passed" in nbval(scripts, "notebooks", "-k", START, cwd=clone)
    follows_the_clone(scripts, clone)


def follows_the_clone(scripts, clone):
    """An edit takes effect at once, and what cannot do so says what to do."""
    home = clone.parent
    (clone / "helpers/mine.py").write_text("WORD = 'new'")
    (clone / "course.toml").write_text("title = 'Mine'")
    (clone / "notebooks/notes.txt").touch()
    code = "from helpers import mine; from course_tools import settings; "
    code += "print(mine.WORD, settings.read().title)"
    assert run(scripts / "python", "-c", code, cwd=home) == "new Mine\n"
    assert {START, "notes.txt"} <= served_notebooks(scripts / "course", cwd=home)

    project = clone / "pyproject.toml"
    project.write_bytes(project.read_bytes().replace(b'"numpy>=', b'"pandas", "numpy>=99'))
    refused = subprocess.run([scripts / "course", "start"], capture_output=True, timeout=60)
    assert b"now needs pandas, numpy>=99" in refused.stderr and b"pip install" in refused.stderr

    clone.rename(home / "moved")
    lost = subprocess.run([scripts / "python", "-c", code], cwd=home, capture_output=True)
    assert b"is no longer there. Move it back" in lost.stderr


def test_a_git_address_gives_the_same_files_as_the_wheel(wheel, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    with ZipFile(wheel) as expected, ZipFile(tmp_path / wheel.name) as from_git:
        assert set(from_git.namelist()) == set(expected.namelist())
