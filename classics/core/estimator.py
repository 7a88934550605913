"""The base of every model and preprocessing step.

The constructor only stores its arguments. `fit` checks the input and hands plain arrays to
`_learn`, where a method's mathematics starts. What is learned goes into attributes that end
in an underscore.
"""

from copy import deepcopy
from typing import Any, Self

import numpy as np

from classics.core import interop
from classics.core.features import align, as_table, check_values
from classics.core.table import Table, default_names
from classics.numerics.arrays import Array, Data
from classics.numerics.frozen import read_only


class Estimator(interop.ScikitLearnProtocol):
    """Checks the cases, at fitting and at prediction, and remembers their columns."""

    _accepts_missing = False
    _accepts_categories = False
    _is_fitted = False

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn from the cases X (n × p) and their responses y."""
        return self._fit(X, y)

    def _fit(self, X: Data, y: Data, *more: Any) -> Self:
        """`more` is whatever else a method's `fit` takes, such as weights."""
        self._is_fitted = False
        table = self._checked(as_table(X), tiny=self._accepts_tiny_units)
        self._remember(table)
        y = self._read_response(y, len(table))
        self._learn(np.asarray(table), y, *more)
        self._is_fitted = True
        return self

    def _read_response(self, y: Data, n: int) -> Any:
        return y

    def _learn(self, *data: Any, **options: Any) -> None:
        """Each method's own fit: `_learn(X, y)`."""
        raise NotImplementedError

    def summary(self) -> str:
        """What was learned, as text."""
        self._require_fit()
        return self._describe()

    def _describe(self) -> str:
        return repr(self)

    # The columns of the learning set

    def _remember(self, table: Table) -> None:
        self.n_features_in_ = table.shape[1]
        self.levels_ = dict(table.levels)
        self._names = _read_only_copy(table.names)
        self._row_names = _read_only_copy(table.row_names)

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

    def _new_cases(self, X: Data) -> Array:
        """New cases, checked and with the columns of the learning set."""
        return np.asarray(self._new_table(X))

    def _new_table(self, X: Data) -> Table:
        self._require_fit()
        layout = self._names, self.levels_, self.n_features_in_, type(self).__name__
        table = as_table(X)
        if table.names is None and not table.levels:  # a NaN is named before a wrong shape is
            return align(self._checked(table), *layout)
        return self._checked(align(table, *layout))

    def _named(self, X: Array) -> Table:
        """Plain cases under the names of the learning set, to hand to another estimator."""
        return Table(X, self.feature_names_, self.levels_)

    # What a method can take

    def _checked(self, table: Table, tiny: bool = True) -> Table:
        missing, categories = self._accepts_missing, self._accepts_categories
        check_values(table, type(self).__name__, missing=missing, categories=categories, tiny=tiny)
        return table

    @property
    def _accepts_tiny_units(self) -> bool:
        """A method that can take categories, as a tree can, is one that squares no values."""
        return self._accepts_categories

    @property
    def _is_pairwise(self) -> bool:
        """Whether X holds a column for each learning case, as precomputed distances do."""
        return False

    def _require_fit(self) -> None:
        if not self._is_fitted:
            raise interop.not_fitted(f"This {type(self).__name__} is not fitted: call fit first.")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Unlike a pickle, a copy in memory loses nothing. It shares the executor."""
        twin = memo[id(self)] = object.__new__(type(self))
        for name, value in vars(self).items():
            vars(twin)[name] = value if name == "executor" else deepcopy(value, memo)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A pickle goes without the names of the learning cases, and without an executor."""
        left_out = ("_row_names", "executor")
        return {name: None if name in left_out else value for name, value in vars(self).items()}


def _read_only_copy(names: Array | None) -> Array | None:
    return None if names is None else read_only(names.copy())


def is_estimator(value: Any) -> bool:
    """Whether this follows the protocol, be it ours or scikit-learn's."""
    return interop.has_params(value)


def takes(estimator: Any, argument: str) -> bool:
    """Whether an estimator's `fit` has this argument, such as "groups" or "sample_weight"."""
    return argument in interop.arguments_of(estimator.fit)


def clone[T](estimator: T) -> T:
    """An unfitted copy with the same arguments."""
    return interop.unfitted(estimator)
