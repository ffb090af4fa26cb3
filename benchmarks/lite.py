"""JupyterLite in Chromium: what a first visit downloads, and the kernel's time for each sitting.

It needs wheels for the browser, as the tests do: see docs/code.md. Numbers after the command
choose the lessons.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import compress

from benchmarks.measure import header, row
from course_tools import own_files
from course_tools.authoring.sittings import sittings
from course_tools.site import contents
from course_tools.site.live import links, pyodide
from harness import browser, lite, local_pyodide
from harness.serving import fenced_page, served

# Python's own clock, so that the page's time to draw the outputs is left out.
STOPWATCH = """
from time import perf_counter as _now
_seconds = 0
_began = _now()

def _start(info):
    global _began
    _began = _now()

def _stop(result):
    global _seconds
    _seconds += _now() - _began

get_ipython().events.register("pre_run_cell", _start)
get_ipython().events.register("post_run_cell", _stop)
"""
READING = "print(_seconds); _seconds = 0"


def start(page, address, name):
    """Seconds from the click to a kernel that is ready."""
    began = time.perf_counter()
    page.goto(lite.address(address, name))
    browser.wait_for_kernel(page)
    return time.perf_counter() - began


def kernel_seconds(page, name, setup=""):
    """Of each sitting, run one after the other. The code in `setup` runs first, untimed."""
    lite.run(page, setup + STOPWATCH)
    seconds = []
    first = 1  # each `lite.run` puts a cell on top
    for cells in sittings(contents.notebook(name)):
        lite.run_cells(page, first, first + len(cells) - 1)
        if errors := lite.errors(lite.cells(page)):
            raise RuntimeError(f"{name}: {errors[0]}")
        seconds.append(float(lite.run(page, READING)))
        first += len(cells) + 1
    return seconds


def print_downloads(site, asked):
    files = {site / path.partition("?")[0].lstrip("/") for path in asked}
    files = [file for file in files if file.is_file()]
    header("A first visit downloads", "As stored", "Compressed", "The book says, with the CDN")
    parts = {"lite": links.LITE_MEGABYTES, pyodide.FOLDER: links.PYODIDE_MEGABYTES}
    for part, stated in parts.items():
        bodies = [file.read_bytes() for file in files if file.is_relative_to(site / part)]
        stored = sum(len(body) for body in bodies) / 1e6
        compressed = sum(len(compress(body)) for body in bodies) / 1e6
        row(f"{part}/", f"{stored:.1f} MB", f"{compressed:.1f} MB", f"{stated} MB")


def main(numbers):
    if not local_pyodide.has_source():
        print(f"\nJupyterLite is not measured. {local_pyodide.NO_SOURCE}.")
        return
    names = own_files.lessons()
    if numbers:
        names = [name for name in names if int(Path(name).name[:2]) in numbers]
    with TemporaryDirectory() as scratch, browser.chromium() as chromium:
        site = lite.build(Path(scratch, "site"), local_pyodide.assemble(Path(scratch, "pyodide")))
        visits = []
        header("Notebook", "Start, with an empty cache", "The kernel's time, each sitting")
        with served(site, lambda request: visits[-1].append(request.path)) as address:
            for name in names:
                visits.append([])
                with fenced_page(chromium, address) as (page, _):
                    started = start(page, address, name)
                    times = ", ".join(f"{seconds:.0f} s" for seconds in kernel_seconds(page, name))
                row(Path(name).stem, f"{started:.0f} s", times)
        print_downloads(site, visits[0])


if __name__ == "__main__":
    main({*map(int, sys.argv[1:])})
