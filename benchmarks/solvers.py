"""Our solvers beside scikit-learn's, on one thread.

`python -m benchmarks.solvers` runs every part; add `svm`, `drag` or `softmax` for only those.
"""

import sys
import warnings
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks import problems
from benchmarks.measure import header, in_turns, ms, peak_bytes, row
from helpers import SVM, SoftmaxRegression, datasets

COLUMNS = "Work", "Ours", "Rival", "Its time", "Speed-up"


def svm_objective(model, X, y, cost, power=1):
    signs = 2 * y - 1
    if hasattr(model, "coef_"):
        norm_squared = (model.coef_**2).sum()
    else:
        rows = model.support_
        beta = model.dual_coef_[0] if isinstance(model, SVC) else (signs * model.alpha_)[rows]
        norm_squared = beta @ np.exp(-model.gamma * cdist(X[rows], X[rows], "sqeuclidean")) @ beta
    slack = np.maximum(1 - signs * model.decision_function(X), 0)
    return norm_squared / 2 + np.sum(cost * slack**power)


def softmax_objective(model, X, y):
    return (model.coef_**2).sum() / 2 - np.log(model.predict_proba(X)[np.arange(len(y)), y]).sum()


def compare(work, X, y, ours, rival, theirs, objective):
    our_time, their_time = in_turns([partial(model.fit, X, y) for model in (ours, theirs)])
    excess = objective(theirs, X, y) / objective(ours, X, y) - 1
    row(
        work, ms(our_time), rival, ms(their_time), f"{their_time / our_time:.3g}×", f"{excess:+.0e}"
    )
    return our_time


def loosest_within(error, rival, X, y, objective, best):
    """The rival at the loosest tolerance that brings its objective within `error` of the best."""
    for tol in np.logspace(-2, -9, 29):
        if objective(rival.set_params(tol=tol).fit(X, y), X, y) <= best * (1 + error):
            return rival
    raise RuntimeError(f"{rival} never came within {error} of the best objective.")


def svm():
    header(*COLUMNS, "Its objective over ours")
    hinge = partial(svm_objective, cost=1)

    X, y = datasets.two_blobs(10_000, 100, d=3)
    for work, weight in [("C = 5 and 500", 100), ("C = 5 for both", 1)]:
        options = {"C": 5, "class_weight": {1: weight}}
        ours, theirs = SVM(**options), SVC(kernel="linear", **options)
        objective = partial(svm_objective, cost=5 * np.where(y, weight, 1))
        compare(f"10,000 against 100, {work}", X, y, ours, "`SVC`", theirs, objective)

    small, large = problems.two_clouds(10_000, 10), problems.two_clouds(100_000, 10)
    small_time = compare("10,000×10", *small, SVM(), "`SVC`", SVC(kernel="linear"), hinge)
    rival = LinearSVC(loss="hinge", random_state=0)
    large_time = compare("100,000×10", *large, SVM(), "`LinearSVC`, hinge", rival, hinge)
    ours, squared = SVM(loss="squared_hinge"), partial(hinge, power=2)
    rival = loosest_within(1e-6, LinearSVC(), *large, squared, squared(ours.fit(*large), *large))
    name = f"`LinearSVC`, tol={rival.tol:.0e}"
    compare("100,000×10, squared hinge", *large, ours, name, rival, squared)

    tiny = datasets.two_blobs(150, 150, d=2)
    for kernel in ("linear", "rbf"):
        for C in (1, 10_000):
            options = {"C": C, "kernel": kernel, "gamma": 1.0}
            work, objective = f"300×2, {kernel}, C = {C:,}", partial(svm_objective, cost=C)
            compare(work, *tiny, SVM(**options), "`SVC`", SVC(**options), objective)

    times = in_turns([partial(SVM(C).fit, *tiny) for C in np.logspace(-3, 4, 8)], seconds=1)
    quickest, slowest = min(times), max(times)
    print(
        f"\n300×2, C from 1e-3 to 1e4: {ms(quickest)} to {ms(slowest)}, {slowest / quickest:.1f}×"
    )
    memory = [peak_bytes(partial(SVM().fit, *data)) for data in (small, large)]
    print(
        f"10,000 to 100,000 rows: {large_time / small_time:.1f}× the time, "
        f"{memory[1] / memory[0]:.1f}× the memory ({memory[1] / 1e6:.0f} MB)"
    )


def drag():
    header(*COLUMNS, "Ours from nothing")
    for m in (100, 300):
        X, y = datasets.two_blobs(m // 2, m // 2, d=3)
        tables = [np.vstack([X[:-1], [x, 0]]) for x in np.linspace(-4, 4, 81)]  # across both clouds
        first = SVM(kernel="rbf").fit(tables.pop(0), y)
        cold = [partial(fit_each, model, tables, y) for model in (SVM(kernel="rbf"), SVC(gamma=1))]
        totals = in_turns([partial(refit_each, first, tables, y), *cold], seconds=10)
        ours, ours_cold, theirs = (f"{1000 * total / len(tables):.2f} ms" for total in totals)
        work, speed_up = f"{m}×2, rbf, after a move", f"{totals[2] / totals[0]:.3g}×"
        row(work, ours, "`SVC`", theirs, speed_up, ours_cold)


def fit_each(model, tables, y):
    for X in tables:
        model.fit(X, y)


def refit_each(last, tables, y):
    for X in tables:
        last = SVM(kernel="rbf").fit(X, y, start=last)


def softmax():
    header(*COLUMNS, "Its objective over ours")
    pixels, digit = datasets.digits()
    # newton-cholesky factorises the whole Hessian, so it runs on the smallest problem alone.
    quick = "newton-cg", "lbfgs"
    works = {
        "softmax, digits/16": (pixels / 16, digit, (*quick, "newton-cholesky")),
        "softmax, 4,000×30, 100 uneven classes": (*problems.uneven_classes(), quick),
        "softmax, letters with products, 3,734×152": (*problems.letters_with_products(), quick),
    }
    for work, (X, y, solvers) in works.items():
        ours = SoftmaxRegression()
        best = softmax_objective(ours.fit(X, y), X, y)
        for solver in solvers:
            rival = LogisticRegression(solver=solver, max_iter=10_000)
            rival = loosest_within(1e-6, rival, X, y, softmax_objective, best)
            compare(work, X, y, ours, f"`{solver}`, tol={rival.tol:.0e}", rival, softmax_objective)
    print()
    for work, (X, y, _) in works.items():
        print(f"{work}: {peak_bytes(partial(SoftmaxRegression().fit, X, y)) / 1e6:.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the last column shows what it cost
    parts = {"svm": svm, "drag": drag, "softmax": softmax}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"The parts are {', '.join(parts)}.")
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
