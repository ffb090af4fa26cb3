"""Our tree's speed and our forest's scores, beside scikit-learn's, on one thread.

`python -m benchmarks.trees` runs both parts; add `tree` or `forest` to run only that one.
"""

import sys
from functools import partial

import numpy as np
from sklearn import datasets as bundled
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks import problems
from benchmarks.measure import header, in_turns, ms, peak_bytes, row
from helpers import DecisionTree, datasets, load_table, metrics, splits
from helpers.own_data.contest import Forest, noise
from helpers.own_data.contest.cross_validation import prepare
from helpers.own_data.contest.methods import Adjusted

SEEDS = range(3)  # each gives other folds, and other forests


def read(name, target, every=1):
    table = load_table(datasets.path(f"{name}.csv"), target)
    return table.X[::every], table.y[::every], table.groups[::every]


def thyroid_third(target):
    X, y, _ = read("thyroid", target, every=3)
    rows = np.arange(len(y))
    return prepare(X, y, rows, rows).X_train, y


def tree():
    header("Work", "Ours", "Its time", "Speed-up", "Our leaves, and its", "Our memory")
    for work, (X, y) in {
        "{} one-hot": problems.one_hot(),
        "{}": problems.two_clouds(5000, 30),
        "{}, 100 uneven classes": problems.uneven_classes(),
        "thyroid, {}, for the diagnosis": thyroid_third("diagnosis"),
        "thyroid, {}, for the sex": thyroid_third("sex"),
    }.items():
        ours, theirs = DecisionTree(), DecisionTreeClassifier(random_state=0)
        our_time, their_time = in_turns([partial(model.fit, X, y) for model in (ours, theirs)])
        row(
            work.format("{:,}×{}".format(*X.shape)),
            ms(our_time),
            ms(their_time),
            f"{their_time / our_time:.2f}×",
            f"{np.sum(ours._tree.left == 0)}, {theirs.get_n_leaves()}",
            f"{peak_bytes(partial(ours.fit, X, y)) / 1e6:.0f} MB",
        )


def real_tables():
    X, progress = bundled.load_diabetes(return_X_y=True)
    return {
        "iris": (*bundled.load_iris(return_X_y=True), None),
        "wine": (*bundled.load_wine(return_X_y=True), None),
        "glass": read("glass", "type"),
        "penguins, for the sex": read("penguins", "sex"),
        "diabetes, for the worst fifth": (X, progress > np.quantile(progress, 0.8), None),
        "breast cancer": (*bundled.load_breast_cancer(return_X_y=True), None),
        "digits": (*datasets.digits(), None),
        "thyroid": read("thyroid", "diagnosis"),
        "abalone, for the old": read("abalone_old", "age"),
        "letters, one row in five": read("letters", "letter", every=5),
        "letters": read("letters", "letter"),
    }


def fold_scores(make_forest, X, y, groups):
    """Balanced accuracy, as lesson 7 and its script predict: seeds × folds."""
    scores = []
    for seed in SEEDS:
        for train, test in splits.folds(y, 5, seed, groups):
            fold = prepare(X, y, train, test)
            model = Adjusted(make_forest(seed), None).fit(fold.X_train, fold.y_train)
            scores.append(metrics.balanced_accuracy(fold.y_test, model.predict(fold.X_test)))
    return np.reshape(scores, (len(SEEDS), -1))


def forest():
    header("Table", "Ours", "scikit-learn's", "Gap", "Noise")
    makers = (
        lambda seed: Forest(seed=seed),
        lambda seed: RandomForestClassifier(n_estimators=300, random_state=seed),
    )
    for name, (X, y, groups) in real_tables().items():
        ours, theirs = (fold_scores(make, X, y, groups) for make in makers)
        spreads = (f"{s.mean():.3f} ± {s.mean(axis=1).std(ddof=1):.3f}" for s in (ours, theirs))
        gaps = ours - theirs
        row(name, *spreads, f"{gaps.mean():+z.3f}", f"{noise(gaps):.3f}")


if __name__ == "__main__":
    parts = {"tree": tree, "forest": forest}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"The parts are {', '.join(parts)}.")
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
