"""A Pyodide folder for `course site --pyodide`, made from its core on npm and a source of wheels.

COURSE_PYODIDE_WHEELS names a folder of browser wheels, which needs to hold only those that PyPI
lacks: matplotlib, Pillow and kiwisolver. COURSE_PYODIDE_CDN=1 takes them all from Pyodide's CDN.
PyPI lacks scikit-learn and SciPy too. With a folder, an empty package stands in for scikit-learn:
that shows how it gets to a browser, and not that it works there.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_LOCK,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name

from course_tools.site.live import pyodide

NO_SOURCE = (
    "PyPI has no browser wheel of matplotlib. Name a folder that has in COURSE_PYODIDE_WHEELS, or "
    "set COURSE_PYODIDE_CDN=1 to fetch Pyodide's own (see docs/code.md)"
)


def has_source():
    return bool(os.environ.get("COURSE_PYODIDE_WHEELS")) or _may_use_cdn()


def _may_use_cdn():
    return os.environ.get("COURSE_PYODIDE_CDN") == "1"


def assemble(folder):
    _fetch_core(folder)
    fetch_wheels(folder)
    return folder


def fetch_wheels(folder):
    """Those that the course needs, by the lock file in the folder."""
    lock = json.loads((folder / PYODIDE_LOCK).read_text())
    if own := os.environ.get("COURSE_PYODIDE_WHEELS"):
        _from_folder_and_pypi(Path(own), folder, lock)
    elif _may_use_cdn():
        packages = pyodide.needed(lock) | pyodide.needed(lock, pyodide.FOR_EXERCISES)
        for package in packages.values():
            with urlopen(f"{PYODIDE_CDN_URL}/{package['file_name']}", timeout=120) as wheel:
                (folder / package["file_name"]).write_bytes(wheel.read())
    else:
        raise LookupError(NO_SOURCE)


def _fetch_core(folder):
    folder.mkdir(exist_ok=True)
    npm = [shutil.which("npm"), "pack", f"pyodide@{PYODIDE_VERSION}", "--loglevel=error"]
    subprocess.run(npm, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        for member in package:
            name = member.name.removeprefix("package/")
            (folder / name).write_bytes(package.extractfile(member).read())


def _from_folder_and_pypi(own, folder, lock):
    """These are not Pyodide's own files, so the lock file is rewritten to describe them."""
    packages = pyodide.needed(lock)
    wheels = {_package(wheel): wheel for wheel in own.glob("*.whl") if _package(wheel) in packages}
    for wheel in wheels.values():
        shutil.copyfile(wheel, folder / wheel.name)
    # PyPI's browser wheels of these two are of newer versions than Pyodide ships.
    pins = [
        name if name in ("numpy", "contourpy") else f"{name}=={packages[name]['version']}"
        for name in packages.keys() - wheels.keys()
    ]
    if pins:
        platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--pre", "-d", folder]
            + ["--only-binary=:all:", "--python-version", PYODIDE_PYTHON_VERSION]
            + ["--platform", platform, *pins],
            check=True,
        )
    _write_stand_in(folder)
    lock["packages"]["scikit-learn"]["depends"] = []
    for wheel in folder.glob("*.whl"):
        lock["packages"][_package(wheel)].update(
            file_name=wheel.name,
            version=wheel.name.split("-")[1],
            sha256=sha256(wheel.read_bytes()).hexdigest(),
        )
    (folder / PYODIDE_LOCK).write_text(json.dumps(lock))


def _write_stand_in(folder):
    with ZipFile(folder / "scikit_learn-0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("sklearn/__init__.py", "")
        wheel.writestr("scikit_learn-0.dist-info/METADATA", "Name: scikit-learn\nVersion: 0\n")


def _package(wheel):
    return canonicalize_name(wheel.name.split("-")[0])
