"""Solving the dual: the picture of a closing gap."""

import numpy as np

from helpers import plots
from helpers.arrays import Array


def draw_objectives(J: Array, D: Array) -> None:
    ax = plots.figure(size=(6, 3.4))
    ax.plot(J[:200], label="primal objective $J$")
    ax.plot(D[:200], label="dual objective $D$")
    ax.set(xlabel="step", ylabel="objective")
    plots.legend()
    plots.show("J comes down and D climbs, until they meet.", title="The duality gap closes")
    print(f"at the end, J = {J[-1]:.3f} and D = {D[-1]:.3f}")
    assert np.all(J >= D - 1e-9) and J[-1] - D[-1] < 1e-4, "J stays above D, and the gap closes."
