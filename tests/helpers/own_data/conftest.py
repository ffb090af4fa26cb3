import matplotlib.pyplot as plt
import pytest

from helpers import plots


@pytest.fixture
def figures(monkeypatch):
    """Each figure that is shown, with its title. None is turned into pixels, which is slow."""
    shown = []

    def keep(alt, title=None):
        shown.append((plt.gcf(), title))
        plt.close()

    monkeypatch.setattr(plots, "show", keep)
    return shown
