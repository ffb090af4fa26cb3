"""Lesson 5's pictures and tables: one wrong label, slack, choosing C, the dual and a lift."""

from collections.abc import Callable, Sequence

import numpy as np

from helpers import SVM, plots, splits
from helpers.arrays import Array
from helpers.playground import Playground
from helpers.sliders.lesson5 import Survey, draw_birds, draw_misnamed

Slack = Callable[[Array, float, Array, Array], Array]  # of w, b, X and y
Objective = Callable[[Array, float, Array, Array, float], float]  # of those, and C
Descent = Callable[[Array, Array, float, int], tuple[Array, float]]  # of X, y, C and the steps

_NAMES = {-1: "class −1", 1: "class +1"}
_BLUE = [(-3, 1), (-3, -1.5), (-2, 2), (-2, -0.5), (-4, 0), (-1, 0)]
_ORANGE = [(1, 1), (1, -1), (2, 2), (2.5, 0), (3, -1.5), (4, 1)]


def draw_one_slip(birds: Survey) -> None:
    versions = {"True labels": birds.y_true, "One slip": birds.y}
    lost = []
    for ax, (name, labels) in zip(plots.figure(2, size=(8.4, 4.6), sharey=True), versions.items()):
        fit = SVM(C=np.inf).fit(birds.X, labels)
        lost.append(birds.misnamed(fit))
        draw_birds(ax, birds.X_new, birds.y_new, ms=3, alpha=0.3, label="")
        draw_birds(ax, birds.X, labels, ms=6.5)
        plots.line(ax, fit.coef_, fit.intercept_[0])
        draw_misnamed(ax, birds, fit)
        ax.set_title(f"{name}: {lost[-1]} of {len(birds.y_new)} birds misnamed")
        ax.label_outer()
    slip = birds.X[birds.y != birds.y_true]
    ax.plot(*slip.T, "o", ms=12, mfc="none", mec=plots.INK, label="the slip")
    plots.legend()
    plots.show(
        "With true labels the line runs between the species. One slip tilts it into the Gentoos."
    )
    assert lost[0] == 0 < lost[1], "One slip costs other birds their names."


def print_harm(surveys: Sequence[Survey]) -> None:
    lost = _misnamed_by_hard_margin(surveys)
    print(f"In {len(surveys)} surveys, the slip left {min(lost)} to {max(lost)} birds misnamed.")
    assert min(lost) > 0, "In every survey, one slip costs other birds their names."


def _misnamed_by_hard_margin(surveys: Sequence[Survey]) -> list[int]:
    return [birds.misnamed(SVM(C=np.inf).fit(birds.X, birds.y)) for birds in surveys]


def draw_widest_margin(X: Array, y: Array) -> None:
    left, right = plots.figure(2, size=(8.4, 4.6), sharey=True)
    for ax, title in [(left, "Three lines, and no mistake"), (right, "The widest margin")]:
        draw_birds(ax, X, y, ms=6.5)
        ax.set_title(title)
        ax.label_outer()
    for normal, offset in [((-1.7, 1), 0), ((-0.6, 1), -0.3), ((-1, 1), -0.9)]:
        plots.line(left, normal, offset, color=plots.GREY)
        assert np.all(np.sign(X @ normal + offset) == y), "No line makes a mistake."

    widest = SVM(C=np.inf).fit(X, y)
    plots.margins(right, widest)
    (w1, w2), b = widest.coef_[0], widest.intercept_[0]
    box = {"fc": "white", "ec": "none", "pad": 1}
    for level, name in [(-1, "$z = -1$"), (0, "$z = 0$"), (1, "$z = +1$")]:
        x2 = 1.9 + 0.35 * level
        x1 = (level - b - w2 * x2) / w1
        right.text(x1, x2, name, ha="center", va="center", zorder=6, bbox=box)
    plots.legend()
    plots.show(
        "Left: three lines between the species. Right: a boundary, and two edges touching birds."
    )


def draw_slack(svm: SVM, slack: Slack, X: Array, y: Array, y_true: Array) -> None:
    w, b = svm.coef_[0], svm.intercept_[0]
    xi = slack(w, b, X, y)
    assert np.allclose(xi, svm.slack_), "A fitted SVM keeps each training point's slack."
    feet = X + np.outer(y * xi, w) / (w @ w)

    ax = plots.figure(size=(6.4, 4.8))
    draw_birds(ax, X, y, ms=7)
    for chosen, colour, label in [
        ((xi > 1e-6) & (xi < 1), plots.GREY, "right, but too close: 0 < ξ < 1"),
        (xi > 1, plots.PURPLE, "misclassified: ξ > 1"),
    ]:
        assert chosen.any(), "The picture has both kinds of slack."
        for ends in zip(X[chosen], feet[chosen]):
            ax.plot(*np.transpose(ends), "-", c=colour, lw=2.5, label=label)
    plots.margins(ax, svm)
    plots.legend(columns=2)
    plots.show(
        "A short grey segment joins one bird to its own edge. The slip's crosses the boundary.",
        title=f"At C = {svm.C:g} the line lets the slip go, and pays for it",
    )
    assert np.array_equal(xi > 1, y != y_true), "Only the slip is misclassified."


def print_bills(svm: SVM, objective: Objective, X: Array, y: Array) -> None:
    """The parts of the objective for this line, and for the hard margin's at the same C."""
    bills = {}
    for name, fit in [("hard margin's line", SVM(C=np.inf).fit(X, y)), ("this line", svm)]:
        bills[name] = {
            "½‖w‖²": np.sum(fit.coef_**2) / 2,
            "CΣξ": svm.C * fit.slack_.sum(),
            "J": objective(fit.coef_[0], fit.intercept_[0], X, y, svm.C),
        }
    plots.print_table(bills, 2)
    assert bills["this line"]["J"] < bills["hard margin's line"]["J"] / 5, "Slack is far cheaper."


def outlier_playground() -> Playground:
    return Playground(
        _BLUE + _ORANGE,
        [-1] * 6 + [1] * 6,
        names=_NAMES,
        controls=["loss"],
        xlim=(-19, 6),
        ylim=(-4, 11),
        alt="The same twelve points, with empty space to the left and above.",
    )


def draw_outliers(
    with_outlier: Callable[[Survey, float, str, float], int], surveys: Sequence[Survey]
) -> None:
    errors = [0, 4, 8, 16, 32]

    def curve(loss: str, C: float) -> Array:
        lost = [[with_outlier(birds, error, loss, C) for birds in surveys] for error in errors]
        return np.mean(lost, axis=1)

    for ax, C in zip(plots.figure(2, size=(8.4, 3.4), sharey=True), [0.2, 10]):
        hinge, squared = curve("hinge", C), curve("squared_hinge", C)
        ax.plot(errors, hinge, "o-", color=plots.INK, label="hinge, Σξ")
        ax.plot(errors, squared, "s--", color=plots.PURPLE, label="squared hinge, Σξ²")
        ax.set(title=f"$C = {C}$", xlabel="error in one bird's mass (sd)", xticks=errors)
        ax.set(ylabel=f"birds misnamed, mean of {len(surveys)}")
        ax.label_outer()
        assert max(hinge[0], squared[0]) < 0.5, "With no outlier, both losses do well."
        assert (squared[2] > hinge[2] + 3) == (C == 0.2), "Only at the small C does the hinge hold."
        assert min(hinge[-1], squared[-1]) > 10, "A huge error defeats both."
    plots.legend()
    plots.show(
        "At C = 0.2 the squared hinge's curve rises first. At C = 10 the two curves rise together.",
        title="With cheap slack, the hinge resists an outlier for longer",
    )


def print_search(
    cv_mistakes: Callable[[float, Array, Array], int], grid: Sequence[float], birds: Survey
) -> None:
    X, y = birds.X, birds.y
    mistakes = {f"C = {C}": cv_mistakes(C, X, y) for C in grid}
    plots.print_table({f"mistakes in {len(y)} held-out records": mistakes})
    for C, extra in [(0.1, 0), (1, 0), (10, 1), (100, 1)]:
        missed = [
            i
            for train, held in splits.folds(y, 5)
            for i in held[SVM(C).fit(X[train], y[train]).predict(X[held]) != y[held]]
        ]
        slips = np.sum(y[missed] != birds.y_true[missed])
        assert slips == 1, "Held out, the slip counts as a mistake."
        assert len(missed) == 1 + extra, "Only a large C loses a correct record too."


def print_misnamed(choose_C: Callable[[Array, Array], float], surveys: Sequence[Survey]) -> None:
    strict = _misnamed_by_hard_margin(surveys)
    tuned = [each.misnamed(SVM(choose_C(each.X, each.y)).fit(each.X, each.y)) for each in surveys]
    others = len(surveys[0].y_new)
    print(f"\nbirds misnamed, out of {others}, in {len(surveys)} surveys with one slip")
    rows = {
        name: {"mean": np.mean(counts), "worst": max(counts)}
        for name, counts in [("hard margin", strict), ("C by cross-validation", tuned)]
    }
    plots.print_table(rows, 1)
    assert sum(tuned) < sum(strict) / 10, "Cross-validation undoes nearly all the harm."


def draw_nested_folds() -> None:
    ax = plots.figure(size=(8.4, 3.3))
    colours = {
        "training": "0.85",
        "validation: chooses C": plots.PURPLE,
        "test: scores the choice": plots.INK,
    }
    train, validate, test = colours

    def block(x: float, row: int, length: float, role: str) -> None:
        ax.barh(row, length, 0.7, x, color=colours[role], ec="white", lw=1.5, label=role)

    for row in range(5):
        for fold in range(5):
            block(fold, row, 1, test if fold == 4 - row else train)
        ax.text(-0.15, row, f"round {row + 1}", ha="right", va="center")
    for row in range(3):
        for fold in range(3):
            block(6.5 + fold * 4 / 3, row, 4 / 3, validate if fold == 2 - row else train)
    ax.add_patch(ax.barh(0, 4, 0.86, 0, fill=False, ec=plots.INK, lw=1.2)[0])
    arrow = {"arrowstyle": "->", "connectionstyle": "arc3,rad=-0.2"}
    ax.annotate("", (6.45, -0.3), (3.5, -0.45), arrowprops=arrow)
    ax.text(2.5, -1.25, "Outer loop: all the data", ha="center")
    ax.text(8.5, -1.25, "Inner loop: round 1's training data", ha="center")
    steps = "Choose C here, refit on all these data,\nand then score on round 1's test fold."
    ax.text(8.5, 3.5, steps, ha="center", va="center")
    ax.set(xlim=(-1.2, 11), ylim=(4.6, -1.7))
    ax.axis("off")
    plots.legend()
    plots.show(
        "Five outer rounds each hold out a test fold. Round 1's training data are split into three "
        "inner folds, which take turns as the validation set.",
        title="A test fold never helps to choose the model that it scores",
    )


def print_descent(descent: Descent, objective: Objective, svm: SVM, X: Array, y: Array) -> None:
    lines = {f"after step {n:,}": descent(X, y, svm.C, n) for n in (1, 5, 3000)}
    lines["the course's SVM"] = svm.coef_[0], svm.intercept_[0]
    rows = {
        name: {"w₁": w[0], "w₂": w[1], "b": b, "J": objective(w, b, X, y, svm.C)}
        for name, (w, b) in lines.items()
    }
    plots.print_table(rows, 2)
    last_w, _ = lines["after step 3,000"]
    assert np.allclose(last_w, svm.coef_, atol=0.02), "Descent finds the line."


def draw_lower_bounds() -> None:
    """For a negative point at 0 and a positive one at 4."""
    left, right = plots.figure(2, size=(8.4, 3.2), sharey=True)
    w, alpha = np.linspace(0, 0.75, 151), np.linspace(0, 0.25, 101)
    allowed = w[100:]  # from 1/2 up
    left.plot(w, w**2 / 2, ":", color=plots.GREY, label="breaks a constraint")
    left.plot(allowed, allowed**2 / 2, "-", color=plots.INK, label=r"objective $\frac{1}{2} w^2$")
    left.set(title="Push the objective down", xlabel="weight $w$", ylabel="value")
    right.plot(alpha, 2 * alpha - 8 * alpha**2, c=plots.PURPLE, label="lower bound $D$")
    right.set(title="Push the bound up", xlabel=r"multiplier $\alpha$")
    for ax, best in [(left, 1 / 2), (right, 1 / 8)]:
        ax.axhline(1 / 8, color=plots.GREY, ls="--", lw=0.9, label="they meet at 1/8")
        ax.plot(best, 1 / 8, "o", color=plots.INK)
    plots.legend()
    plots.show("The lowest allowed objective and the highest lower bound are both one eighth.")
    fit = SVM(C=np.inf).fit([[0], [4]], [-1, 1])
    assert np.allclose(fit.alpha_, 1 / 8), "The solver finds the multipliers that we found by hand."


def support_playground() -> Playground:
    return Playground(
        _BLUE + _ORANGE,
        [-1] * 6 + [1] * 6,
        names=_NAMES,
        controls=[],
        xlim=(-5, 5),
        ylim=(-3, 3),
        alt="Twelve points and a vertical margin, held by one ringed circle and two ringed "
        "triangles.",
    )


def print_pull(X: Array, y: Array, y_true: Array) -> None:
    fits = {C: SVM(C).fit(X, y) for C in (0.1, 1, 100, np.inf)}
    pulls = {f"C = {C:g}": fit.alpha_[y != y_true][0] for C, fit in fits.items()}
    plots.print_table({"the slip's α": pulls}, 1)
    assert np.allclose(list(pulls.values())[:2], [0.1, 1]), "A small C caps the slip's pull."
    assert fits[np.inf].alpha_.max() < 100, "100 is above all of the hard margin's multipliers."
    assert np.allclose(fits[100].coef_, fits[np.inf].coef_), "So C = 100 gives the hard margin."


def draw_lift(phi: Callable[[Array], Array], X: Array, y: Array) -> None:
    lifted = SVM(C=10).fit(phi(X), y)
    flat, spare = plots.figure(2, size=(8.4, 4.4), width_ratios=[1, 1.3])
    space = flat.figure.add_subplot(spare.get_subplotspec(), projection="3d", computed_zorder=False)
    spare.remove()

    plots.points(flat, X, y, _NAMES)
    ticks = np.linspace(-1.3, 1.3, 101)
    nodes = np.reshape(np.meshgrid(ticks, ticks), (2, -1)).T
    scores = lifted.decision_function(phi(nodes)).reshape(101, 101)
    flat.contour(ticks, ticks, scores, [0], colors=plots.PURPLE)
    flat.set(title="In the plane, the boundary is a curve", aspect=1)
    flat.set(xlabel="$x_1$", ylabel="$x_2$")

    for j, label in enumerate(_NAMES):
        look = {"color": plots.colour(j), "marker": plots.marker(j), "ms": 4, "ls": ""}
        space.plot(*phi(X[y == label]).T, mec="white", mew=0.3, **look)
    first, third = np.meshgrid([-0.25, 0.8], [-0.9, 0.9])
    (w1, w2, w3), b = lifted.coef_[0], lifted.intercept_[0]
    second = -(w1 * first + w3 * third + b) / w2
    space.plot_surface(first, second, third, color=plots.PURPLE, alpha=0.25, shade=False)
    space.view_init(elev=14, azim=-35)
    space.set(title="After the lift, it is a flat plane")
    space.set(xlabel="$x_1^2$", ylabel="$x_2^2$", zlabel=r"$\sqrt{2}\,x_1 x_2$")
    space.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], zticks=[-1, 0, 1])
    space.xaxis.labelpad = space.yaxis.labelpad = 10
    space.set_box_aspect(None, zoom=0.86)
    plots.legend()
    plots.show("A ring surrounds a cluster. Lifted into three dimensions, a flat plane parts them.")
    assert np.all(lifted.predict(phi(X)) == y), "A plane separates the lifted points."
