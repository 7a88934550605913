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

    Columns of text are categorical, and `categorical` names or numbers others. Two
    categories need only the second's indicator. With more, all are kept, so that no answer
    depends on which comes first; `drop_first` gives R's coding, which an unpenalised
    regression or QDA needs. A missing category, or one that the learning set lacked, is
    NaN in all its indicators, which `Impute` fills with those of the commonest category.

    After `fit`: `categories_`, the values seen in each categorical column.
    """

    _accepts_missing = _accepts_categories = True

    def __init__(
        self, categorical: Sequence[int | str] | None = None, drop_first: bool = False
    ) -> None:
        self.categorical = categorical
        self.drop_first = drop_first

    def _learn(self, X: Array, y: Array) -> None:
        columns = set(self.levels_)  # those of text, which X holds as codes
        if self.categorical is not None:
            columns.update(find_columns(self.categorical, self.feature_names_))
        is_seen = {j: ~np.isnan(X[:, j]) for j in sorted(columns)}
        self.categories_ = {j: np.unique(X[rows, j]) for j, rows in is_seen.items()}

    def _transform(self, X: Table) -> Table:
        if not self.categories_:
            return X
        width = X.shape[1] + sum(map(len, self.categories_.values()))
        check_fits_in_memory((len(X), width), "The table of indicators")
        columns: list[Array] = []
        names: list[str] = []
        for j, (name, x) in enumerate(zip(X.labels, np.asarray(X).T, strict=True)):
            if j in self.categories_:
                first = self._first_kept(len(self.categories_[j]))
                is_category = x == self.categories_[j][:, None]  # (categories, n)
                is_known = is_category.any(axis=0)
                columns.extend(np.where(is_known, is_category[first:], np.nan))
                names.extend(f"{name}={word}" for word in self._words(j)[first:])
            else:
                columns.append(x)
                names.append(name)
        return Table(np.reshape(columns, (-1, len(X))).T, names, row_names=X.row_names)

    def _first_kept(self, n_categories: int) -> int:
        """1 if the first category goes without an indicator, else 0."""
        return int(n_categories == 2 or (self.drop_first and n_categories > 2))

    def _words(self, j: int) -> list[str]:
        if j in self.levels_:
            return [self.levels_[j][int(code)] for code in self.categories_[j]]
        return [word_for(value) for value in self.categories_[j].tolist()]

    def _describe(self) -> str:
        lines = [f"{self.feature_names_[j]}: {listing(self._words(j))}" for j in self.categories_]
        return "\n".join(lines) or "No column is categorical."


def indicator_sets(X: Array, names: Array) -> list[list[int]]:
    """The columns that code each category, known by their names `column=category`.

    They have at most two values, which scaling may have changed, and are missing together.
    """
    sets: dict[tuple[str, bytes], list[int]] = {}
    for j in [j for j, name in enumerate(names) if "=" in str(name)]:
        is_missing = np.isnan(X[:, j])
        if len(np.unique(X[~is_missing, j])) <= 2:
            sets.setdefault((names[j].partition("=")[0], is_missing.tobytes()), []).append(j)
    return list(sets.values())
