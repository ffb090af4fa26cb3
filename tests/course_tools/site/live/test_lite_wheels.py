"""What a kernel loads when it starts."""

import ast
import json
import sys
from zipfile import ZipFile

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from course_tools.site.live import pyodide, wheels


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


@pytest.mark.slow
def test_everything_that_the_course_imports_is_loaded_at_the_start(lite_site):
    """Also in the notebooks that no test runs in a browser."""
    lock = json.loads((lite_site / pyodide.FOLDER / "pyodide-lock.json").read_text())
    built_in = {"js", "pyodide_js", *sys.stdlib_module_names}
    ready = {"helpers", "course_tools", *wheels.INSTALLED, *built_in}
    for package in lock["packages"].values():
        ready |= set(package["imports"])

    with ZipFile(next(lite_site.glob("lite/pypi/course-*.whl"))) as wheel:
        code = {name: wheel.read(name) for name in wheel.namelist() if name.endswith(".py")}
    sources = [*code.values()] + [
        TransformerManager().transform_cell(cell.source)
        for path in (lite_site / "lite/files").rglob("*.ipynb")
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code"
    ]
    imported = {name for source in sources for name in imported_by(source)}
    imported.discard("sklearn.utils")  # a model asks for it only when scikit-learn calls the model
    tops = {name.split(".")[0] for name in imported}
    assert {"matplotlib", "ipywidgets"} <= tops <= ready
    for name in imported:
        if name.startswith(("helpers", "course_tools")):
            path = name.replace(".", "/")
            assert f"{path}.py" in code or f"{path}/__init__.py" in code, name
