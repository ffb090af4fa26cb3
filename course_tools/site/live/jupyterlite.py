"""JupyterLite, with the course's files as its drive and every import ready when a kernel starts."""

import json
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any
from zlib import crc32

from jupyter_core.paths import jupyter_path
from nbformat import NotebookNode

from course_tools import own_files
from course_tools.errors import CourseError
from course_tools.site import contents
from course_tools.site.live import links, pyodide, wheels
from course_tools.site.programs import run
from helpers.playground.work import KEY as POINTS

KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSION = Path(__file__).with_name("course-lite")
_EXTENSIONS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget"]
_OWN_EXTENSIONS = ["helpers/live/course-live", "course_tools/site/live/course-lite"]
# Pyodide reads a relative address from the kernel's worker, in extensions/<KERNEL>/static/.
_WORKER_TO_TOP = "../" * f"extensions/{KERNEL}/static/".count("/")


def build(scratch: Path, site: Path, carried: Path | None = None) -> None:
    """`carried` is the Pyodide that the site holds beside this folder, if it holds one."""
    print("Building JupyterLite", flush=True)
    contents.write(scratch / "files", _drive())
    own_extensions = [_copy(folder, scratch) for folder in _OWN_EXTENSIONS]
    kernel = _kernel_settings(wheels.write(scratch / "pypi"), carried)
    settings = {
        "jupyter_lite_config.json": {
            "LiteBuildConfig": {
                "apps": ["lab"],
                "no_sourcemaps": True,
                "ignore_sys_prefix": True,  # nbgrader's extension, for one, needs a server
                "federated_extensions": [*map(_extension, _EXTENSIONS), *own_extensions],
            }
        },
        "jupyter-lite.json": {
            "jupyter-lite-schema-version": 0,
            "jupyter-config-data": {
                "exposeAppInBrowser": True,  # the tests drive the site as it is published
                "litePluginSettings": {f"{KERNEL}:kernel": kernel},
                "course": {
                    "notebooks": own_files.notebooks(),
                    "download": links.python_download(carried),
                },
            },
        },
        "overrides.json": {
            "@jupyterlab/docmanager-extension:plugin": {
                "defaultViewers": {"markdown": "Markdown Preview"}
            }
        },
    }
    contents.write(scratch, {name: json.dumps(data).encode() for name, data in settings.items()})
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", str(site)]
    run("JupyterLite", command, scratch)
    _make_code_read_only(site)


def as_published(notebook: NotebookNode) -> bytes:
    """With a checksum of each cell, by which `course-lite/merge.js` updates a saved copy."""
    cells = {cell.id: crc32(cell.source.encode()) for cell in notebook.cells if "id" in cell}
    version = crc32(json.dumps([cell.source for cell in notebook.cells]).encode())
    metadata = notebook.metadata | {
        "kernelspec": {"name": "python", "display_name": "Python (Pyodide)", "language": "python"},
        "course_release": {"version": version, "cells": cells},
    }
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        cell.metadata.pop(POINTS, None)  # those that the author placed in a playground
    # nbformat.writes splits a Markdown output into lines, which breaks Lite's table of contents.
    return json.dumps(notebook | {"metadata": metadata}).encode()


def _kernel_settings(own_wheels: list[str], carried: Path | None) -> dict[str, Any]:
    folder = pyodide.address(carried).rpartition("/")[0]
    return {
        "pyodideUrl": f"./extensions/{EXTENSION.name}/python.js",
        "disablePyPIFallback": bool(carried),
        "loadPyodideOptions": {
            "indexURL": f"../{folder}/" if carried else f"{folder}/",
            "env": {"PYTHONDONTWRITEBYTECODE": "1"},
            "packages": pyodide.FOR_KERNEL
            + pyodide.FOR_COURSE
            + [f"{_WORKER_TO_TOP}pypi/{wheel}" for wheel in own_wheels],
        },
    }


def _drive() -> dict[str, bytes]:
    notebooks = {name: as_published(contents.notebook(name)) for name in own_files.notebooks()}
    return wheels.code() | wheels.data() | notebooks | contents.documents()


def _make_code_read_only(site: Path) -> None:
    """The drive has the code for reading. A notebook imports the wheel, and would miss an edit."""
    code = wheels.code()
    for path in (site / "api/contents").rglob("all.json"):
        listing = json.loads(path.read_bytes())
        for file in listing["content"]:
            file["writable"] = file["path"] not in code
        path.write_text(json.dumps(listing), encoding="utf-8")


def _copy(folder: str, scratch: Path) -> str:
    """JupyterLite would publish all that the folder holds, and not only the course's files."""
    contents.write(scratch / "own" / folder, contents.code_in(folder))
    return str(scratch / "own" / folder)


def _extension(name: str) -> str:
    for folder in jupyter_path("labextensions"):
        if Path(folder, name).is_dir():
            return str(Path(folder, name))
    raise CourseError(f"The JupyterLab extension {name} is missing. Reinstall the extra 'site'.")
