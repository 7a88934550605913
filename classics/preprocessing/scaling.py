"""Steps that rescale the numeric features. Categories and missing values pass through."""

from collections.abc import Callable

import numpy as np

from classics.core.checks import check_choice
from classics.core.models import Transformer
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.numerics.arrays import Array, ratio
from classics.numerics.columns import means_and_sds

FUNCTIONS = ("asinh", "log", "log2", "log10", "log1p", "sqrt")


class Standardize(Transformer):
    """(x − mean) / sd, with divisor n − 1 as in R's `scale`.

    A feature that is constant in the learning set becomes 0 for every case.
    After `fit`: `means_` and `sds_`.
    """

    _accepts_missing = _accepts_categories = True
    _accepts_tiny_units = False

    def _learn(self, X: Array, y: Array) -> None:
        self.means_, self.sds_ = means_and_sds(X)
        for j in self.levels_:  # a categorical column, whose codes must stay as they are
            self.means_[j], self.sds_[j] = 0.0, 1.0

    def _transform(self, X: Table) -> Table:
        standardised = np.asarray(X) - self.means_
        standardised *= ratio(1.0, self.sds_)  # 0 where the sd is 0
        return X.with_values(standardised)

    def _describe(self) -> str:
        values = np.column_stack([self.means_, self.sds_])
        return matrix_table(values, self.feature_names_, ["mean", "sd"])


class ApplyFunction(Transformer):
    """Apply a function to every number: one of FUNCTIONS by name, or your own.

    asinh is like log for large values and linear near 0, so it suits counts with zeros.
    """

    _accepts_missing = _accepts_categories = True

    def __init__(self, function: str | Callable[[Array], Array] = "asinh") -> None:
        self.function = function

    def _learn(self, X: Array, y: Array) -> None:
        if callable(self.function):
            self._apply = self.function
        else:
            self._apply = getattr(np, check_choice(self.function, "function", FUNCTIONS))

    def _transform(self, X: Table) -> Table:
        values = np.array(X)
        numeric = (
            np.delete(np.arange(X.shape[1]), list(self.levels_)) if self.levels_ else slice(None)
        )
        with np.errstate(all="ignore"):
            values[:, numeric] = self._apply(values[:, numeric])
        undefined = ~np.isfinite(values) & ~np.isnan(X)
        if undefined.any():
            row, j = np.argwhere(undefined)[0]
            raise ValueError(
                f"{self!r} has no finite value at {X[row, j]:g}, in column {X.labels[j]!r}. "
                "asinh is defined everywhere."
            )
        return X.with_values(values)

    def _names_out(self, names: Array) -> Array:
        return names
