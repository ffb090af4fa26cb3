"""The browser's cache of compiled modules, here in a native Python."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from course_tools.site.live import bytecode

PROGRAM = """
import sys
compiled = []
sys.addaudithook(lambda event, details: event == "compile" and compiled.append(details[1]))
import installed, zipped, own
print(installed.VALUE, zipped.VALUE, own.VALUE, len(compiled))
"""


@pytest.fixture
def kept(tmp_path):
    (folder := tmp_path / "kept").mkdir()
    return folder


@pytest.fixture
def start(tmp_path, kept):
    """Gives three modules a value. Returns what a new Python finds, and how many it compiled."""
    (packages := tmp_path / "packages").mkdir()
    shutil.copy(bytecode.__file__, packages / "sitecustomize.py")
    path = os.pathsep.join([str(packages), str(tmp_path / "library.zip")])
    variables = os.environ | {"PYTHONPATH": path, "COURSE_BYTECODE": str(kept)}

    def start(value):
        source = f"VALUE = {value}"
        (packages / "installed.py").write_text(source)
        (tmp_path / "own.py").write_text(source)
        with ZipFile(tmp_path / "library.zip", "w") as library:
            library.writestr("zipped.py", source)
        command = [sys.executable, "-B", "-c", PROGRAM]
        printed = subprocess.check_output(command, cwd=tmp_path, env=variables)
        *values, count = map(int, printed.split())
        return values, count

    return start


def test_an_installed_module_is_compiled_again_only_when_it_changes(start, kept):
    assert start(1) == ([1, 1, 1], 3)
    files = set(kept.iterdir())
    assert start(1) == ([1, 1, 1], 1)
    assert start(2) == ([2, 2, 2], 3)
    assert set(kept.iterdir()) == files


@pytest.mark.parametrize("length", [0, 8, 20])
def test_a_file_that_was_cut_short_is_replaced(start, kept, length):
    start(1)
    for file in kept.iterdir():
        file.write_bytes(file.read_bytes()[:length])
    assert start(1) == ([1, 1, 1], 3)
    assert start(1) == ([1, 1, 1], 1)


def test_what_another_python_compiled_is_dropped(start, kept):
    (old := kept / "0123456789abcdef").touch()
    start(1)
    assert not old.exists()
