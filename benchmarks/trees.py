"""Our tree beside scikit-learn's, on one thread."""

from functools import partial

from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks import problems
from benchmarks.measure import header, in_turns, ms, row
from helpers import DecisionTree


def tree():
    header("Work", "Ours", "`DecisionTreeClassifier`", "Speed-up", "Our leaves, and its")
    for work, (X, y) in {
        "1,000×300 one-hot": problems.one_hot(),
        "5,000×30": problems.two_clouds(5000, 30),
        "4,000×30, 100 uneven classes": problems.uneven_classes(),
    }.items():
        ours, theirs = DecisionTree(), DecisionTreeClassifier(random_state=0)
        our_time, their_time = in_turns([partial(model.fit, X, y) for model in (ours, theirs)])
        leaves = f"{sum(node.split is None for node in ours._nodes)}, {theirs.get_n_leaves()}"
        row(work, ms(our_time), ms(their_time), f"{their_time / our_time:.3g}×", leaves)


if __name__ == "__main__":
    with threadpool_limits(1):
        tree()
