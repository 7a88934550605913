"""Fill missing values, with what the learning set says and nothing from other new cases."""

import numpy as np

from classics.core.checks import check_choice, check_count
from classics.core.models import Transformer
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.numerics.arrays import Array, blocks, ratio, squared_norms, without_rounding_noise
from classics.numerics.columns import means_and_sds


def medians(X: Array) -> Array:
    """The median of each column's observed values, or 0 if it has none."""
    ordered = np.sort(X, axis=0)  # NaN goes last
    counts, columns = len(X) - np.isnan(X).sum(axis=0), np.arange(X.shape[1])
    return np.nan_to_num(ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2


class Impute(Transformer):
    """Fill with each feature's "median" or "mean", and a category with the commonest.

    A feature that the learning set never observed becomes 0 for every case.
    After `fit`: `fill_`, the value for each feature.

    Definition: tests/definitions/preprocessing.py. Properties: tests/spec/test_preprocessing.py.
    """

    _accepts_missing = _accepts_categories = _fills_missing = True

    def __init__(self, strategy: str = "median") -> None:
        self.strategy = strategy

    def _learn(self, X: Array, y: Array) -> None:
        by_median = check_choice(self.strategy, "strategy", ("median", "mean")) == "median"
        self._learn_fill(X, medians(X) if by_median else means_and_sds(X)[0])

    def _learn_fill(self, X: Array, centres: Array) -> None:
        self.fill_ = centres.copy()
        self._never_seen = np.isnan(X).all(axis=0)
        for j in self.levels_:
            self.fill_[j] = np.bincount(X[~np.isnan(X[:, j]), j].astype(int), minlength=1).argmax()

    def _transform(self, X: Table) -> Table:
        values = np.asarray(X)
        return X.with_values(np.where(np.isnan(values) | self._never_seen, self.fill_, values))

    def _describe(self) -> str:
        return matrix_table(self.fill_[:, None], self.feature_names_, ["filled with"])


class KNNImpute(Impute):
    """Fill a cell from the k features most correlated with its own, among those the case has.

    On the standardised scale a neighbouring feature with correlation r and value z predicts
    r z, and the cell gets the mean of the k predictions. So units and signs do not matter.
    Correlations come from the learning set, where a missing value counts as the mean: two
    features that are seldom seen together look weakly related. Categories get the commonest.

    Definition: tests/definitions/preprocessing.py. Properties: tests/spec/test_preprocessing.py.
    """

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def _learn(self, X: Array, y: Array) -> None:
        check_count(self.k, "k")
        self.means_, self.sds_ = means_and_sds(X)
        self.sds_[list(self.levels_)] = 0.0  # like a constant: it has no neighbours and is none
        self._learn_fill(X, self.means_)
        Z = np.nan_to_num(ratio(X - self.means_, self.sds_).T, copy=False)  # (p, n)
        self._directions = ratio(Z, np.sqrt(squared_norms(Z))[:, None])

    def _transform(self, X: Table) -> Table:
        filled = super()._transform(X)
        varies = self.sds_ > 0
        Z = np.where(varies, ratio(np.asarray(X) - self.means_, self.sds_), np.nan)
        incomplete = np.flatnonzero(np.isnan(Z).any(axis=0) & varies)
        for some in blocks(len(incomplete), X.shape[1], budget=2**20):
            features = incomplete[some]
            correlations = self._directions[features] @ self._directions.T  # (features, p)
            row, which = np.nonzero(np.isnan(Z[:, features]))
            j = features[which]
            filled[row, j] += self.sds_[j] * _mean_prediction(Z, row, correlations, which, self.k)
        return filled

    def _describe(self) -> str:
        return f"Each missing value is filled from its {self.k} most correlated features."


def _mean_prediction(Z: Array, row: Array, correlations: Array, which: Array, k: int) -> Array:
    """For each cell, the mean of r z over the k strongest features that its row has observed.

    They are nearly always among the few strongest of all, so the search starts there, and
    widens only for the cells that come up short.
    """
    p = Z.shape[1]
    predictions = np.zeros(len(row))
    pending, width = np.arange(len(row)), 3 * k
    while len(pending):
        features, local = np.unique(which[pending], return_inverse=True)
        candidates = _strongest(correlations[features], min(width, p))
        short = np.zeros(len(pending), dtype=bool)
        for part in blocks(len(pending), width, budget=2**20):
            cells, columns = pending[part, None], candidates[local[part]]
            votes = correlations[which[cells], columns] * Z[row[cells], columns]
            observed = ~np.isnan(votes)
            used = observed & (observed.cumsum(axis=1) <= k)
            predictions[cells[:, 0]] = ratio(votes.sum(axis=1, where=used), used.sum(axis=1))
            short[part] = (used.sum(axis=1) < k) & (width < p)
        pending, width = pending[short], 4 * width
    return predictions


def _strongest(correlations: Array, width: int) -> Array:
    """The columns of each row's largest absolute values, in order; ties go to the earliest."""
    strength = np.abs(correlations)
    least = np.partition(strength, -width, axis=1)[:, [-width]]
    row, column = np.divmod(np.flatnonzero(strength >= least * (1 - 1e-9)), strength.shape[1])
    order = np.lexsort((-without_rounding_noise(strength[row, column]), row))
    first = np.searchsorted(row, np.arange(len(strength)))
    return column[order][first[:, None] + np.arange(width)]
