"""Lesson 7's cells on made-up tables of 30 columns: time and memory."""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import header, row
from harness.own_table import run_on
from helpers import datasets

TWO = [20, 1]
FIVE = [30, 12, 5, 2, 1]
HUNDRED = 1 / np.arange(1, 101)
CASES = [
    (5_000, TWO, None),
    (5_000, FIVE, None),
    (13_000, FIVE, None),
    (50_000, TWO, "full"),
    (5_000, HUNDRED, "quick"),
    (300_000, FIVE, "quick"),
    (300_000, HUNDRED, "quick"),
]


def write_table(path, rows, mix):
    """Overlapping classes, correlated columns, and a gap in one cell in fifty."""
    rng = np.random.default_rng(0)
    counts = [round(rows * part / sum(mix)) for part in mix]
    X, y = datasets.blobs(counts, 0.28 * rng.normal(size=(len(mix), 30)))
    X = X @ rng.normal(size=(30, 30))
    X[rng.random(X.shape) < 0.02] = np.nan
    names = ",".join([*(f"x{j}" for j in range(30)), "label"])
    np.savetxt(path, np.column_stack([X, y]), "%.5g", ",", header=names, comments="")


def measure(path, size):
    with threadpool_limits(1), redirect_stdout(StringIO()):
        start = time.process_time()
        sample = run_on(path, "label", SIZE=size)["mine"].results.sample
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{len(sample.y):,}", f"{seconds:.0f} s", f"{peak / 1000:.0f} MB"


def in_a_new_process(function, *arguments):
    """So that each table has its own peak."""
    with ProcessPoolExecutor(1) as fresh:
        return fresh.submit(function, *arguments).result()


def main(cases=CASES):
    header("Rows", "Classes", "`SIZE`", "Rows compared", "CPU time", "Peak memory")
    for rows, mix, size in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            in_a_new_process(write_table, path, rows, mix)
            row(f"{rows:,}", str(len(mix)), size or "", *in_a_new_process(measure, path, size))


if __name__ == "__main__":
    main()
