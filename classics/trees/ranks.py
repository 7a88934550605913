"""The learning set as a tree sees it: only the order of each feature's values matters."""

from functools import cached_property
from typing import Any

import numpy as np

from classics.core.features import word_for
from classics.core.table import Levels, Table, find_columns
from classics.numerics.arrays import Array, blocks

MOST_CASES = 2_000_000
MOST_LEVELS = 256
FEW_VALUES = 64


def ranked(X: Array, missing: int) -> tuple[Array, Array, Array]:
    """(p, n) each: the ranks, the cases in order of each feature, and the ranks in that order.

    A value's rank is how many distinct values lie below it. That of NaN is `missing`.
    """
    n, p = X.shape
    ranks, orders, ascending = np.zeros((3, p, n), dtype=np.int16 if n < 2**15 else np.int32)
    for some in blocks(p, n):
        columns = np.ascontiguousarray(X[:, some].T)
        orders[some] = order = columns.argsort(axis=1)
        order += np.arange(0, columns.size, n)[:, None]
        ordered, below = columns.take(order), ascending[some]
        below[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]).astype(int).cumsum(axis=1)
        below[np.isnan(ordered)] = missing
        ranks[some].ravel()[order] = below
    return ranks, orders, ascending


class LearningSet:
    """Cases, classes and weights, ranked once for all the trees that grow from them.

    A categorical column j is held as positions in `levels[j]`.
    """

    def __init__(
        self, table: Table, y: Array, classes: Array, weights: Array, categorical: Any = None
    ) -> None:
        self.n, self.p = table.shape
        if self.n > MOST_CASES:
            raise ValueError(f"X has {self.n:,} cases, but trees take {MOST_CASES:,} at most.")
        self.y, self.classes, self.weights, self.names = y, classes, weights, table.labels
        self._values, self.levels = _categories(table, categorical)
        self.is_categorical = np.zeros(self.p, dtype=bool)
        self.is_categorical[list(self.levels)] = True
        self.most_levels = max(map(len, self.levels.values()), default=0)

        self.X = self.coded(np.array(table, order="C"))
        self.missing = max(self.n, self.most_levels)  # the rank of a missing value
        self.ranks, self.orders, self.ascending = ranked(self.X, self.missing)
        for j in self.levels:
            self.ranks[j] = np.nan_to_num(self.X[:, j], nan=self.missing)
        lowest, highest = self.ascending[:, 0], self.ascending[:, -1]
        self.has_missing = bool((highest == self.missing).any())
        self.has_ties = self.has_missing or bool(self.levels or (highest < self.n - 1).any())
        self.varying = (
            np.flatnonzero(lowest < highest) if (lowest < highest).any() else np.arange(1)
        )

    @cached_property
    def distinct(self) -> Array:
        """How many values each feature has, and at least 1."""
        return 1 + (self.ranks * (self.ranks != self.missing)).max(axis=1)

    @cached_property
    def examples(self) -> Array:
        """(p, FEW_VALUES + 1): for each feature with few values, a case that has each of them."""
        examples = np.zeros((self.p, FEW_VALUES + 1), dtype=int)
        for some in blocks(self.p, self.n):
            ranks = self.ranks[some].clip(None, FEW_VALUES)
            cells = ranks + np.arange(len(ranks))[:, None] * examples.shape[1]
            examples[some].put(cells, np.arange(self.n))
        return examples

    def coded(self, X: Array) -> Array:
        """Cases with their categories as positions. One that is unknown becomes missing."""
        X = np.array(X, order="C", copy=True if self.levels else None)
        for j, known in self._values.items():
            position = np.minimum(known.searchsorted(X[:, j]), len(known) - 1)
            X[:, j] = np.where(known[position] == X[:, j], position, np.nan)
        return X

    def needs_surrogates(self, X: Array) -> bool:
        """Whether a split may be unable to place one of these cases."""
        return bool(self.levels) or bool(np.isnan(X.min()))


def _categories(table: Table, categorical: Any) -> tuple[dict[int, Array], Levels]:
    """For each categorical column, the numbers that stand for its levels, and their names."""
    levels = dict(table.levels)
    values = {j: np.arange(len(words)) for j, words in levels.items()}
    declared = [] if categorical is None else np.atleast_1d(np.array(categorical, object)).tolist()
    if len(declared) == table.shape[1] and all(isinstance(d, bool | np.bool_) for d in declared):
        declared = np.flatnonzero(declared).tolist()
    for j in set(find_columns(declared, table.labels) if declared else ()) - set(levels):
        if len(distinct := np.unique(table[:, j][~np.isnan(table[:, j])])):
            values[j], levels[j] = distinct, tuple(map(word_for, distinct.tolist()))
    for j, words in levels.items():
        if len(words) > MOST_LEVELS:
            raise ValueError(
                f"Column {table.labels[j]!r} has {len(words):,} categories, but trees take "
                f"{MOST_LEVELS} at most. If it names the cases, drop it."
            )
    return values, levels
