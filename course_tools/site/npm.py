"""Files from a package on npm, which the site carries so that it needs no CDN."""

import shutil
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.errors import CourseError
from course_tools.site.programs import run

MATHJAX = {
    "_static/mathjax/tex-svg-full.js": "es5/tex-svg-full.js",
    "_static/mathjax/LICENSE": "LICENSE",
}


def fetch(title: str, package: str, names: Sequence[str]) -> dict[str, bytes]:
    """The content of each named file. `title` is what a message calls the package."""
    if not (npm := shutil.which("npm")):
        raise CourseError(
            f"The site needs {title}, which is fetched with npm, and npm was not found. "
            "Install Node.js, which includes it, and build again."
        )
    files = {}
    with TemporaryDirectory() as scratch:
        command = [npm, "pack", package, "--loglevel=error"]
        run(f"Fetching {title} with npm", command, Path(scratch))
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as packed:
            for name in names:
                member = packed.extractfile(f"package/{name}")
                assert member is not None
                files[name] = member.read()
    return files


def mathjax() -> dict[str, bytes]:
    """By their paths in the site."""
    files = fetch("MathJax", "mathjax@3", list(MATHJAX.values()))
    return {place: files[name] for place, name in MATHJAX.items()}
