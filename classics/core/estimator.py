"""What all estimators share: parameters, copying, and the memory of the columns they saw.

The protocol is scikit-learn's. The constructor only stores its arguments. `fit` checks
the input and hands plain arrays to `_learn`, where a method's mathematics starts.
Whatever is learned goes into attributes that end in an underscore.
"""

import copy
import inspect
from functools import cache
from typing import Any, Self

import numpy as np

from classics.core import interop
from classics.core.features import align, as_table, check_values
from classics.core.table import Table, default_names
from classics.numerics.arrays import Array, Data


class Estimator:
    """The base of every model and preprocessing step."""

    _accepts_missing = False
    _accepts_categories = False
    _is_fitted = False

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn from the cases X (n × p) and their responses y."""
        return self._fit(X, y)

    def _fit(self, X: Data, y: Data, *more: Any) -> Self:
        self._is_fitted = False
        table = self._checked(as_table(X))
        self._remember(table)
        self._learn(np.asarray(table), self._read_response(y, len(table)), *more)
        self._is_fitted = True
        return self

    def _remember(self, table: Table) -> None:
        self.n_features_in_ = table.shape[1]
        self.levels_ = table.levels
        self._names = table.names
        self._row_names = table.row_names

    def _read_response(self, y: Data, n: int) -> Any:
        return y

    def _learn(self, *data: Any, **options: Any) -> None:
        raise NotImplementedError

    def summary(self) -> str:
        """What was learned, as text."""
        self._require_fit()
        return self._describe()

    def _describe(self) -> str:
        return repr(self)

    # The columns

    @property
    def feature_names_(self) -> Array:
        """The names that came with the learning set, or else x0, x1, …"""
        return default_names(self.n_features_in_) if self._names is None else self._names

    @property
    def feature_names_in_(self) -> Array:
        """The names that came with the learning set; absent if it had none."""
        if self._names is None:
            raise AttributeError("The learning set had no column names.")
        return self._names

    def _new_table(self, X: Data) -> Table:
        """New cases, checked and in the layout of the learning set."""
        self._require_fit()
        table = as_table(X, self._names, self.levels_)
        layout = (self._names, self.levels_, self.n_features_in_, type(self).__name__)
        if table.names is None and not table.levels:  # nothing to reorder or recode
            return align(self._checked(table), *layout)
        return self._checked(align(table, *layout))

    def _new_cases(self, X: Data) -> Array:
        return np.asarray(self._new_table(X))

    def _named(self, X: Array) -> Table:
        """Plain cases under the names of the learning set, to hand to another estimator."""
        return Table(X, self.feature_names_, self.levels_)

    def _checked(self, table: Table) -> Table:
        missing, categories = self._accepts_missing, self._accepts_categories
        check_values(table, type(self).__name__, missing=missing, categories=categories)
        return table

    def _require_fit(self) -> None:
        if not self._is_fitted:
            raise interop.not_fitted(f"This {type(self).__name__} is not fitted: call fit first.")

    @property
    def _is_pairwise(self) -> bool:
        """Whether X holds a column for each learning case, as precomputed distances do."""
        return False

    # The parameters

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
        return {name: v for name, v in self.get_params(deep=False).items() if is_estimator(v)}

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        """An executor belongs to its process, so a pickled model goes without."""
        return {name: None if name == "executor" else v for name, v in vars(self).items()}

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_fitted

    def __sklearn_tags__(self) -> Any:
        return interop.tags(self)


def is_estimator(value: Any) -> bool:
    """Whether this follows the protocol, be it ours or scikit-learn's."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def takes(estimator: Any, argument: str) -> bool:
    """Whether an estimator's `fit` has this argument, such as "groups" or "sample_weight"."""
    return argument in inspect.signature(estimator.fit).parameters


def clone[T](estimator: T) -> T:
    """An unfitted copy with the same arguments."""
    original: Any = estimator
    if is_estimator(original):
        arguments = original.get_params(deep=False)
        return type(original)(**{name: clone(value) for name, value in arguments.items()})
    if type(original) in (list, tuple):
        return type(original)(clone(item) for item in original)
    if hasattr(original, "submit"):  # an executor is shared, not copied
        return estimator
    return copy.deepcopy(estimator)
