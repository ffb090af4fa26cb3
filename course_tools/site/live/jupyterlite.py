"""JupyterLite, with the course's files as its drive and every import ready when a kernel starts."""

import json
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any
from zlib import crc32

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL
from nbformat import NotebookNode

from course_tools import adapting, own_files
from course_tools.errors import CourseError
from course_tools.site import contents
from course_tools.site.live import bytecode, links, pyodide, wheels
from course_tools.site.programs import run
from helpers.playground.work import KEY as POINTS

KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSION = Path(__file__).with_name("course-lite")
_INSTALLED_EXTENSIONS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget"]
_KERNELS_OWN = ["piplite", "ipykernel", "pyodide_kernel"]
_KERNELSPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# Pyodide reads a relative address from the kernel's worker, in extensions/<KERNEL>/static/.
_WORKER_TO_TOP = "../../../../"


def build(scratch: Path, site: Path, carried: Path | None = None) -> None:
    """`carried` is the Pyodide that the site holds beside this folder, if it holds one."""
    print("Building JupyterLite", flush=True)
    contents.write(scratch / "files", _drive())
    extensions = [_installed_extension(name) for name in _INSTALLED_EXTENSIONS]
    extensions += _own_extensions(scratch / "own")
    kernel = _kernel_settings(wheels.write(scratch / "pypi"), carried)
    settings = {
        "jupyter_lite_config.json": {
            "LiteBuildConfig": {
                "apps": ["lab"],
                "no_sourcemaps": True,
                "ignore_sys_prefix": True,  # nbgrader's extension, for one, needs a server
                "federated_extensions": extensions,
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
                    "kernelWorker": _kernel_file("comlink.worker.*.js"),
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
    """With a checksum of each cell, by which `merge-versions.js` updates a saved copy."""
    cells = {cell.id: crc32(cell.source.encode()) for cell in notebook.cells if "id" in cell}
    version = crc32(json.dumps([cell.source for cell in notebook.cells]).encode())
    notebook = deepcopy(notebook)
    notebook.metadata["kernelspec"] = _KERNELSPEC
    notebook.metadata["course_release"] = {"version": version, "cells": cells}
    for cell in notebook.cells:
        cell.metadata.pop(POINTS, None)  # those that the author placed in a playground
    # nbformat.writes splits a Markdown output into lines, which breaks Lite's table of contents.
    return json.dumps(notebook).encode()


def _kernel_settings(own_wheels: list[str], carried: Path | None) -> dict[str, Any]:
    index = f"../{pyodide.FOLDER}/" if carried else f"{PYODIDE_CDN_URL}/"
    packages = pyodide.FOR_KERNEL + pyodide.FOR_COURSE
    packages += [f"{_WORKER_TO_TOP}pypi/{wheel}" for wheel in own_wheels]
    packages += ["./" + _kernel_file(f"pypi/{name}-*.whl") for name in _KERNELS_OWN]
    # Unless it finds these names here, the kernel installs each in turn with micropip.
    packages += ["piplite", "ipykernel", "comm"]
    return {
        "pyodideUrl": f"./extensions/{EXTENSION.name}/pyodide-loader.js",
        "disablePyPIFallback": bool(carried),
        "loadPyodideOptions": {
            "indexURL": index,
            "env": {"PYTHONDONTWRITEBYTECODE": "1"},
            "packages": packages,
        },
    }


def _kernel_file(pattern: str) -> str:
    """The way from the kernel's worker to the one file that matches."""
    folder = Path(_installed_extension(KERNEL), "static")
    (file,) = folder.glob(pattern)
    return file.relative_to(folder).as_posix()


def _drive() -> dict[str, bytes]:
    notebooks = {name: as_published(adapting.notebook(name)) for name in own_files.notebooks()}
    return wheels.code() | wheels.data() | notebooks | contents.documents()


def _make_code_read_only(site: Path) -> None:
    """The drive has the code for reading. A notebook imports the wheel, and would miss an edit."""
    code = wheels.code()
    for path in (site / "api/contents").rglob("all.json"):
        listing = json.loads(path.read_bytes())
        for file in listing["content"]:
            file["writable"] = file["path"] not in code
        path.write_text(json.dumps(listing), encoding="utf-8")


def _own_extensions(scratch: Path) -> list[str]:
    """Copies, as JupyterLite would publish all that a folder holds, strays included."""
    live = contents.code_in("helpers/live/course-live")
    lite = contents.code_in("course_tools/site/live/course-lite")
    lite["entry.js"] = live["entry.js"]
    lite["bytecode.py"] = Path(bytecode.__file__).read_bytes()
    contents.write(scratch / "course-live", live)
    contents.write(scratch / "course-lite", lite)
    return [str(scratch / "course-live"), str(scratch / "course-lite")]


def _installed_extension(name: str) -> str:
    for folder in jupyter_path("labextensions"):
        if Path(folder, name).is_dir():
            return str(Path(folder, name))
    raise CourseError(f"The JupyterLab extension {name} is missing. Reinstall the extra 'site'.")
