"""A move of each panel, beside what `interact` would do: scikit-learn's fit and a new figure."""

import itertools
import time
from contextlib import ExitStack
from functools import partial, partialmethod
from io import BytesIO
from unittest.mock import patch

import numpy as np
from matplotlib.figure import Figure
from sklearn import linear_model, svm
from threadpoolctl import threadpool_limits

from benchmarks.measure import fastest, header, ms, row
from harness.panels import course_panels
from helpers import SVM, LogisticRegression, SoftmaxRegression
from helpers.plots.style import DPI
from helpers.sliders.engine.widgets import frame


def rival_for(model):
    shared = {"C": model.C, "class_weight": model.class_weight}
    if not isinstance(model, SVM):
        return linear_model.LogisticRegression(**shared)
    if model.loss == "hinge" and np.isfinite(model.C):
        return svm.SVC(kernel=model.kernel, gamma=model.gamma, **shared)
    return None  # SVC has no such model, so the rival keeps our fit


def new_figure_time(Panel, values, dpi):
    """The same drawing on a new figure, saved as a notebook saves it, with the rival's fits."""
    panel = Panel()
    extra = []

    def timed(model, fit, *data, **named):
        start = time.perf_counter()
        fit(model, *data, **named)
        middle = time.perf_counter()
        if rival := rival_for(model):
            rival.fit(*data, **named)
            extra.append(middle - start)  # ours ran only to give `draw` its attributes
        return model

    with ExitStack() as patches:
        for Model in (SVM, LogisticRegression, SoftmaxRegression):
            patches.enter_context(patch.object(Model, "fit", partialmethod(timed, Model.fit)))
        start = time.perf_counter()
        panel.setup(figure := Figure(panel.size, layout="constrained"))
        panel.draw(**values)
        figure.savefig(BytesIO(), format="png", dpi=dpi, bbox_inches="tight")
        return time.perf_counter() - start - sum(extra)


def median_with_new_figures(Panel, sample, dpi):
    best_of_two = [min(new_figure_time(Panel, values, dpi) for _ in range(2)) for values in sample]
    return np.median(best_of_two)


def positions(panel):
    """The start, every corner, and every position of each control with the others at the start."""
    controls = panel.controls
    start = {name: control.start for name, control in controls.items()}
    ends = itertools.product(*[(c.values[0], c.values[-1]) for c in controls.values()])
    along = [start | {name: value} for name, c in controls.items() for value in c.values]
    return along + [dict(zip(controls, corner)) for corner in ends]


def main():
    header("Panel", "Median", "Worst ÷ median", "New figure", "Speed-up", "At 100 dpi")
    for Panel in course_panels():
        panel = Panel()
        places = positions(panel)
        ours = [fastest(partial(frame, panel.render, values), 3) for values in places]
        sample = places[:: len(places) // 9 + 1]
        same = median_with_new_figures(Panel, sample, DPI)
        coarse = median_with_new_figures(Panel, sample, 100)
        median = np.median(ours)
        name = f"{Panel.__module__.split('.')[2].removeprefix('lesson')}. `{Panel.__name__}`"
        ratios = (f"{rival / median:.1f}×" for rival in (same, coarse))
        row(name, ms(median), f"{max(ours) / median:.1f}", ms(same), *ratios)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
