"""The base of estimators that predict through another: pipelines and tuned models."""

from collections.abc import Callable
from importlib.util import find_spec
from types import MethodType
from typing import Any

import numpy as np

from classics.core.estimator import Estimator
from classics.core.interop import as_frame, framed
from classics.core.models import is_classifier
from classics.core.table import Table, default_names
from classics.numerics.arrays import Array, Data


class Wrapper(Estimator):
    """Prepares new cases and hands them to `model_`.

    It has the methods that its model has, and no others, since callers look to see which.
    """

    _accepts_missing = _accepts_categories = True  # the parts refuse what they cannot use
    model_: Any

    @property
    def _template(self) -> Any:
        """The model before it is fitted."""
        raise NotImplementedError

    def _prepared(self, X: Data) -> Array:
        """New cases as `model_` takes them."""
        return self._named(self._new_cases(X))

    def _passed_on(self, name: str) -> Callable[..., Any]:
        if not hasattr(self._model, name):
            raise AttributeError(f"{type(self._model).__name__} has no {name}.")

        def method(self: Wrapper, X: Data, *more: Any, **options: Any) -> Any:
            prepared = self._prepared(X)
            return getattr(self.model_, name)(input_for(self.model_, prepared), *more, **options)

        method.__name__ = name
        return MethodType(framed(method) if name == "transform" else method, self)

    predict = property(lambda self: self._passed_on("predict"))
    predict_proba = property(lambda self: self._passed_on("predict_proba"))
    decision_function = property(lambda self: self._passed_on("decision_function"))
    transform = property(lambda self: self._passed_on("transform"))

    @property
    def score(self) -> Callable[..., float]:
        """The model's score on prepared cases."""
        passed_on = self._passed_on("score")

        def score(X: Data, y: Data, sample_weight: Data = None) -> float:
            if sample_weight is None:
                return passed_on(X, y)
            return passed_on(X, y, sample_weight=sample_weight)

        return score

    @property
    def fit_transform(self) -> Callable[..., Array]:
        """Fit, then transform the same cases."""
        self._passed_on("transform")
        return lambda X, y=None, **options: self.fit(X, y, **options).transform(X)

    @property
    def classes_(self) -> Array:
        """The model's classes."""
        return self.model_.classes_

    @property
    def _model(self) -> Any:
        return self.model_ if self._is_fitted else self._template

    # What scikit-learn asks

    @property
    def _estimator_type(self) -> str | None:
        if not hasattr(self._model, "predict"):
            return None
        return "classifier" if is_classifier(self._model) else "regressor"

    def _names_out(self, names: Array) -> Data:
        return names_after(self.model_, names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        for part in self._parts().values():  # up to one that fills the gaps, all must take them
            tags.input_tags.allow_nan &= part.__sklearn_tags__().input_tags.allow_nan
            if getattr(part, "_fills_missing", False):
                break
        return tags


def input_for(estimator: Any, X: Data) -> Data:
    """X, or a frame of it for an estimator of scikit-learn's that finds its columns by name."""
    if isinstance(estimator, Estimator) or not isinstance(X, Table) or X.names is None:
        return X
    params = estimator.get_params() if hasattr(estimator, "get_params") else {}
    has_column_transformer = any(key.endswith("transformers") for key in params)
    is_named = X.levels or not np.array_equal(X.names, default_names(X.shape[1]))
    if hasattr(estimator, "feature_names_in_") or (has_column_transformer and is_named):
        return as_frame(X, "pandas" if find_spec("pandas") else "polars")
    return X


def names_after(step: Any, names: Array) -> Array:
    """The names that a fitted step, ours or scikit-learn's, gives to columns with these names."""
    if isinstance(step, Estimator):
        return np.array(step._names_out(names), dtype=object)
    return step.get_feature_names_out(names)
