"""Every move, edit and line of code that Start here suggests does what its text says."""

import numpy as np
import pytest

from harness.moves import Hand, rises
from harness.panels import course_panels
from helpers import SVM
from helpers.sliders import lesson0


def test_your_line():
    hand = Hand(lesson0.YourLine)
    assert hand.move(position=0.25, tilt=10) == {"your line": 9, "a fitted line": 9}
    with pytest.raises(ValueError, match="hard margin|separa"):
        SVM(np.inf).fit(hand.panel.X, hand.panel.species)


def test_every_class_ratio_slider_makes_the_rare_class_rarer_to_the_left():
    controls = [control for Panel in course_panels() for control in Panel.controls.values()]
    ratios = [control for control in controls if control.label == "class ratio"]
    assert len(ratios) >= 5
    assert all(rises(each.values) and rises(each.site or []) for each in ratios)
