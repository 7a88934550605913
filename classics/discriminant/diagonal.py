"""The diagonal rules: Gaussian classes, within which the features are independent.

The assumption is false for genes, but it leaves p variances to estimate in place of
p (p + 1) / 2 covariances, and with few cases that gains more than it loses.

Make any change in a subclass: for the class itself, `cross_validate` may use leave_one_out.py.
Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

from typing import Any

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant.degenerate import refuse_overflow, with_perfect_features
from classics.discriminant.reports import describe_diagonal, flat_boundary, wanted_columns
from classics.numerics.arrays import Array, Data, log, ratio
from classics.numerics.centres import recentred
from classics.numerics.moments import column_means, residuals


class DLDA(LogOddsClassifier):
    """Diagonal linear discriminant analysis (ESL 18.2): the classes share the variances σ²_j.

    In log π_k − Σ_j (x_j − μ_kj)² / 2σ²_j the terms in x² are then alike for all k, which leaves

        δ_k(x) = Σ_j x_j μ_kj / σ²_j − Σ_j μ_kj² / 2σ²_j + log π_k,     P(k | x) ∝ exp δ_k(x).

    priors: the π_k. By default the classes' shares of the cases; or "equal"; or K numbers.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict_proba`
    is the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        n, K = len(y), len(self.classes_)
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        variances = (R**2).sum(axis=0) / max(n - K, 1)  # (p,)
        # A variance of 0 becomes tiny if the class means differ, so that the feature decides.
        self.variances_ = with_perfect_features(variances, self.means_)

    def _delta(self, X: Array, means: Array) -> Array:
        """(n, K): δ_k(x). Use these `means`, not `means_`: `_log_odds` moves the origin."""
        slopes = ratio(means, self.variances_)  # (K, p): μ_kj / σ²_j, or 0 for a constant feature
        intercepts = log(self.priors_) - np.vecdot(means, slopes) / 2  # (K,)
        return X @ slopes.T + intercepts

    def _log_odds(self, X: Array) -> Array:
        """δ_k(x) plus a term that all classes share, from moving the origin to a class mean."""
        return recentred(self._delta, X, self.means_)  # which saves digits on data far from 0

    # What a fitted model shows

    def boundary(self, first: Any, second: Any) -> tuple[Array, float]:
        """(w, c) such that the rule prefers the first class to the second where w·x + c > 0."""
        return flat_boundary(self, first, second, lambda gap: ratio(gap, self.variances_))

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        X, precisions = self._new_cases(X), ratio(1, self.variances_)
        return np.sqrt(np.min([(X - mean) ** 2 @ precisions for mean in self.means_], axis=0))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return np.array([np.diag(self.variances_[columns])] * len(self.classes_))

    def _describe(self) -> str:
        return describe_diagonal(self, self.variances_[None], ["pooled"])


class DQDA(LogOddsClassifier):
    """Diagonal quadratic discriminant analysis, or Gaussian naive Bayes (ESL §6.6.3).

        δ_k(x) = log π_k − Σ_j log σ²_kj / 2 − Σ_j (x_j − μ_kj)² / 2σ²_kj,   P(k | x) ∝ exp δ_k(x)

    σ²_kj is the variance of feature j in class k, with divisor n_k − 1. If it is exactly 0:
    - where other classes vary, the pooled variance is used, since a few cases prove no certainty;
    - where none varies but their means differ, a tiny variance is used, so the feature decides;
    - where the feature is constant throughout, it stays 0, and its terms are left out of δ_k.

    priors: the π_k. By default the classes' shares of the cases; or "equal"; or K numbers.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict_proba`
    is the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        counts, n, K = np.bincount(y), len(y), len(self.classes_)
        self.priors_ = class_priors(self.priors, self.classes_, counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        squares = np.array([(R[y == k] ** 2).sum(axis=0) for k in range(K)])  # (K, p)
        variances = ratio(squares, counts[:, None] - 1)  # a class of one case gets 0

        # The rest only replaces variances of 0, as the list above says.
        pooled = squares.sum(axis=0) / max(n - K, 1)  # (p,)
        fallback = with_perfect_features(pooled, self.means_)
        self.variances_ = np.where(variances > 0, variances, fallback)  # (K, p)

    def _log_odds(self, X: Array) -> Array:
        """(n, K): δ_k(x)."""
        log_variances = np.log(np.where(self.variances_ > 0, self.variances_, 1))  # log 1 adds 0
        delta = log(self.priors_) - log_variances.sum(axis=1) / 2 - self._squared_distances(X) / 2
        return refuse_overflow(delta)

    @np.errstate(over="ignore", invalid="ignore")
    def _squared_distances(self, X: Array) -> Array:
        """(n, K): Σ_j (x_j − μ_kj)² / σ²_kj."""
        precisions = ratio(1, self.variances_)  # (K, p): 1 / σ²_kj, or 0 where σ²_kj is 0
        return np.transpose([(X - mean) ** 2 @ precisions[k] for k, mean in enumerate(self.means_)])

    # What a fitted model shows

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        return np.sqrt(self._squared_distances(self._new_cases(X)).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return np.array([np.diag(variances[columns]) for variances in self.variances_])

    def _describe(self) -> str:
        return describe_diagonal(self, self.variances_, self.classes_)
