"""A learner's RBF candidate, whose γ must suit the table."""

from copy import deepcopy
from typing import Any

from helpers.models.one_vs_rest import OneVsRest
from helpers.models.svm import SVM


def rbf_svm(model: Any) -> SVM | None:
    """The model, or the one inside its one-vs-rest, if that is an SVM with the RBF kernel."""
    inner = model.estimator if isinstance(model, OneVsRest) else model
    return inner if isinstance(inner, SVM) and inner.kernel == "rbf" else None


def missing_gamma(model: Any, features: int) -> dict[str, float]:
    """For `set_params`: γ = 1 ÷ features if none was chosen, as in scikit-learn.

    Squared distances grow with the features, so at the default of 1 no row resembles any other.
    """
    svm = rbf_svm(model)
    if svm is None or svm.gamma is not SVM().gamma:  # a 1.0 that was typed is another object
        return {}
    parameter = "gamma" if svm is model else "estimator__gamma"
    return {parameter: 1 / features}


def with_gamma(method: Any, gamma: dict[str, float]) -> Any:
    """`method` is a model, or a function that makes one from C. It is left as it was."""
    if callable(method):
        return lambda C: method(C).set_params(**gamma)
    return deepcopy(method).set_params(**gamma)
