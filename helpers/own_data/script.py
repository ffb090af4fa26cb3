"""The scikit-learn script that refits one of the lesson's methods on a whole table."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from helpers import datasets
from helpers.own_data.contest.cross_validation import build_model
from helpers.own_data.contest.metric import Metric, rare_class
from helpers.own_data.contest.results import Results
from helpers.own_data.tables.load import Table

_SKLEARN_MODULE = re.compile(
    r"\b(base|dummy|ensemble|impute|linear_model|model_selection|multiclass|pipeline"
    r"|preprocessing|svm)\.\w"
)
_SAMPLERS = {
    "undersampling": "undersample",
    "duplication": "oversample",
    "attribute-wise": "sample_attributes",
    "SMOTE": "smote",
}


def script_for(
    results: Results, method: str | None, path: Any, target: str | int, options: dict[str, Any]
) -> str:
    """A script that leaves the fitted pipeline in `model`: of the top method, or the one named.

    `path`, `target` and `options` are what `load_table` was given. The script is pasted into the
    lesson, so it must not rebind the lesson's names, such as `prepare`.
    """
    method = method or results.top
    C = results.best_C(method)
    table, metric = results.table, results.metric
    response = metric.response_method(build_model(results.methods[method], C))

    labels = "data.y"
    legend = [] if response == "predict" else ["print(model.classes_)"]
    if response == "decision_function" and len(metric.classes) == 2:
        # One score is given for two classes, and it favours whichever sorts last.
        rare = metric.classes.tolist()[rare_class(metric.counts)]
        labels = f"data.y == {rare!r}  # True for the class to rank first"
        legend = [f"print('A high score means', {rare!r})"]
    if method in results.own:
        classifier = _own_classifier(results, method, C, response)
    else:
        classifier = _classifier(method, C, metric)
    fitting = [
        "fill = impute.SimpleImputer(strategy='median', keep_empty_features=True)",
        "fill_and_scale = pipeline.make_pipeline(fill, preprocessing.StandardScaler())",
        f"X, y = fill_and_scale.fit_transform(data.X), {labels}",
        *_resampling(method, metric.counts.min()),
        *classifier,
        "model = pipeline.make_pipeline(fill_and_scale, classifier.fit(X, y))",
    ]

    file = _file(path)
    modules = sorted(set(_SKLEARN_MODULE.findall("\n".join(fitting))))
    imports = [f"from sklearn import {', '.join(modules)}", "", "import helpers"]
    if file.startswith("datasets."):
        imports.append("from helpers import datasets")
    arguments = [file, repr(target), *(f"{name}={value!r}" for name, value in options.items())]
    lines = [
        f"# {method!r} for {metric.name}, fitted on all {len(table.y):,} rows of {table.name!r}",
        *imports,
        "",
        f"data = helpers.load_table({', '.join(arguments)})",
        *_as_compared(table),
        *fitting,
        *legend,
        f"print(model.{response}(data.X[:5]))  # new rows need the columns in data.feature_names",
    ]
    return "\n".join(lines)


def _as_compared(table: Table) -> list[str]:
    """The file on disk may be older or newer than the one that was read, or uploaded."""
    problem = f"This is not the {table.name} that was compared. Put that file in its place."
    lines = [f"if data.fingerprint != {table.fingerprint!r}:", f"    raise ValueError({problem!r})"]
    if len(np.unique(table.groups)) < len(table.y):
        lines += [
            "# Some rows belong together. To score or tune a model, give scikit-learn "
            "cv=group_folds.",
            "group_folds = helpers.splits.folds(data.y, groups=data.groups)",
        ]
    return lines


def _file(source: Any) -> str:
    """Code for the file."""
    if hasattr(source, "columns"):
        return "PATH"  # a data frame has no file, so the script takes it from the lesson
    path = Path(source.name if hasattr(source, "read") else source)
    if path == datasets.path(path.name):
        return f"datasets.path({path.name!r})"
    return repr(path.as_posix())


def _resampling(method: str, smallest: int) -> list[str]:
    if method not in _SAMPLERS:
        return []
    if method == "SMOTE" and smallest == 1:
        return ["X, y = helpers.oversample(X, y)  # a class of one row has no neighbours for SMOTE"]
    arguments = "X, y"
    if method == "SMOTE":
        arguments += f", k={min(5, smallest - 1)}"
    if method in ("SMOTE", "attribute-wise"):
        arguments += ", categories=data.categories"
    return [f"X, y = helpers.{_SAMPLERS[method]}({arguments})"]


def _classifier(method: str, C: float, metric: Metric) -> list[str]:
    """Lines that make `classifier`, for one of the lesson's methods."""
    two_classes = len(metric.classes) == 2
    weights = ""
    if method in ("class weights", "weighted SVM"):
        weights = f", class_weight={_class_weights(metric)!r}"
    logistic = "linear_model.LogisticRegression"
    settings = f"{weights}, tol=1e-8, max_iter=10_000"
    one_vs_rest = "classifier = multiclass.OneVsRestClassifier(binary)"

    if method == "baseline":
        return _instance("dummy.DummyClassifier", "", metric, adjusted=metric.costs is not None)
    if method == "forest":
        forest = "ensemble.RandomForestClassifier"
        return [
            "# Not the same trees as were compared, so its labels will differ on some rows.",
            *_instance(forest, "n_estimators=300, random_state=0", metric, metric.judges_labels),
        ]
    if method == "one-vs-rest":
        return [f"binary = {logistic}(C={C:g}{settings})", one_vs_rest]
    if method == "weighted SVM" and metric.costs is not None:
        if two_classes:
            return [f"classifier = helpers.SVM(C={C:g}{weights})"]
        return [
            "# scikit-learn's one-vs-rest cannot weight the original classes.",
            f"classifier = helpers.OneVsRest(helpers.SVM(C={C:g}{weights}))",
        ]
    if method in ("SVM", "weighted SVM"):
        return [f"binary = svm.SVC(C={C:g}{weights}, kernel='linear')", one_vs_rest]
    if method == "moved threshold":
        return [
            *_threshold(metric),
            f"binary = {logistic}(C={C:g}{settings})",
            "classifier = model_selection.FixedThresholdClassifier("
            "binary, threshold=t, pos_label=rare)",
        ]
    if two_classes:
        return [
            f"# Two-class softmax at C = {C:g} is logistic regression at twice that C (lesson 4).",
            f"classifier = {logistic}(C={2 * C:g}{settings})",
        ]
    return _instance(logistic, f"C={C:g}{settings}", metric, adjusted=method == "adjusted softmax")


def _class_weights(metric: Metric) -> object:
    if metric.costs is None:
        return "balanced"
    return dict(zip(metric.classes.tolist(), (metric.costs / metric.costs.min()).tolist()))


def _threshold(metric: Metric) -> list[str]:
    rare = rare_class(metric.counts)
    if metric.costs is None:
        share = f"{metric.counts[rare]} / {metric.counts.sum()}"
        t = f"{share}  # its share; or 1 / (1 + the cost of a miss)"
    else:
        alarm, miss = metric.costs[1 - rare], metric.costs[rare]
        t = f"{alarm:g} / ({alarm:g} + {miss:g})  # from the costs of a false alarm and a miss"
    return [
        "# To learn the threshold from the data instead, use TunedThresholdClassifierCV.",
        f"rare = {metric.classes.tolist()[rare]!r}",
        f"t = {t}",
    ]


def _instance(model_class: str, arguments: str, metric: Metric, adjusted: bool) -> list[str]:
    if not adjusted:
        return [f"classifier = {model_class}({arguments})"]
    if metric.costs is None:
        costs = f"/ {metric.counts.tolist()}  # each class's rows"
    else:
        costs = f"* {metric.costs.tolist()}  # the cost of missing each class"
    return [
        f"class AdjustedClassifier({model_class}):",
        "    def predict(self, X):",
        f"        at_stake = self.predict_proba(X) {costs}",
        "        return self.classes_[at_stake.argmax(axis=1)]",
        f"classifier = AdjustedClassifier({arguments})",
    ]


def _own_classifier(results: Results, method: str, C: float, response: str | None) -> list[str]:
    """In the comparison the model was given the classes' numbers, so it is here too."""
    model = f"MORE_METHODS[{method!r}]"
    if callable(results.methods[method]):
        model += f"({C:g})"
    for gamma in results.gammas.get(method, ()):
        model = f"base.clone({model}).set_params({gamma}=1 / X.shape[1])"
    lines = [
        "class OwnClassifier(base.BaseEstimator):",
        "    def fit(self, X, y):",
        "        numbers = preprocessing.LabelEncoder().fit(y)",
        f"        self.classes_, self.model_ = numbers.classes_, {model}  # from your notebook",
        "        self.model_.fit(X, numbers.transform(y))",
        "        return self",
        "    def predict(self, X):",
        "        return self.classes_[self.model_.predict(X).astype(int)]",
    ]
    if response != "predict":
        lines += [f"    def {response}(self, X):", f"        return self.model_.{response}(X)"]
    return [*lines, "classifier = OwnClassifier()"]
