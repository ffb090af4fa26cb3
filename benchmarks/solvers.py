"""Our solvers beside scikit-learn's, on one thread."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.measure import fastest, header, ms, row
from helpers import SVM, SoftmaxRegression, datasets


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


def compare(work, X, y, ours, rival, theirs, objective, repeats=3):
    # In turns, so that a slow spell of the machine falls on both.
    fits = [partial(model.fit, X, y) for model in (ours, theirs)]
    our_time, their_time = np.min([[fastest(fit, 2) for fit in fits] for _ in range(repeats)], 0)
    excess = objective(theirs, X, y) / objective(ours, X, y) - 1
    row(
        work, ms(our_time), rival, ms(their_time), f"{their_time / our_time:.3g}×", f"{excess:+.0e}"
    )
    return our_time


def ten_features(m):
    return datasets.blobs([m // 2, m // 2], [np.zeros(10), 2 * np.eye(10)[0]])


def peak_bytes(X, y):
    tracemalloc.start()
    SVM().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    header("Work", "Ours", "Rival", "Its time", "Speed-up", "Its objective over ours")
    hinge = partial(svm_objective, cost=1)

    X, y = datasets.two_blobs(10_000, 100, d=3)
    for work, weight in [("C = 5 and 500", 100), ("C = 5 for both", 1)]:
        options = {"C": 5, "class_weight": {1: weight}}
        ours, theirs = SVM(**options), SVC(kernel="linear", **options)
        objective = partial(svm_objective, cost=5 * np.where(y, weight, 1))
        compare(f"10,000 against 100, {work}", X, y, ours, "`SVC`", theirs, objective)

    small, large = ten_features(10_000), ten_features(100_000)
    small_time = compare("10,000×10", *small, SVM(), "`SVC`", SVC(kernel="linear"), hinge)
    rival = LinearSVC(loss="hinge", random_state=0)
    large_time = compare("100,000×10", *large, SVM(), "`LinearSVC`, hinge", rival, hinge)
    ours, squared = SVM(loss="squared_hinge"), partial(hinge, power=2)
    compare("100,000×10, squared hinge", *large, ours, "`LinearSVC`", LinearSVC(), squared)

    tiny = datasets.two_blobs(150, 150, d=2)
    times = {C: fastest(partial(SVM(C).fit, *tiny)) for C in np.logspace(-3, 4, 8)}
    for kernel in ("linear", "rbf"):
        for C in (1, 10_000):
            options = {"C": C, "kernel": kernel, "gamma": 1.0}
            work, objective = f"300×2, {kernel}, C = {C:,}", partial(svm_objective, cost=C)
            compare(work, *tiny, SVM(**options), "`SVC`", SVC(**options), objective, repeats=7)

    pixels, digit = datasets.digits()
    for solver in ("newton-cg", "lbfgs", "newton-cholesky"):
        rival = loosest_fit_within(1e-6, solver, pixels / 16, digit)
        work, name = "softmax, digits/16", f"`{solver}`, tol={rival.tol:.0e}"
        compare(work, pixels / 16, digit, SoftmaxRegression(), name, rival, softmax_objective, 7)

    quickest, slowest = min(times.values()), max(times.values())
    print(
        f"\n300×2, C from 1e-3 to 1e4: {ms(quickest)} to {ms(slowest)}, {slowest / quickest:.1f}×"
    )
    memory = peak_bytes(*small), peak_bytes(*large)
    print(
        f"10,000 to 100,000 rows: {large_time / small_time:.1f}× the time, "
        f"{memory[1] / memory[0]:.1f}× the memory ({memory[1] / 1e6:.0f} MB)"
    )


def loosest_fit_within(error, solver, X, y):
    """The rival at the loosest tolerance that brings its objective within `error` of the best."""
    best = softmax_objective(LogisticRegression(solver="newton-cg", tol=1e-12).fit(X, y), X, y)
    fits = (
        LogisticRegression(solver=solver, tol=tol, max_iter=10_000).fit(X, y)
        for tol in np.logspace(-3, -9, 25)
    )
    return next(fit for fit in fits if softmax_objective(fit, X, y) <= best * (1 + error))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the last column shows what it cost
    with threadpool_limits(1):
        main()
