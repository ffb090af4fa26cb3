"""Fill a wheel or a source archive with the course's own files, whatever else is in the clone.

An editable install gets a pointer to each package of the clone instead. The usual `.pth` file
would not do: on Windows, Python 3.11 misreads its path unless that is ASCII, and Python skips the
file once iCloud has marked it as hidden.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_POINTER = '''"""To import this is to import the package of this name in the course's folder."""

import os
import sys
from importlib.util import module_from_spec, spec_from_file_location

FOLDER = {folder!a}

source = os.path.join(FOLDER, __name__, "__init__.py")
if not os.path.isfile(source):
    raise ImportError(
        f"The course was installed from {{FOLDER}}, and is no longer there. Move it back, or "
        "delete the folder .venv in its new place and install it again."
    )
spec = spec_from_file_location(__name__, source)
sys.modules[__name__] = package = module_from_spec(spec)
spec.loader.exec_module(package)
'''


class OwnFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            build_data["force_include_editable"] = self._pointers()
            return
        sys.path.insert(0, self.root)
        from course_tools import own_files

        for name in own_files.public() + own_files.masters():
            place = _in_wheel(name) if self.target_name == "wheel" else name
            build_data["force_include"][str(own_files.path(name))] = place

    def finalize(self, version, build_data, artifact_path):
        if version == "editable":
            self._scratch.cleanup()

    def _pointers(self):
        self._scratch = TemporaryDirectory()
        files = [Path(self._scratch.name, name) for name in ("helpers.py", "course_tools.py")]
        for file in files:
            file.write_text(_POINTER.format(folder=self.root), encoding="ascii")
        return {str(file): file.name for file in files}


def _in_wheel(name):
    if name.startswith(("helpers/", "course_tools/")):
        return name
    if name.startswith("data/"):
        return f"helpers/{name}"
    return f"course_tools/course/{name}"
