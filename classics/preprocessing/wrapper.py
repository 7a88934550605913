"""The base of estimators that predict through another: pipelines and tuned models."""

from collections.abc import Callable
from typing import Any

from classics.core.estimator import Estimator
from classics.core.models import is_classifier
from classics.numerics.arrays import Array, Data


class Wrapper(Estimator):
    """Has the methods that its model has, and no others, since callers look to see which."""

    _accepts_missing = _accepts_categories = True  # the parts refuse what they cannot use
    model_: Any

    @property
    def _template(self) -> Any:
        """The unfitted model."""
        raise NotImplementedError

    def _model_input(self, X: Data) -> Array:
        return self._named(self._new_cases(X))

    def _through(self, method: str) -> Callable[..., Any]:
        if not hasattr(self._template, method):
            raise AttributeError(f"{type(self._template).__name__} has no {method}.")

        def call(X: Data) -> Any:
            prepared = self._model_input(X)
            return getattr(self.model_, method)(prepared)

        call.__name__ = method
        return call

    predict = property(lambda self: self._through("predict"))
    predict_proba = property(lambda self: self._through("predict_proba"))
    decision_function = property(lambda self: self._through("decision_function"))
    transform = property(lambda self: self._through("transform"))

    @property
    def score(self) -> Callable[[Data, Data], float]:
        """The model's score on prepared cases."""
        self._through("score")

        def score(X: Data, y: Data) -> float:
            prepared = self._model_input(X)
            return self.model_.score(prepared, y)

        return score

    @property
    def fit_transform(self) -> Callable[..., Array]:
        """Fit, then transform the same cases."""
        self._through("transform")
        return lambda X, y=None: self.fit(X, y).transform(X)

    @property
    def classes_(self) -> Array:
        """The model's classes."""
        return self.model_.classes_

    @property
    def _estimator_type(self) -> str | None:
        if not hasattr(self._template, "predict"):
            return None
        return "classifier" if is_classifier(self._template) else "regressor"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._copes_with_missing()
        return tags

    def _copes_with_missing(self) -> bool:
        """Whether every part takes missing values, up to one that fills them."""
        for part in self._parts().values():
            if not part.__sklearn_tags__().input_tags.allow_nan:
                return False
            if getattr(part, "_fills_missing", False):
                break
        return True
