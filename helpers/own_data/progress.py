"""A progress bar, which leaves a sentence where no widget can run, and nothing in a script."""

from collections.abc import Generator, Sequence
from time import monotonic
from typing import TypeVar

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.safe_html import as_text

Step = TypeVar("Step")
_PAUSE = 0.05  # seconds; Jupyter drops output that comes at over 1,000 messages a second


def progress_bar(steps: Sequence[Step], label: str) -> Generator[Step, None, None]:
    """The steps, one by one, under a bar that fills as they are done."""
    bar, count = ipywidgets.IntProgress(max=len(steps)), ipywidgets.HTML()
    box = ipywidgets.HBox([bar, count])
    stand_in = f"A running notebook shows a progress bar here, for {label}."
    if hasattr(get_ipython(), "kernel"):
        display(box._repr_mimebundle_() | {"text/plain": stand_in}, raw=True)
    style, ending, shown = "warning", "Stopped", -_PAUSE
    try:
        for done, step in enumerate(steps):
            if monotonic() - shown >= _PAUSE:
                bar.value, count.value = done, as_text(f"{done:,} of {len(steps):,}: {label}")
                shown = monotonic()
            yield step
        bar.value, style, ending = len(steps), "success", "Finished"
    finally:
        bar.bar_style, count.value = style, as_text(f"{ending} {label}")
