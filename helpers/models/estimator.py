"""What scikit-learn's tools ask of a model. Only a call from those tools imports it."""

from inspect import signature
from typing import Any, Self


class Estimator:
    """The settings are the arguments of `__init__`, each stored unchanged under its own name."""

    _many_classes = True

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, also an inner model's, such as `estimator__C`."""
        params = {name: getattr(self, name) for name in signature(type(self)).parameters}
        for name, inner in list(params.items()):
            if deep and isinstance(inner, Estimator):
                params |= {f"{name}__{key}": value for key, value in inner.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, by the names of `get_params`. They take effect at the next fit."""
        for key in sorted(params):  # so a new `estimator` is in place before its `estimator__C`
            known = self.get_params()
            if key not in known:
                raise ValueError(
                    f"{type(self).__name__} has no setting {key!r}. Use one of {list(known)}."
                )
            owner, _, name = key.rpartition("__")
            setattr(known[owner] if owner else self, name, params[key])
        return self

    def __repr__(self) -> str:
        settings = (f"{name}={value!r}" for name, value in self.get_params(deep=False).items())
        return f"{type(self).__name__}({', '.join(settings)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=self._many_classes),
        )
