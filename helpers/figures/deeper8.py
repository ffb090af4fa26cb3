"""The picture and printed results of "Remedies on other tails"."""

from collections.abc import Mapping

import numpy as np

from helpers import plots
from helpers.arrays import Array

Results = Mapping[str, Mapping[str, Array]]  # for each case and remedy, the BA on each split


def draw_remedies(results: Results) -> None:
    axes = plots.figure(2, 2, size=(8.4, 4.6), sharex=True, sharey=True)
    for ax, (case, runs) in zip(axes.flat, results.items()):
        plots.spread(ax, runs)
        ax.set(title=case, xlabel="test BA")
        ax.label_outer()
    plots.legend()
    plots.show(
        "In all four cases the adjustment and class weights are close. Undersampling falls further "
        "behind them as the tail steepens.",
        title="The steeper the tail, the more undersampling throws away",
    )
    leads = {case: runs["class weights"] - runs["adjusted"] for case, runs in results.items()}
    plots.print_table({case: {"class weights' lead in BA": lead} for case, lead in leads.items()})
    means = np.array([[run.mean() for run in runs.values()] for runs in results.values()])
    assert all(abs(lead.mean()) < 0.008 for lead in [*leads.values()][:3]), "linear: the two tie"
    assert -0.02 < leads["450:3, products"].mean() < 0, "products: the adjustment leads slightly"
    assert np.all(np.diff(means[:3, 0] - means[:3, 3]) > 0), "1:1 loses more on a steeper tail"
    assert np.all(means[:, 2] < means[:, 0] + 0.005), "10:1 gains nothing over keeping every image"
    assert np.all(means[1:, 2] < means[1:, 0] - 0.02), "10:1 loses on the English and steep tails"


def print_smote(smoted: Mapping[str, Array], results: Results) -> None:
    gaps = {case: smoted[case] - results[case]["class weights"] for case in smoted}
    plots.print_table({case: {"SMOTE's BA": smoted[case], "its lead": gaps[case]} for case in gaps})
    assert all(-0.01 < gap.mean() < 0.003 for gap in gaps.values()), "SMOTE ties with class weights"
