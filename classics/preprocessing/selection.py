"""Keep the features that separate the classes best, judged one at a time.

    BSS / WSS = Σ_k n_k (class mean − overall mean)² / Σ_i (x_i − its class mean)²

is the F statistic of a one-way analysis of variance, up to a factor common to all features.
Selection looks at the labels, so it belongs in a Pipeline, inside every split.
"""

from typing import Any

import numpy as np

from classics.core.checks import as_classes, check_count, find_class
from classics.core.models import Transformer
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.numerics.arrays import Array, Data, largest, ratio
from classics.numerics.frozen import read_only
from classics.numerics.moments import column_means, column_squares, differ, residuals


def bss_wss(X: Array, y: Array) -> Array:
    """Each feature's ratio: 0 if it is constant, ∞ if it varies only between classes."""
    counts = np.bincount(y)
    means = np.array([column_means(X[y == k]) for k in range(len(counts))])  # (K, p)
    shifted = means - means[0]  # the same spread in small numbers, which keep their digits
    overall = counts @ shifted / len(y)
    between = counts @ (shifted - overall) ** 2
    within = column_squares(residuals(X, y, means))  # Σ_i (X − means[y])²
    if within.all():
        return between / within
    return np.where((within == 0) & differ(means), np.inf, ratio(between, within))


class SelectFeatures(Transformer):
    """The k features of largest BSS/WSS, or all if there are fewer; ties go to the earliest.

    With `positive`, the ratio is that of this one class against all the rest.
    `fit` checks the data and calls `_learn`; `transform` checks new cases and calls `_transform`.
    After `fit`: `scores_` for every feature, and `selected_`, the kept positions, best first.

    Definition: tests/definitions/preprocessing.py. Properties: tests/spec/test_preprocessing.py.
    """

    def __init__(self, k: int = 10, positive: Any = None) -> None:
        self.k = k
        self.positive = positive

    def _learn(self, X: Array, labels: Data) -> None:
        classes, y = as_classes(labels, len(X))
        if self.positive is not None:
            y = (y == find_class(self.positive, classes, "positive")).astype(int)
        self._ratios = bss_wss(X, y)
        self.selected_ = largest(self._ratios, check_count(self.k, "k"))

    def _transform(self, X: Table) -> Table:
        return X[:, self.selected_]

    @property
    def scores_(self) -> Array:
        """(p,): each feature's BSS/WSS."""
        self._require_fit()
        return read_only(self._ratios)

    def _describe(self) -> str:
        names, scores = self.feature_names_[self.selected_], self.scores_[self.selected_, None]
        table = matrix_table(scores, names, ["BSS/WSS"], digits=4)
        return f"{len(names)} of {self.n_features_in_} features:\n{table}"
