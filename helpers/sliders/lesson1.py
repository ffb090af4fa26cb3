"""Lesson 1: one-vs-rest on three classes in a row."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from helpers import LogisticRegression, OneVsRest, plots
from helpers.sliders import Panel, Readout, Slider, log_steps, three_clouds

_XLIM = (-8.5, 8.5)


class MiddleClass(Panel):
    """Shrink or crowd the middle one of three classes, and watch its region and its model."""

    alt = (
        "Three clouds in a row with the regions that one-vs-rest gives them, beside the three "
        "models' probabilities along the row."
    )
    size = (8.4, 2.9)
    controls = {
        "middle": replace(three_clouds.RATIO, site=[10, 30, 60, 100, 150, 300]),
        "C": Slider("C", log_steps(1e-4, 100), 1, site=[0.0001, 0.001, 1, 100]),
        "d": Slider("distance d", [1, 1.5, 2, 2.5, 3, 4, 5], 3, site=[1, 2, 3, 5]),
    }

    def setup(self, figure: Figure) -> None:
        self.plane, self.profile = figure.subplots(1, 2, width_ratios=[3, 2])
        self.plane.set(xlim=_XLIM, ylim=(-4, 4), xlabel="$x_1$", ylabel="$x_2$", aspect=1)
        self.plane.set_title("Where each class has the top score")
        self.profile.set(xlim=_XLIM, ylim=(-0.02, 1.02), xlabel="$x_1$", ylabel="probability")
        self.profile.set_title("The three models along $x_2 = 0$")
        self.profile.set_xticks(range(-8, 9, 4))
        for j, name in enumerate(three_clouds.NAMES):
            self.plane.plot([], [], "-", color=plots.colour(j), marker=plots.marker(j), label=name)
        plots.legend(figure)

    def draw(self, middle: int, C: float, d: float) -> Readout:
        X, y = three_clouds.training_rows(middle, d)
        model = OneVsRest(LogisticRegression(C)).fit(X, y)
        plots.regions(self.plane, model)
        if len(self.plane.patches) < 3:
            plots.note(self.plane, "no middle region in sight")
        plots.points(self.plane, X, y, ms=3.5)
        row = np.linspace((_XLIM[0], 0), (_XLIM[1], 0), 171)
        for j, part in enumerate(model.estimators_):
            p = part.predict_proba(row)[:, 1]
            look = {"color": plots.colour(j), "marker": plots.marker(j), "markevery": (17, 34)}
            self.profile.plot(row[:, 0], p, ls="-", ms=5, **look)
        return {"recall on fresh points": three_clouds.recalls(model, d)}
