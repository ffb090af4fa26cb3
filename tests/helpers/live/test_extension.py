import json
import tomllib

from course_tools.locations import ROOT
from helpers.live import EXTENSION


def test_an_install_puts_the_extension_where_jupyterlab_looks():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shared = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    name = json.loads((EXTENSION / "package.json").read_bytes())["name"]
    assert shared[EXTENSION.relative_to(ROOT).as_posix()] == f"share/jupyter/labextensions/{name}"
