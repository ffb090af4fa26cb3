"""The course as a learner gets it: installed in a new environment, far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from course_tools.locations import ROOT, lessons
from harness.browser import free_port, wait_for_server

pytestmark = pytest.mark.slow

# `make test` runs every notebook on the newest matplotlib and Pyodide's NumPy. The other of each
# is what the lessons meet in the JupyterLite tests, and what the rest meet in the wheel's run.
PYODIDES_MATPLOTLIB = ["matplotlib==3.10.8"]
FIRST_LESSONS = [path.name for path in lessons()[:2]]
CONSTRAINTS = ["-c", ROOT / "constraints.txt"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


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
def sources(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, ROOT, cwd=dist)
    wheel, sdist = next(dist.glob("*.whl")), next(dist.glob("*.tar.gz"))
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}


def served_notebooks(course, folder, cwd):
    port = free_port()
    command = [course, "start", folder, "--no-browser", "--port", str(port)]
    server = subprocess.Popen(command, cwd=cwd, env=os.environ | {"JUPYTER_TOKEN": "test"})
    try:
        wait_for_server(f"http://127.0.0.1:{port}/api")
        with urlopen(f"http://127.0.0.1:{port}/api/contents?token=test") as listing:
            return {entry["name"] for entry in json.load(listing)["content"]}
    finally:
        server.terminate()
        server.wait(60)


@pytest.mark.parametrize(
    ("source", "python", "pins", "notebooks"),
    [
        ("wheel", newest_python, PYODIDES_MATPLOTLIB, [*FIRST_LESSONS, "deeper", "exercises"]),
        ("sdist", newest_python, [], FIRST_LESSONS),
        ("git", None, CONSTRAINTS, FIRST_LESSONS),
    ],
    ids=["wheel", "sdist", "git"],
)
def test_installs_starts_and_runs(sources, source, python, pins, notebooks, tmp_path):
    home = tmp_path / "Zoë and friends"
    home.mkdir()
    run(python() if python else sys.executable, "-m", "venv", "env", cwd=home)
    scripts = home / "env/bin"
    run(scripts / "python", "-m", "pip", "install", sources[source], "nbval", *pins, cwd=home)

    listed = served_notebooks(scripts / "course", "mon cours d'été", home)
    assert listed == {path.name for path in lessons()} | {"deeper", "exercises"}
    pytest_line = [scripts / "python", "-m", "pytest", "-q", "--nbval", "--nbval-current-env"]
    assert " passed" in run(*pytest_line, *notebooks, cwd=home / "mon cours d'été")

    refused = subprocess.run([scripts / "course", "assign", "x"], cwd=home, capture_output=True)
    assert b'pip install "classification-course[teach]"' in refused.stderr


def test_a_clone_needs_only_its_requirements_to_run_nbval(tmp_path):
    run("git", "clone", "--quiet", ROOT, ".", cwd=tmp_path)
    run(sys.executable, "-m", "venv", ".venv", cwd=tmp_path)
    scripts = tmp_path / ".venv/bin"
    run(scripts / "pip", "install", "--no-compile", "-r", "requirements.txt", cwd=tmp_path)
    # `make test` runs every notebook. This collects them all, and runs the first.
    pytest_line = [scripts / "pytest", "-q", "--nbval", "notebooks", "-k", lessons()[0].name]
    assert " passed" in run(*pytest_line, cwd=tmp_path)
