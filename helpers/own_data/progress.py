"""A progress bar, which leaves a sentence where no widget can run, and nothing in a script."""

from collections.abc import Generator, Sequence
from time import monotonic
from typing import TypeVar

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.live import with_stand_in
from helpers.safe_html import as_text

Step = TypeVar("Step")
_PAUSE = 0.05  # seconds; Jupyter drops output that comes at over 1,000 messages a second


def progress_bar(steps: Sequence[Step], label: str) -> Generator[Step, None, None]:
    """The steps, one by one, under a bar that fills as they are done."""
    bar = ipywidgets.IntProgress(max=len(steps))
    count = ipywidgets.HTML()
    box = ipywidgets.HBox([bar, count])
    stand_in = f"A running notebook shows a progress bar here, for {label}."
    if hasattr(get_ipython(), "kernel"):
        data, metadata = with_stand_in(box, {"text/plain": stand_in})
        display(data, metadata=metadata, raw=True)
    last_shown = -_PAUSE
    try:
        for done, step in enumerate(steps):
            if monotonic() - last_shown >= _PAUSE:
                bar.value = done
                count.value = as_text(f"{done:,} of {len(steps):,}: {label}")
                last_shown = monotonic()
            yield step
    except BaseException:  # an interrupt, or the caller closing the generator
        bar.bar_style = "warning"
        count.value = as_text(f"Stopped {label}")
        raise
    bar.value = len(steps)
    bar.bar_style = "success"
    count.value = as_text(f"Finished {label}")
