"""Fill missing values, with what the learning set says and nothing from other new cases.

A category is filled with the commonest, be it one column or a set of indicators.

Definition: tests/definitions/preprocessing.py. Properties: tests/spec/test_preprocessing.py.
"""

import numpy as np

from classics.core.checks import check_choice, check_count
from classics.core.models import Transformer
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.numerics.arrays import Array, blocks, ratio, squared_norms
from classics.numerics.columns import means_and_sds
from classics.numerics.gaps import best_allowed, medians
from classics.preprocessing.indicators import indicator_sets


class Impute(Transformer):
    """Fill with each feature's "median" or "mean", and a category with the commonest.

    A feature that the learning set never observed becomes 0 for every case.
    After `fit`: `fill_`, the value for each feature.
    """

    _accepts_missing = _accepts_categories = _fills_missing = True

    def __init__(self, strategy: str = "median") -> None:
        self.strategy = strategy

    def _learn(self, X: Array, y: Array) -> None:
        if check_choice(self.strategy, "strategy", ("median", "mean")) == "median":
            self.fill_ = medians(X)
        else:
            self.fill_, _ = means_and_sds(X)
        for j, commonest in commonest_categories(self._named(X)).items():
            self.fill_[j] = commonest
        self._never_seen = np.isnan(X).all(axis=0)

    def _transform(self, X: Table) -> Table:
        values = np.asarray(X)
        return X.with_values(np.where(np.isnan(values) | self._never_seen, self.fill_, values))

    def _describe(self) -> str:
        return matrix_table(self.fill_[:, None], self.feature_names_, ["filled with"])


class KNNImpute(Transformer):
    """Fill a cell from the k features most correlated with its own, among those the case has.

    On the standardised scale a neighbouring feature with correlation r and value z predicts
    r z, and the cell gets the mean of the k predictions. So units and signs do not matter.
    Correlations come from the learning set, where a missing value counts as the mean: two
    features that are seldom seen together look weakly related. Categories get the commonest.

    After `fit`: `sds_`, and `fill_`, the mean or commonest, which the neighbours then adjust.
    """

    _accepts_missing = _accepts_categories = _fills_missing = True
    _accepts_tiny_units = False

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def _learn(self, X: Array, y: Array) -> None:
        self._k = check_count(self.k, "k")
        self.fill_, self.sds_ = means_and_sds(X)
        for j, commonest in commonest_categories(self._named(X)).items():
            self.fill_[j], self.sds_[j] = commonest, 0.0  # like a constant, it has no neighbours
        is_missing = np.isnan(X)
        self._never_seen = is_missing.all(axis=0)

        # With centred columns U of length 1, the correlations are UᵀU. That may be too large to
        # keep, and U would give the cases away. So keep R of U = QR, for which RᵀR = UᵀU.
        U = np.where(is_missing, 0.0, X - self.fill_)
        U *= ratio(self.sds_ > 0, np.sqrt(squared_norms(U.T)))
        self._R = np.linalg.qr(U, mode="r")  # (min(n, p), p)

    def _transform(self, X: Table) -> Table:
        values, varies = np.asarray(X), self.sds_ > 0
        is_missing = np.isnan(values) | self._never_seen
        filled = np.where(is_missing, self.fill_, values)
        Z = (filled - self.fill_) * ratio(1.0, self.sds_)
        can_predict = ~is_missing & varies  # (n, p)

        incomplete = np.flatnonzero(is_missing.any(axis=0) & varies)
        for some in blocks(len(incomplete), X.shape[1], budget=2**20):
            features = incomplete[some]
            r = self._R[:, features].T @ self._R  # (features, p) correlations
            i, f = np.nonzero(is_missing[:, features])  # a cell is case i of features[f]
            neighbours, found = best_allowed(np.abs(r), f, can_predict, i, self._k)  # (cells, k)
            predictions = r[f[:, None], neighbours] * Z[i[:, None], neighbours]
            z = ratio((predictions * found).sum(axis=1), found.sum(axis=1))
            filled[i, features[f]] += self.sds_[features[f]] * z
        return X.with_values(filled)

    @property
    def means_(self) -> Array:
        """`fill_` under its other name."""
        return self.fill_

    def _describe(self) -> str:
        return f"Each missing value is filled from its {self._k} most correlated features."


def commonest_categories(X: Table) -> dict[int, float]:
    """For each column that codes a category, its value in the commonest; on a tie, the first."""
    values = np.asarray(X)
    commonest: dict[int, float] = {}
    for columns in indicator_sets(values, X.labels):
        indicators = values[:, columns][~np.isnan(values[:, columns[0]])]
        if len(indicators):
            is_on = indicators > indicators.min(axis=0)
            category = is_on @ np.arange(1, len(columns) + 1)  # 0 if it has no indicator
            example = np.argmax(category == np.bincount(category).argmax())
            commonest |= dict(zip(columns, indicators[example], strict=True))
    for j in X.levels:
        codes = values[~np.isnan(values[:, j]), j].astype(int)
        commonest[j] = int(np.bincount(codes, minlength=1).argmax())
    return commonest
