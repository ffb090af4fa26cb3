"""Start a figure, label it, and put it on the page."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.plots.style import DPI


def figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> Any:
    """The axes of a new figure: one, or an array of them. `size` is in inches."""
    if size is None:
        width = 6.0 if columns == 1 else 8.4
        size = width, 0.8 + 3.0 * rows
    _, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", **options)
    return axes


def legend(fig: Figure | None = None, columns: int = 4) -> None:
    """One legend for all the axes, below them, where it hides no data."""
    fig = fig or plt.gcf()
    entries: dict[str, Any] = {}  # by label, so that each is listed once
    for ax in fig.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles))
    key = fig.legend([*entries.values()], [*entries], loc="outside lower center", ncols=columns)
    for sample in key.get_lines():  # a dense cloud's dots are too small to make out alone
        sample.set_markersize(max(sample.get_markersize(), 6))


def note(ax: Axes, text: str) -> None:
    """A remark along the top of the axes."""
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 2}
    ax.text(0.5, 0.98, text, transform=ax.transAxes, ha="center", va="top", bbox=box, zorder=9)


def show(alt: str, title: str | None = None) -> None:
    """Display the current figure. `alt` describes it for a reader who cannot see it."""
    fig = plt.gcf()
    if title:
        fig.suptitle(title)
    png = BytesIO()
    fig.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    plt.close(fig)
    data, metadata = picture_bundle(png.getvalue(), fig, alt)
    display(data, metadata=metadata, raw=True)


def picture_bundle(png: bytes, fig: Figure, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    width = round(fig.get_figwidth() * DPI / 2)
    encoded = b64encode(png).decode()  # JupyterLite's kernel does not encode bytes for us
    return {"image/png": encoded, "text/plain": alt}, {"image/png": {"width": width, "alt": alt}}
