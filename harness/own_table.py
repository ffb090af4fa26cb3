"""Awkward tables, and lesson 7's own cells run on any table, for the tests and the benchmark."""

import ast
import csv

import nbformat
import numpy as np

from course_tools.locations import NOTEBOOKS
from helpers import datasets

NOTEBOOK = NOTEBOOKS / "07_your_own_data.ipynb"
NAMES = ["$5 to $^", "<b>été</b> 'n'", "_a very long name that no title has room for"]
OWN_TABLE_CELLS = [
    "set-up-again",
    "upload",
    "read-table",
    "compare-mine",
    "recalls-mine",
    "print-script",
]


def cell(id):
    [found] = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.id == id]
    return found


def printed_by(id):
    return "".join(output.get("text", "") for output in cell(id).outputs)


def write_table(path, counts, names=None):
    """Overlapping classes; columns with gaps, with one value and with a single filled cell."""
    rng = np.random.default_rng(0)
    X, y = datasets.blobs(counts, rng.normal(size=(len(counts), 3)))
    names = names or [f"kind {j}" for j in range(len(counts))]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["a", "b $", "gaps", "constant", "lonely", "größe <$>"])
        for i, ((a, b, c), j) in enumerate(zip(X.round(3), y)):
            writer.writerow([a, 100 * b, c if i % 4 else "", 0.1, "" if i else 2.5, names[j]])
    return path


def run_on(path, target, **settings):
    """Runs the cells that a learner's table goes through, and returns their variables.

    `settings` replace the cells' own, such as AIM.
    """
    variables = {}
    settings = {"PATH": path, "TARGET": target} | settings
    for id in OWN_TABLE_CELLS:
        for statement in ast.parse(cell(id).source).body:
            exec(ast.unparse(statement), variables)
            variables.update(settings)
    return variables
