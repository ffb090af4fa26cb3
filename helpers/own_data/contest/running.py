"""Check the settings, then put every candidate through the same folds."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.own_data.contest import cross_validation as cv
from helpers.own_data.contest.methods import built_in_candidates
from helpers.own_data.contest.metric import Metric
from helpers.own_data.contest.rbf_gamma import missing_gamma, with_gamma
from helpers.own_data.contest.results import Results
from helpers.own_data.contest.size_limit import within_limit
from helpers.own_data.progress import progress_bar
from helpers.own_data.refusal import Refusal
from helpers.own_data.tables.groups import too_few_groups
from helpers.own_data.tables.load import Table
from helpers.own_data.tables.messages import listed


def contest(
    table: Table,
    aim: str = "balanced accuracy",
    *,
    costs: Mapping[Any, float] | None = None,
    size: str | None = None,
    Cs: Sequence[float] = (0.1, 1, 10),
    only: Iterable[str] | None = None,
    more: Mapping[str, Any] | None = None,
) -> Results:
    """Compare the course's methods on a table from `load_table`. Print the result.

    `aim` is the metric: "balanced accuracy", "average precision", "log loss" or "cost". For the
    last, `costs` maps a label to the cost of missing one example. A table past the size limit is
    refused, unless `size` is "full", or "quick" for a sample of the rows at C = 1. `only` names the
    candidates to keep. `more` maps a name to your own model, or to a function from C to a model.
    """
    metric = Metric(aim, table.y, costs)
    more = more or {}
    candidates = _candidates(built_in_candidates(metric, table.categories), only, more)
    methods, unjudged, gammas = {}, [], {}
    for name, method in candidates.items():
        model = cv.build_model(method, 1)
        if not metric.response_method(model):
            unjudged.append(name)
        elif gamma := missing_gamma(model, table.X.shape[1]):
            gammas[name] = gamma
            methods[name] = with_gamma(method, gamma)
        else:
            methods[name] = method
    if not methods:
        raise Refusal(f"None of these methods gives the probabilities that {aim} needs.")

    sample = within_limit(table, size, methods)
    if problem := too_few_groups(sample.groups):
        raise Refusal(f"{sample.name}: {problem}")
    quick = size == "quick"
    if quick:
        Cs = [1]
    try:
        scores, recalls = _cross_validate(methods, metric, Cs, sample)
    except MemoryError:
        raise Refusal(f'The memory ran out on {table.name}. Set SIZE = "quick".') from None
    own = list(more)
    return Results(
        table, sample, quick, metric, Cs, methods, own, unjudged, gammas, scores, recalls
    )


def _candidates(
    ours: dict[str, Any], only: Iterable[str] | None, more: Mapping[str, Any]
) -> dict[str, Any]:
    names = list(ours if only is None else only)
    if unknown := [name for name in names if name not in ours]:
        raise Refusal(f"There is no candidate {listed(unknown)}. Choose from {listed(ours, 30)}.")
    for name, method in more.items():
        if name in ours:
            raise Refusal(f"There is a candidate {name!r} already. Give yours another name.")
        model = cv.build_model(method, 1)
        if not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise Refusal(
                f"{name!r} must be a model with fit and predict, such as DecisionTree(4), or a "
                "function that makes one from C, such as lambda C: SoftmaxRegression(C)."
            )
    return {name: method for name, method in ours.items() if name in names} | dict(more)


def _cross_validate(
    methods: dict[str, Any], metric: Metric, Cs: Sequence[float], table: Table
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Each method's score in each fold, and its recall of each class over all the folds."""
    y = np.searchsorted(metric.classes, table.y)
    k = len(metric.classes)
    splits = cv.outer_splits(y, table.groups)
    tuned = [cv.can_choose_C(y[train], Cs) for train, _ in splits]
    fits_to_tune = sum(map(callable, methods.values())) * cv.INNER_FOLDS * len(Cs)
    fits = len(splits) * len(methods) + sum(tuned) * fits_to_tune

    scores = {name: np.empty(len(splits)) for name in methods}
    hits = {name: np.empty((len(splits), k)) for name in methods}
    with closing(progress_bar(range(fits), f"the fits on {table.name}")) as steps:
        scorer = cv.Scorer(metric, Cs, steps)
        for i, (train, test) in enumerate(splits):
            outer = cv.prepare(table.X, y, train, test)
            inner = cv.inner_folds(table.X, y, table.groups, test) if tuned[i] else []
            for name, method in reversed(methods.items()):  # a learner's own are likeliest to fail
                try:
                    C = scorer.choose_C(method, inner)
                    scores[name][i], predicted = scorer.test(method, C, outer)
                except ValueError as error:
                    problem = f"{name!r} failed on {table.name}. {error}"
                    if isinstance(method, type):
                        problem += " It was made from C; if it has none, give the model itself."
                    raise Refusal(problem) from error
                hits[name][i] = np.bincount(y[test], predicted == y[test], k)
        next(steps, None)  # the last fit is done

    tested = np.array([np.bincount(y[test], minlength=k) for _, test in splits])
    if metric.name == "balanced accuracy" and not tested.all():
        scores = {name: _over_every_class(hits[name], tested) for name in methods}
    defined = ~np.isnan([*scores.values()]).all(axis=0)
    if defined.sum() < 2:
        raise Refusal(
            f"{table.name} has too few separate cases to compare methods by {metric.name}."
        )
    return (
        {name: scores[name][defined] for name in methods},
        {name: hits[name].sum(axis=0) / tested.sum(axis=0) for name in methods},
    )


def _over_every_class(hits: Array, tested: Array) -> Array:
    """Each fold's balanced accuracy, with the overall recall standing in for a class that it lacks.

    To leave that class out would flatter the methods that never find it.
    """
    overall = hits.sum(axis=0) / tested.sum(axis=0)
    return np.where(tested > 0, hits / np.maximum(tested, 1), overall).mean(axis=1)
