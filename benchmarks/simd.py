"""A notebook in JupyterLite with helpers/simd, and with NumPy's own products.

helpers/simd relies on a private part of Pyodide, which is worth it only while the lesson that
leans on it most is at least twice as slow without it. A path after the command chooses another.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.lite import kernel_seconds, start
from benchmarks.measure import header, row
from harness import browser, lite, local_pyodide
from harness.serving import fenced_page, served


def seconds(chromium, address, name, simd):
    setup = f"import helpers.arrays\nhelpers.arrays.HAS_BLAS = {not simd}"
    with fenced_page(chromium, address) as (page, _):
        start(page, address, name)
        return sum(kernel_seconds(page, name, setup))


def main(name="notebooks/10_language_model.ipynb"):
    if not local_pyodide.has_source():
        print(f"\nhelpers/simd is not measured. {local_pyodide.NO_SOURCE}.")
        return
    with TemporaryDirectory() as scratch, browser.chromium() as chromium:
        site = lite.build(Path(scratch, "site"), local_pyodide.assemble(Path(scratch, "pyodide")))
        with served(site) as address:
            ours = seconds(chromium, address, name, simd=True)
            plain = seconds(chromium, address, name, simd=False)
    header("Notebook", "With `helpers/simd`", "Without", "Speed-up")
    row(Path(name).stem, f"{ours:.0f} s", f"{plain:.0f} s", f"{plain / ours:.1f}×")


if __name__ == "__main__":
    main(*sys.argv[1:])
