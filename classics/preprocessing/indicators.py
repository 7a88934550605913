"""Indicator coding: categories as columns of 0 and 1, for the methods that need numbers."""

from collections.abc import Sequence

import numpy as np

from classics.core.checks import check_fits_in_memory
from classics.core.features import word_for
from classics.core.models import Transformer
from classics.core.table import Table, find_columns
from classics.core.text import listing
from classics.numerics.arrays import Array


class Indicators(Transformer):
    """Replace each categorical column by one indicator a category, named `column=category`.

    Columns of words are categorical, and `categorical` names or numbers others. Two
    categories need only the second's indicator. With more, all are kept, so that no answer
    depends on which comes first; `drop_first` gives R's coding, which an unpenalised
    regression or QDA needs. A missing category, or one that the learning set lacked, is
    NaN in all its indicators, to be filled by `Impute`.

    After `fit`: `categories_`, the values seen in each categorical column.
    """

    _accepts_missing = _accepts_categories = True

    def __init__(
        self, categorical: Sequence[int | str] | None = None, drop_first: bool = False
    ) -> None:
        self.categorical = categorical
        self.drop_first = drop_first

    def _learn(self, X: Array, y: Array) -> None:
        named = (
            [] if self.categorical is None else find_columns(self.categorical, self.feature_names_)
        )
        columns = sorted({*self.levels_, *named})
        self.categories_ = {j: np.unique(X[~np.isnan(X[:, j]), j]) for j in columns}

    def _transform(self, X: Table) -> Table:
        width = X.shape[1] + sum(map(len, self.categories_.values()))
        check_fits_in_memory((len(X), width), "The table of indicators")
        values, labels = np.asarray(X), X.labels
        parts, names, done = [], [], 0
        for j, categories in self.categories_.items():
            first = int(len(categories) == 2 or (self.drop_first and len(categories) > 1))
            is_category = values[:, [j]] == categories
            known = is_category.any(axis=1, keepdims=True)
            parts += [values[:, done:j], np.where(known, is_category[:, first:], np.nan)]
            names += [*labels[done:j], *(f"{labels[j]}={word}" for word in self._words(j)[first:])]
            done = j + 1
        if not parts:
            return X
        coded = np.hstack([*parts, values[:, done:]])
        return Table(coded, [*names, *labels[done:]], None, X.row_names)

    def _words(self, j: int) -> list[str]:
        levels = self.levels_.get(j)
        return [levels[int(c)] if levels else word_for(c) for c in self.categories_[j].tolist()]

    def _describe(self) -> str:
        lines = [f"{self.feature_names_[j]}: {listing(self._words(j))}" for j in self.categories_]
        return "\n".join(lines) or "No column is categorical."
