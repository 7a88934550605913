"""scikit-learn's protocol, which every estimator follows. No method's mathematics is here.

scikit-learn itself is imported only when it is the caller, and pandas or polars only when a
frame is asked for.
"""

import copy
import inspect
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Any, Self

import numpy as np
lazy from sklearn import utils
lazy from sklearn.utils.metadata_routing import MetadataRequest

from classics.core.checks import check_choice
from classics.core.features import as_table
from classics.core.table import Table
from classics.numerics.arrays import Array, Data


class NotFittedError(ValueError, AttributeError):
    """A model was used before it was fitted."""


def not_fitted(message: str) -> Exception:
    """scikit-learn's NotFittedError if it is in use, else ours. Both are ValueErrors."""
    exceptions = sys.modules.get("sklearn.exceptions")
    return exceptions.NotFittedError(message) if exceptions else NotFittedError(message)


class ScikitLearnProtocol:
    """Reading, changing and copying an estimator's arguments, and scikit-learn's settings."""

    _output: str | None = None  # from set_output
    _requests: frozendict[tuple[str, str], Any] = frozendict()  # by (method, argument)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments; if `deep`, also those of its parts, as part__name."""
        params = {name: getattr(self, name) for name in self._defaults()}
        if deep:
            for prefix, part in self._parts().items():
                params[prefix] = part
                params |= {f"{prefix}__{name}": v for name, v in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change arguments, by the names that `get_params` gives."""
        for key in sorted(params, key=lambda key: "__" in key):  # a part before its arguments
            name, _, inner = key.partition("__")
            if inner and name in self._parts():
                self._parts()[name].set_params(**{inner: params[key]})
            elif key in self._defaults():
                setattr(self, key, params[key])
            else:
                known = ", ".join(self.get_params())
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}; it has {known}.")
        return self

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        return {name: arg.default for name, arg in inspect.signature(cls).parameters.items()}

    def _parts(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        return {name: value for name, value in params.items() if has_params(value)}

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_clone__(self) -> Self:
        fresh = type(self)(**unfitted(self.get_params(deep=False)))
        vars(fresh).update({k: vars(self)[k] for k in ("_output", "_requests") if k in vars(self)})
        return fresh

    def __sklearn_is_fitted__(self: Any) -> bool:
        return self._is_fitted

    def __sklearn_tags__(self: Any) -> Any:
        kind = getattr(self, "_estimator_type", None)
        poor = getattr(self, "_scores_poorly", False)
        return utils.Tags(
            estimator_type=kind,
            target_tags=utils.TargetTags(required=kind is not None),
            classifier_tags=utils.ClassifierTags(poor_score=poor) if kind == "classifier" else None,
            regressor_tags=utils.RegressorTags(poor_score=poor) if kind == "regressor" else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
            input_tags=utils.InputTags(
                allow_nan=self._accepts_missing,
                pairwise=self._is_pairwise,
                positive_only=getattr(self, "metric", None) == "precomputed",
            ),
        )

    # Which arguments, such as sample_weight, scikit-learn's tools should pass on

    def set_fit_request(self, **requests: bool | str | None) -> Self:
        """Ask scikit-learn's metadata routing for arguments of `fit`, as in sample_weight=True."""
        return self._request("fit", requests)

    def set_score_request(self, **requests: bool | str | None) -> Self:
        """As `set_fit_request`, for `score`."""
        return self._request("score", requests)

    def _request(self, method: str, requests: dict[str, Any]) -> Self:
        for name, request in requests.items():
            if request and name not in arguments_of(getattr(self, method)):
                raise TypeError(f"{type(self).__name__}.{method} takes no {name}.")
        self._requests |= {(method, name): request for name, request in requests.items()}
        return self

    def get_metadata_routing(self: Any) -> Any:
        """What has been requested, in scikit-learn's terms. Groups are wanted unless declined."""
        routing = MetadataRequest(owner=self)
        usual = {("fit", name): name == "groups" or None for name in arguments_of(self.fit)[2:]}
        for (method, name), request in (usual | dict(self._requests)).items():
            getattr(routing, method).add_request(param=name, alias=request)
        return routing

    # What `transform` returns

    def __init_subclass__(cls) -> None:
        transform = getattr(cls, "transform", None)
        if inspect.isfunction(transform) and not hasattr(transform, "__wrapped__"):
            cls.transform = framed(transform)  # type: ignore[attr-defined]

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a "pandas" or "polars" frame, or by "default" an array."""
        if transform is not None:
            self._output = check_choice(transform, "transform", ("default", "pandas", "polars"))
        return self

    def get_feature_names_out(self: Any, input_features: Data = None) -> Array:
        """The names of the columns that `transform` returns."""
        self._require_fit()
        names = self.feature_names_ if input_features is None else np.array(input_features, object)
        if self._names is not None and not np.array_equal(names, self._names):
            raise ValueError("input_features is not equal to feature_names_in_.")
        if len(names) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to {self.n_features_in_}.")
        return np.array(self._names_out(names), dtype=object)

    def _names_out(self: Any, names: Array) -> Data:
        """By default the columns are new ones, which a trial of `transform` counts."""
        plain = copy.copy(self).set_output(transform="default")
        return self._names_of(plain.transform(self._named(np.zeros((1, len(names))))))

    def _names_of(self, output: Array) -> Data:
        if isinstance(output, Table) and output.names is not None:
            return output.names
        return [f"{type(self).__name__.lower()}{j}" for j in range(output.shape[1])]


def has_params(value: Any) -> bool:
    """Whether this is an estimator, be it ours or scikit-learn's."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def arguments_of(function: Callable[..., Any]) -> list[str]:
    """The names of a function's arguments."""
    return list(inspect.signature(function).parameters)


def unfitted(value: Any) -> Any:
    """A copy that shares nothing but executors, with every estimator in it as yet unfitted."""
    if has_params(value):
        if hasattr(value, "__sklearn_clone__"):  # by which a FrozenEstimator stays fitted
            return value.__sklearn_clone__()
        return type(value)(**unfitted(value.get_params(deep=False)))
    if type(value) in (list, tuple):
        return type(value)(map(unfitted, value))
    if type(value) is dict:
        return {key: unfitted(item) for key, item in value.items()}
    return value if hasattr(value, "submit") else copy.deepcopy(value)


def framed(transform: Callable[..., Any]) -> Callable[..., Any]:
    """A `transform` method that obeys `set_output`, or else scikit-learn's global setting."""

    @wraps(transform)
    def obeying(self: Any, X: Data, *more: Any, **options: Any) -> Any:
        output, library = transform(self, X, *more, **options), self._output
        if library is None and "sklearn" in sys.modules and not isinstance(X, Table):
            library = sys.modules["sklearn"].get_config()["transform_output"]
        if library in (None, "default"):
            return output
        table = as_table(output)
        names = self.get_feature_names_out() if table.names is None else table.names
        index = X.index if hasattr(X, "iloc") else getattr(X, "row_names", None)
        return as_frame(Table(table, names, table.levels), library, index)

    return obeying


def as_frame(table: Table, library: str, index: Data = None) -> Any:
    """The table as a "pandas" or "polars" frame, with its categories as words."""
    frames, values, names = import_module(library), np.array(table), list(table.labels)
    is_pandas = library == "pandas"
    frame = (
        frames.DataFrame(values, index, names)
        if is_pandas
        else frames.DataFrame(values, names, orient="row")
    )
    for j, words in table.levels.items():
        cells = [None if code != code else words[int(code)] for code in values[:, j].tolist()]
        if is_pandas:
            frame.isetitem(j, frames.Categorical(cells, words))
        else:
            frame.replace_column(j, frames.Series(names[j], cells, frames.Enum(words)))
    return frame
