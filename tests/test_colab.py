"""The course on Colab's versions of its libraries. Colab's own page cannot be run here."""

import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from packaging.requirements import Requirement

from course_tools import adapting, own_files
from course_tools.locations import ROOT
from course_tools.site import hosted
from harness.installs import SOLVE_THE_SCIKIT_LEARN_TASKS, run
from helpers.live import WIDGET_VIEW
from helpers.own_data.workbench import Workbench
from helpers.playground import Playground

PACKAGES = Path(__file__).with_name("colab-packages.txt")
# Between them: the check of versions, a panel, the upload, a progress bar, a playground and checks.
NOTEBOOKS = ["00_start_here", "07_your_own_data", "exercises/05_slack_and_c"]
# ipywidgets 7 would pick the first column by itself.
UPLOAD_A_TABLE = """
from helpers.own_data.upload import Upload
upload = Upload()
for _ in range(2):
    upload._receive(None, {"name": "a.csv", "size": 9}, [b"x,y\\n1,a\\n2,b"])
    assert upload._column.value is None and "Now pick" in upload._status.value
    upload._column.value = "y"
"""


def test_colab_has_a_version_of_each_library_that_the_course_accepts():
    lines = PACKAGES.read_text(encoding="utf-8").splitlines()
    there = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = map(Requirement, project["dependencies"])
    unmet = [n.name for n in needed if n.name not in there or there[n.name] not in n.specifier]
    assert unmet == ["jupyterlab"]


@pytest.mark.parametrize("make", [Playground, Workbench])
def test_an_output_names_the_manager_that_colab_has_installed(make, monkeypatch):
    """Colab adds this by itself for `display`, but not for the value that ends a cell."""
    assert WIDGET_VIEW not in make()._repr_mimebundle_()[1]
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None,
        _widgets=SimpleNamespace(_installed_url="manager.js"),
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    _, metadata = make()._repr_mimebundle_()
    assert metadata[WIDGET_VIEW] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}


@pytest.mark.slow
def test_a_copy_fetches_the_course_and_runs_and_replaces_no_library(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each kernel compiles anew
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env/bin"
    run(scripts / "pip", "install", "--no-compile", "-r", PACKAGES, cwd=tmp_path)
    before = set(run(scripts / "pip", "freeze", cwd=tmp_path).splitlines())

    # For git, this clone takes the place of GitHub.
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{ROOT.as_uri()}.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/me/mine")
    monkeypatch.setenv("PATH", str(scripts), prepend=os.pathsep)
    notebooks = {name: adapting.notebook(name) for name in own_files.notebooks()}
    path = tmp_path / "opened.ipynb"
    for name in NOTEBOOKS:
        nbformat.write(hosted.for_colab(f"notebooks/{name}.ipynb", notebooks, "me/mine"), path)
        run(scripts / "jupyter-execute", "--inplace", path, cwd=tmp_path)
        cells = nbformat.read(path, as_version=4).cells
        outputs = [output for cell in cells[1:] for output in cell.get("outputs", [])]
        assert any(WIDGET_VIEW in output.get("data", {}) for output in outputs)
        # A widget that cannot be shown leaves an error behind, and the run goes on.
        errors = [output.ename for output in outputs if output.output_type == "error"]
        assert not errors
        assert not [output.text for output in outputs if output.get("name") == "stderr"]
    run(scripts / "python", "-c", SOLVE_THE_SCIKIT_LEARN_TASKS, cwd=tmp_path)
    run(scripts / "python", "-c", UPLOAD_A_TABLE, cwd=tmp_path)

    after = set(run(scripts / "pip", "freeze", cwd=tmp_path).splitlines())
    assert [line.split()[0] for line in before ^ after] == ["classification-course"]
