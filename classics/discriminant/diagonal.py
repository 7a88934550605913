"""The diagonal rules: Gaussian classes, within which the features are independent.

    log P(k | x) = log π_k − Σ_j (x_j − μ_kj)² / 2σ²_kj − Σ_j log σ²_kj / 2 + constant

The assumption is false for genes, but it leaves p variances to estimate in place of
p (p + 1) / 2 covariances, and with few cases that gains more than it loses.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

from typing import Any

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant.degenerate import with_perfect_features
from classics.discriminant.reports import describe_diagonal, flat_boundary, wanted_columns
from classics.numerics.arrays import Array, Data, log, ratio
from classics.numerics.centres import relative_distances, squared_distances
from classics.numerics.moments import Moments, class_moments


def pooled_variances(moments: Moments) -> Array:
    """(p,): each feature's sum of squares about the class means, divided by n − K."""
    n, K = moments.counts.sum(), len(moments.counts)
    variances = moments.squares.sum(axis=0) / max(n - K, 1)
    return with_perfect_features(variances, moments.means)  # changes only variances of 0


class DLDA(LogOddsClassifier):
    """Diagonal linear discriminant analysis: the classes share their variances.

    After `fit`: `priors_`, `means_` (K × p) and `variances_` (p).
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        moments = class_moments(X, y)
        self.priors_ = class_priors(self.priors, self.classes_, moments.counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = moments.means  # (K, p)
        self.variances_ = pooled_variances(moments)  # (p,)

    def _log_odds(self, X: Array) -> Array:
        precisions = ratio(1, self.variances_)  # 1 / σ²_j; 0 for a constant, which is ignored
        # (n, K): Σ_j (x_j − μ_kj)² / σ²_j, less the terms in x², which all classes share
        distances = relative_distances(X, self.means_, precisions)
        return log(self.priors_) - distances / 2

    # What a fitted model shows

    def boundary(self, first: Any, second: Any) -> tuple[Array, float]:
        """(w, c) such that the rule prefers the first class to the second where w·x + c > 0."""
        return flat_boundary(self, first, second, lambda gap: ratio(gap, self.variances_))

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        distances = squared_distances(self._new_cases(X), self.means_, ratio(1, self.variances_))
        return np.sqrt(distances.min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return np.array([np.diag(self.variances_[columns])] * len(self.classes_))

    def _describe(self) -> str:
        return describe_diagonal(self, self.variances_[None], ["pooled"])


class DQDA(LogOddsClassifier):
    """Diagonal quadratic discriminant analysis, or Gaussian naive Bayes: variances by class.

    Where a class shows no variance in a feature, as a class of one never does, it takes the
    pooled variance. A variance of 0 would claim a certainty that a few cases cannot give.

    After `fit`: `priors_`, `means_` and `variances_` (both K × p).
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        moments = class_moments(X, y)
        self.priors_ = class_priors(self.priors, self.classes_, moments.counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = moments.means  # (K, p)
        variances = ratio(moments.squares, moments.counts[:, None] - 1)  # (K, p)
        self.variances_ = np.where(variances > 0, variances, pooled_variances(moments))

    def _log_odds(self, X: Array) -> Array:
        precisions = ratio(1, self.variances_)  # 1 / σ²_kj; 0 for a constant, which is ignored
        distances = squared_distances(
            X, self.means_, precisions
        )  # (n, K): Σ_j (x_j − μ_kj)² / σ²_kj
        log_determinants = np.log(np.where(precisions > 0, self.variances_, 1)).sum(axis=1)  # (K,)
        return log(self.priors_) - log_determinants / 2 - distances / 2

    # What a fitted model shows

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        distances = squared_distances(self._new_cases(X), self.means_, ratio(1, self.variances_))
        return np.sqrt(distances.min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return np.array([np.diag(variances[columns]) for variances in self.variances_])

    def _describe(self) -> str:
        return describe_diagonal(self, self.variances_, self.classes_)
