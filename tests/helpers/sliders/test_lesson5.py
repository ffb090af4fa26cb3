"""All that lesson 5's panels show, against scikit-learn's SVC and SciPy's normal distribution."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from scipy.stats import norm, qmc

from harness.pictures import PanelPicture
from harness.references import ReferenceSVM, cloud_scores
from helpers import datasets, plots
from helpers.sliders.lesson5 import BeatTheSolver, KernelAndSlack, Outlier, PriceOfSlack, survey

NAMES = ["class −1", "class +1"]


def assert_margin(plane, score):
    plane.assert_lines(plane.marks(colour=plots.INK, line="-"), score, [0])
    plane.assert_lines(plane.marks(colour=plots.INK, line="--"), score, [-1, 1])


def assert_multipliers(picture, svm, y, C, again=()):
    """`again` lists the rows that are drawn a second time, larger."""
    chart = picture.chart(
        "Each point's multiplier", "functional margin $yz$", r"multiplier $\alpha$"
    )
    left, right = chart.ax.get_xlim()
    for label, name in enumerate(NAMES):
        rows = [*np.flatnonzero(y == label), *(row for row in again if y[row] == label)]
        margins, alpha = chart.xy(name).T
        assert margins == approx(svm.margins[rows].clip(left + 0.1, right - 0.1), abs=2e-3)
        assert alpha == approx(svm.alpha[rows], abs=1e-3 * svm.alpha.max())
    assert chart.xy(colour=plots.INK, line="--")[:, 0].tolist() == [1, 1]
    assert chart.xy(r"$\alpha = C$")[:, 1].tolist() == ([C, C] if np.isfinite(C) else [])


@pytest.mark.parametrize("seed", range(5))
def test_a_survey_mislabels_a_gentoo_on_the_edge_of_the_margin(seed):
    birds = survey(seed)
    assert (len(birds.X), len(birds.X_new)) == (40, 234)
    [slip] = np.flatnonzero(birds.y != birds.y_true)
    assert (birds.y_true[slip], birds.y[slip]) == (1, -1)
    assert ReferenceSVM(birds.X, birds.y_true > 0, np.inf).margins[slip] == approx(1, abs=1e-3)


@pytest.mark.parametrize("C, slip", [("infinity", "on"), (0.2, "on"), (0.02, "off")])
def test_price_of_slack(C, slip):
    birds = survey()
    y = birds.y if slip == "on" else birds.y_true
    slipped = birds.y != birds.y_true
    svm = ReferenceSVM(birds.X, y > 0, float(C))
    wrong = svm.score(birds.X_new) * birds.y_new < 0
    species = {-1: "Adelie", 1: "Gentoo"}

    with PanelPicture(PriceOfSlack(), {"C": f"{C}", "the slip": slip}) as picture:
        records = picture.chart("The 40 records", "bill depth (sd)", "body mass (sd)")
        slip_last = np.argsort(slipped, kind="stable")
        records.assert_points(birds.X[slip_last], y[slip_last], species)
        assert records.xy("the slip") == approx(birds.X[slipped])
        assert_margin(records, svm.score)
        assert records.notes() == (["C = infinity: no slack"] if C == "infinity" else [])
        others = picture.chart("The 234 other birds")
        others.assert_points(birds.X_new, birds.y_new, species)
        others.assert_lines(others.marks(colour=plots.INK, line="-"), svm.score, [0])
        assert others.xy("misnamed") == approx(birds.X_new[wrong])
    assert picture.numbers == {
        "this fit": {
            "width": approx(2 / np.linalg.norm(svm.w), abs=1e-3),
            "Σξ": approx(svm.slack.sum(), abs=1e-3),
            "records misclassified": np.sum(svm.margins < 0),
            "other birds misnamed": wrong.sum(),
        }
    }


@pytest.mark.parametrize("angle, shift, width", [(0, 0.5, 3), (50, 0, 1.4), (-30, -1, 0.25)])
def test_beat_the_solver(angle, shift, width):
    X, y = datasets.blobs([20, 20], [(-1, -1), (1, 1)])
    signs = 2 * y - 1
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])

    def score(places):
        return (places @ direction - shift) / (width / 2)

    slack = np.maximum(0, 1 - signs * score(X))
    solver = ReferenceSVM(X, y)
    costs = {
        "you": (2 / width**2, slack.sum(), np.sum(signs * score(X) < 0)),
        "solver": (solver.w @ solver.w / 2, solver.slack.sum(), np.sum(solver.margins < 0)),
    }

    positions = {"direction of w": f"{angle}°", "position": f"{shift}", "margin width": f"{width}"}
    with PanelPicture(BeatTheSolver(), positions) as picture:
        plane = picture.chart("Your lines, and their slack", "$x_1$", "$x_2$")
        plane.assert_points(X, y, NAMES)
        assert_margin(plane, score)
        segments = plane.xy("slack, CΣξ").reshape(-1, 3, 2)  # a start, an end and a break
        on_own_edge = X + np.outer(signs * slack * width / 2, direction)
        assert segments[:, 0] == approx(X[slack > 0])
        assert segments[:, 1] == approx(on_own_edge[slack > 0])

        bars = picture.chart("Lower is better", y="objective $J$ at $C = 1$")
        lower = bars.boxes(picture.colour("penalty, ½‖w‖²"))
        upper = bars.boxes(picture.colour("slack, CΣξ"))
        assert list(picture.numbers) == list(costs) and len(lower) == len(upper) == 2
        for j, (who, (penalty, total, mistakes)) in enumerate(costs.items()):
            J = penalty + total
            sides = [bars.ticks("x")[who] - 0.35, bars.ticks("x")[who] + 0.35]
            assert lower[j] == approx([*sides, 0, penalty], abs=1e-4)
            assert upper[j] == approx([*sides, penalty, J], abs=1e-4)
            expected = {"½‖w‖²": penalty, "CΣξ": total, "J": J, "mistakes": mistakes}
            assert picture.numbers[who] == approx(expected, abs=1e-4)
        too_tall = upper[0, 3] > bars.ax.get_ylim()[1]
        assert bars.notes() == (["off the scale"] if too_tall else [])


def with_outlier(position):
    X, y = datasets.two_blobs(20, 20, 5, seed=1)
    return np.vstack([X, (position, 2)]), np.append(y, 1)


@pytest.mark.parametrize(
    "C, position, loss",
    [
        (1, 3, "hinge"),
        (0.01, -12, "hinge"),
        (10, -6, "hinge"),
        (0.05, 3, "squared"),
        (10, -12, "squared"),
        ("infinity", -2, "hinge"),
        ("infinity", 0, "squared"),
    ],
)
def test_outlier(C, position, loss):
    X, y = with_outlier(position)
    svm = ReferenceSVM(X, y, float(C), loss)

    positions = {"C": f"{C}", "outlier's x₁": f"{position}", "loss": loss}
    with PanelPicture(Outlier(), positions) as picture:
        plane = picture.chart("The fitted margin", "$x_1$", "$x_2$")
        plane.assert_points(X, y, NAMES)
        assert_margin(plane, svm.score)
        assert plane.xy("support vector") == approx(X[svm.alpha > 0])
        assert_multipliers(picture, svm, y, float(C), again=[-1])
    common, rare = cloud_scores(svm.w, svm.b, d=5)
    expected = {
        "width": 2 / np.hypot(*svm.w),
        "Σξ": svm.slack.sum(),
        "support vectors": np.count_nonzero(svm.alpha),
        "outlier's α": svm.alpha[-1],
        "test accuracy": (common.cdf(0) + rare.sf(0)) / 2,
    }
    assert picture.numbers == {"this fit": approx(expected, rel=5e-4, abs=1e-6)}


def test_a_missing_hard_margin_gets_a_note_and_no_numbers():
    X, y = with_outlier(-3)
    rows = (2 * y - 1)[:, None] * np.c_[X, np.ones(len(X))]
    assert not linprog(np.zeros(3), -rows, -np.ones(len(X)), bounds=(None, None)).success

    picture = PanelPicture(Outlier(), {"C": "infinity", "outlier's x₁": "-3", "loss": "hinge"})
    plane = picture.chart("The fitted margin")
    plane.assert_points(X, y, NAMES)
    assert "no hard margin" in plane.notes()[0] and not plane.unread
    assert np.isnan(list(picture.numbers["this fit"].values())).all()


def circle(radius):
    """Evenly spread draws from a blurred circle, which leave less noise than random ones."""
    u = qmc.Sobol(3, seed=0).random(2**13)
    angle = 2 * np.pi * u[:, 0]
    return radius * np.c_[np.cos(angle), np.sin(angle)] + 0.15 * norm.ppf(u[:, 1:])


@pytest.mark.parametrize("C, gamma", [(1, 20), (10, 2), (1_000_000, 50), (0.01, 0.1)])
def test_kernel_and_slack(C, gamma):
    X, y = datasets.circles(120, 0.15, flipped=0.1)
    svm = ReferenceSVM(X, y, C, kernel="rbf", gamma=gamma)

    with PanelPicture(KernelAndSlack(), {"C": f"{C:,}", "γ": f"{gamma}"}) as picture:
        plane = picture.chart("The boundary", "$x_1$", "$x_2$")
        plane.assert_points(X, y, NAMES)
        # The curve is traced on a grid, so it is near the boundary and not on it.
        plane.assert_lines(plane.marks(colour=plots.INK, line="-"), svm.score, [0], within=0.04)
        plane.assert_regions([picture.colour("class +1")], lambda at: svm.score(at) <= 0, 0.005)
        one_class = len(set(svm.score(X) > 0)) == 1
        assert plane.notes() == (["One class everywhere"] if one_class else [])
        assert_multipliers(picture, svm, y, C)
    recalls = np.mean(svm.score(circle(1)) < 0), np.mean(svm.score(circle(0.4)) > 0)
    assert picture.numbers == {
        "this fit": {
            "Σξ": approx(svm.slack.sum(), abs=1e-3),
            "points with slack": np.count_nonzero(svm.slack),
            "support vectors": np.count_nonzero(svm.alpha),
            "training accuracy": np.mean(svm.margins > 0),
            "test accuracy": approx(np.mean(recalls), abs=0.005),
        }
    }
