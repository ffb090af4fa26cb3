"""JupyterLite in Chromium: the wait for a first slider, each sitting's time, and the downloads.

It needs wheels for the browser, as the tests do: see docs/code.md.
"""

import time
from argparse import ArgumentParser
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zlib import compress

from benchmarks.measure import header, row
from course_tools import adapting, own_files
from course_tools.authoring.sittings import sittings
from course_tools.site.live import links, pyodide
from harness import browser, lite, local_pyodide
from harness.serving import DESKTOP, fenced_page, served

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
START_HERE = "notebooks/00_start_here.ipynb"
LATER_VISITS = 5


def start(page, address, name):
    """Seconds from the click to a kernel that is ready."""
    began = time.perf_counter()
    page.goto(lite.address(address, name))
    browser.wait_for_kernel(page)
    return time.perf_counter() - began


def first_slider(page, address):
    """Seconds from the link until Start here shows, its kernel is ready, and its slider works.

    The cells down to the first panel run as soon as the kernel is ready. The slider works once an
    arrow key has changed the picture.
    """
    began = time.perf_counter()
    page.goto(lite.address(address, START_HERE), wait_until="commit")
    lite.wait_for_notebook(page, START_HERE)
    shown = time.perf_counter() - began
    browser.wait_for_kernel(page)
    ready = time.perf_counter() - began
    position = lite.position(page, "YourLine()")
    lite.run_cells(page, 0, position)
    panel = lite.reveal(page, position).locator(browser.PANEL)
    handle = panel.get_by_role("slider").first
    key, _ = browser.keys_there_and_back(handle)
    browser.changes_picture(page, panel, lambda: handle.press(key))
    return shown, ready, time.perf_counter() - began


@contextmanager
def reopened(chromium, profile):
    """A page in a browser with a profile on disk. A private window would cache less."""
    with chromium.browser_type.launch_persistent_context(
        profile,
        executable_path=browser.CHROMIUM,
        viewport=DESKTOP,
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    ) as context:
        context.set_default_timeout(browser.PATIENCE)
        yield context.pages[0]


def print_first_slider(chromium, sites, later_visits=LATER_VISITS):
    """The sites take turns, and the browser is closed after each visit."""
    visits = {site: [] for site in sites}
    with ExitStack() as stack:
        addresses = [stack.enter_context(served(site)) for site in sites]
        profiles = [stack.enter_context(TemporaryDirectory()) for _ in sites]
        for _ in range(1 + later_visits):
            for site, address, profile in zip(sites, addresses, profiles):
                with reopened(chromium, profile) as page:
                    visits[site].append(first_slider(page, address))
                    browser.save(page)
    header("Site", "Visit", "The notebook shows", "The kernel is ready", "The slider works")
    for site, (first, *later) in visits.items():
        row(str(site), "first", *(f"{seconds:.1f} s" for seconds in first))
        medians = (f"{median(seconds):.1f} s" for seconds in zip(*later))
        row(str(site), f"later, median of {len(later)}", *medians)


def kernel_seconds(page, name, setup=""):
    """Of each sitting, run one after the other. The code in `setup` runs first, untimed."""
    lite.run(page, setup + STOPWATCH)
    seconds = []
    first = 1  # each `lite.run` puts a cell on top
    for cells in sittings(adapting.notebook(name)):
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
        print_first_slider(chromium, [site])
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
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=int, help="their numbers; all if left out")
    parser.add_argument(
        "--slider",
        nargs="+",
        type=Path,
        metavar="SITE",
        help="measure only the wait for a first slider, on sites built with --pyodide",
    )
    parser.add_argument(
        "--visits", type=int, default=LATER_VISITS, help="how many, after the first"
    )
    options = parser.parse_args()
    if options.slider:
        with browser.chromium() as chromium:
            print_first_slider(chromium, options.slider, options.visits)
    else:
        main(options.lessons)
