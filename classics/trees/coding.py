"""Which columns are categories, and the numbers 0, 1, … that a tree uses for their levels."""

from typing import Any

import numpy as np

from classics.core.features import word_for
from classics.core.table import Table, find_columns
from classics.numerics.arrays import Array

MOST_LEVELS = 256


class Coding:
    """`levels[j]` names the levels that column j has in the learning set.

    `categorical` gives columns whose numbers stand for categories: names, positions or a mask.
    """

    def __init__(self, table: Table, categorical: Any = None) -> None:
        self.names = table.labels
        self.levels: dict[int, tuple[str, ...]] = {}
        self._values: dict[int, Array] = {}
        for j in sorted({*table.levels, *_declared(categorical, table)}):
            column = np.asarray(table)[:, j]
            values = np.unique(column[~np.isnan(column)])
            if len(values) > MOST_LEVELS:
                raise ValueError(
                    f"Column {self.names[j]!r} has {len(values):,} categories, but trees take "
                    f"{MOST_LEVELS} at most. If it names the cases, drop it."
                )
            if len(values):
                words = table.levels.get(j)
                named = (words[int(v)] if words else word_for(v) for v in values.tolist())
                self._values[j], self.levels[j] = values, tuple(named)
        self.most_levels = max(map(len, self.levels.values()), default=0)
        self.is_categorical = np.zeros(table.shape[1], dtype=bool)
        self.is_categorical[list(self.levels)] = True

    def coded(self, X: Array) -> Array:
        """Cases with each level as its position in `levels`. An unknown level becomes missing."""
        X = np.array(X, order="C", copy=True if self.levels else None)
        for j, known in self._values.items():
            position = np.minimum(known.searchsorted(X[:, j]), len(known) - 1)
            X[:, j] = np.where(known[position] == X[:, j], position, np.nan)
        return X


def _declared(categorical: Any, table: Table) -> list[int]:
    columns = [] if categorical is None else np.atleast_1d(np.array(categorical, object)).tolist()
    if len(columns) == table.shape[1] and all(isinstance(c, bool | np.bool_) for c in columns):
        return np.flatnonzero(columns).tolist()
    return find_columns(columns, table.labels) if columns else []
