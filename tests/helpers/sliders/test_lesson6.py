"""All that lesson 6's panel shows, against scikit-learn's SVC and SciPy's normal distribution."""

import numpy as np
import pytest
from matplotlib.colors import to_hex
from pytest import approx

from harness.pictures import PanelPicture
from harness.references import ReferenceSVM, cloud_scores
from helpers import datasets
from helpers.sliders.lesson6 import WeightedSVM

NAMES = ["common", "rare"]


def prices(plane):
    """The words beside the title, joined from left to right, by their colour."""
    words = {}
    for text in sorted(plane.texts(), key=lambda t: (t.get_position(), t.get_ha() == "left")):
        colour = to_hex(text.get_color())
        words[colour] = words.get(colour, "") + text.get_text()
    return words


@pytest.mark.parametrize(
    "C, rare, weight, d, notes",
    [
        (1, 25, 20, 3, ([], [])),
        (100, 5, 1000, 8, ([], [])),
        (0.001, 5, 2, 3, (["boundary out of sight: all common"],) * 2),
        (1, 10, 50, 2, (["w = 0: all common"], [])),
        (0.01, 250, 1000, 1, ([], ["w = 0: all rare"])),
    ],
)
def test_weighted_svm(C, rare, weight, d, notes):
    X, y = datasets.two_blobs(500, rare, d, seed=3)
    positions = {"C": f"{C}", "class ratio": f"500:{rare}", "distance d": f"{d}"}
    with PanelPicture(WeightedSVM(), positions | {"weight ratio C₊/C₋": f"{weight}"}) as picture:
        common_colour, rare_colour = colours = [picture.colour(name) for name in NAMES]
        ratios = {"unweighted": 1, "weighted": weight}
        assert list(picture.numbers) == list(ratios)
        for column, (side, ratio) in enumerate(ratios.items()):
            # SVC only creeps towards w = 0, so there it is asked for fewer digits.
            flat = "w = 0" in "".join(notes[column])
            svm = ReferenceSVM(X, y, C, weights=np.where(y, ratio, 1), tol=1e-3 if flat else 1e-7)
            plane = picture.chart(f"{side.capitalize()} SVM", "$x_1$")
            assert prices(plane) == {common_colour: f"C₋ = {C}", rare_colour: f"C₊ = {C * ratio:g}"}
            plane.assert_points(X, y, NAMES)
            assert all(plane.ax.viewLim.contains(*x) for x in X)
            plane.assert_regions(colours, lambda places, svm=svm: svm.score(places) > 0)
            assert plane.xy("midline")[:, 0].tolist() == [0, 0]
            assert plane.notes() == notes[column]

            if flat:
                assert np.hypot(*svm.w) < 0.01
                recalls = [float(svm.b < 0), float(svm.b > 0)]
                crossing = "none"
            else:
                within = 2e-4 / np.hypot(*svm.w)  # as far as an error of 2e-4 in b moves a line
                plane.assert_lines(plane.marks("boundary"), svm.score, [0], within)
                plane.assert_lines(plane.marks("edges of the margin"), svm.score, [-1, 1], within)
                on_common, on_rare = cloud_scores(svm.w, svm.b, d)
                recalls = [on_common.cdf(0), on_rare.sf(0)]
                crossing = approx(-svm.b / svm.w[0], abs=within)
            assert picture.numbers[side] == {
                "common recall": approx(recalls[0], abs=5e-4),
                "rare recall": approx(recalls[1], abs=5e-4),
                "balanced accuracy": approx(np.mean(recalls), abs=5e-4),
                "boundary at x₁": crossing,
            }

            bars = picture.charts[picture.charts.index(plane) + 2]  # those under it
            assert bars.boxes("0.93")[:, :2].tolist() == [[0, 1]] * 2
            for name, recall in zip(NAMES, recalls):
                [(left, right, bottom, top)] = bars.boxes(picture.colour(name))
                assert (left, right) == approx((0, recall), abs=5e-4)
                assert bottom < bars.ticks("y")[f"{name} recall"] < top
