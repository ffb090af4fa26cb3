"""Results as charts and tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.plots.style import GREY, INK, plain


def spread(ax: Axes, results: Mapping[str, ArrayLike]) -> None:
    """A row for each name: a grey dot for each run, and a black bar at their mean."""
    for row, runs in enumerate(map(np.ravel, results.values())):
        offsets = np.linspace(-0.18, 0.18, len(runs) + 2)[1:-1]
        ax.plot(runs, row + offsets, "o", color=GREY, ms=4, alpha=0.7, mew=0, label="one run")
        ax.plot([runs.mean()], [row], "|", color=INK, ms=16, mew=2.2, label="mean")
    ax.set_yticks(range(len(results)), [plain(name) for name in results])
    ax.set_ylim(len(results) - 0.5, -0.5)
    ax.grid(axis="x", color="0.92")


def confusion(ax: Axes, matrix: Array, names: Sequence[Any] | Array) -> None:
    """A confusion matrix, each cell shaded by its share of the true class."""
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    ax.imshow(shares, cmap="Greys", vmin=0, vmax=1.2)
    for (row, column), count in np.ndenumerate(matrix):
        ink = "white" if shares[row, column] > 0.65 else INK
        ax.text(column, row, f"{count:,}", ha="center", va="center", color=ink)
    labels = [plain(name) for name in names]
    if len("".join(labels)) > 28:
        ax.set_xticks(range(len(labels)), labels, rotation=35, ha="right")
    else:
        ax.set_xticks(range(len(labels)), labels)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="predicted class", ylabel="true class")


def print_table(rows: Mapping[Any, Mapping[str, Any]], digits: int = 3) -> None:
    """Print {row: {column: value}}. A list of runs shows as mean ± sd, and NaN as "undefined"."""
    print(table_text(rows, digits))


def table_cells(rows: Mapping[Any, Mapping[str, Any]], digits: int = 3) -> list[list[str]]:
    """The header, then each row with its name first."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    cells = [["", *map(str, columns)]]
    for name, row in rows.items():
        cells.append([str(name), *(cell_text(row.get(column, ""), digits) for column in columns)])
    return cells


def table_text(rows: Mapping[Any, Mapping[str, Any]], digits: int = 3) -> str:
    cells = table_cells(rows, digits)
    name_width, *widths = (max(map(len, column)) for column in zip(*cells))
    lines = []
    for name, *values in cells:
        aligned = [value.rjust(width) for value, width in zip(values, widths)]
        lines.append("   ".join([name.ljust(name_width), *aligned]))
    return "\n".join(lines)


def cell_text(value: Any, digits: int) -> str:
    if isinstance(value, str | int | np.integer):
        return str(value)
    if np.isnan(value).any():
        return "undefined"
    mean = f"{np.mean(value):z.{digits}f}"
    if np.size(value) > 1:
        return f"{mean} ± {np.std(value, ddof=1):.{digits}f}"
    return mean
