"""The pure-Python wheels that JupyterLite's kernel loads from the site when it starts."""

from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools import own_files

# The widget packages and what they import.
INSTALLED = ["comm", "ipywidgets", "anywidget", "psygnal", "typing_extensions"]
_CODE = ("helpers/", "course_tools/__init__.py", "course_tools/exercises/")
_CODE_SUFFIXES = (".py", ".js", ".css", ".wasm")


def write(folder: Path) -> list[str]:
    """Returns their names."""
    folder.mkdir(parents=True, exist_ok=True)
    return [*(_installed(name, folder) for name in INSTALLED), _course(folder)]


def code() -> dict[str, bytes]:
    """`helpers` and the exercises' checks."""
    names = [name for name in own_files.code() if name.startswith(_CODE)]
    return own_files.read(name for name in names if name.endswith(_CODE_SUFFIXES))


def data() -> dict[str, bytes]:
    return own_files.read(own_files.data())


def _installed(name: str, folder: Path) -> str:
    """The installed version is the one that matches the widget extension."""
    package = distribution(name)
    files = {
        file.as_posix(): file.read_binary()
        for file in package.files or []
        # psygnal's compiled modules lie beside their sources, and cannot load in a browser.
        if file.suffix == ".py" or file.parts[0].endswith(".dist-info")
    }
    return _pack(folder, f"{name}-{package.version}", files)


def _course(folder: Path) -> str:
    """Unlike JupyterLite's drive, a wheel needs no service worker, and no saved copy hides it.

    Its version never changes, so that settings in a browser's cache still name a file that exists.
    """
    notes = {
        "METADATA": "Metadata-Version: 2.1\nName: course\nVersion: 0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    files = code() | {f"helpers/{name}": content for name, content in data().items()}
    files |= {f"course-0.dist-info/{name}": text.encode() for name, text in notes.items()}
    return _pack(folder, "course-0", files)


def _pack(folder: Path, release: str, files: dict[str, bytes]) -> str:
    wheel = f"{release}-py3-none-any.whl"
    with ZipFile(folder / wheel, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return wheel
