"""Runs in the browser, as `sitecustomize`: a module is compiled once, and not at every start.

Python's own cache does not serve there. It trusts a file's date, which is new whenever a wheel is
unpacked, and it leaves out the standard library, which is a zip. `pyodide-loader.js` has the
browser keep the folder. What this file imports is compiled at every start, so it imports little.
"""

import marshal
import os
import zipimport
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash
from types import CodeType


def compiled(source: bytes, path: str, folder: str) -> CodeType:
    """The folder has one file for each path, so a new release replaces what it outdates."""
    kept = os.path.join(folder, source_hash(os.fsencode(path)).hex())
    stamp = source_hash(source)
    try:
        with open(kept, "rb") as file:
            if file.read(len(stamp)) == stamp:
                return marshal.loads(file.read())
    except (OSError, EOFError, ValueError):
        pass
    code = compile(source, path, "exec", dont_inherit=True)
    try:
        with open(kept, "wb") as file:
            file.write(stamp + marshal.dumps(code))
    except OSError:
        pass
    return code


def drop_other_pythons(folder: str) -> None:
    """Their files have other names, so nothing would ever replace them."""
    mark = f"python-{MAGIC_NUMBER.hex()}"
    names = os.listdir(folder)
    if mark not in names:
        for name in names:
            os.remove(os.path.join(folder, name))
        open(os.path.join(folder, mark), "wb").close()


def keep_in(folder: str) -> None:
    """For the installed modules. A reader's own are left to Python."""
    drop_other_pythons(folder)
    installed = os.path.dirname(__file__) + os.sep
    get_code = SourceFileLoader.get_code

    def from_file(loader: SourceFileLoader, name: str) -> CodeType | None:
        if not loader.path.startswith(installed):
            return get_code(loader, name)
        return compiled(loader.get_data(loader.path), loader.path, folder)

    def from_zip(path: str, source: bytes) -> CodeType:
        return compiled(source, path, folder)

    SourceFileLoader.get_code = from_file  # type: ignore[assignment]
    zipimport._compile_source = from_zip  # type: ignore[attr-defined]


if __name__ == "sitecustomize":
    keep_in(os.environ["COURSE_BYTECODE"])
