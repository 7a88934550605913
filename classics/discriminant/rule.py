"""The Gaussian discriminant rule, which all the methods of this folder share.

If class k has the prior π_k and the density N(μ_k, Σ_k), Bayes' theorem gives

    log P(k | x) = log π_k − d_k(x) / 2 − log det Σ_k / 2 + constant,

where d_k(x) = (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) is the squared Mahalanobis distance. With equal
priors this is the maximum-likelihood rule. The methods differ only in their Σ_k:

                    full      diagonal
    one for all     LDA       DLDA
    one a class     QDA       DQDA
"""

from typing import Any

import numpy as np

from classics.core.arrays import Array, Data, blocks, log
from classics.core.checks import find_class
from classics.core.decision import Loss, Priors, class_priors, loss_matrix, softmax
from classics.core.models import ProbabilisticClassifier
from classics.core.moments import Moments, class_moments
from classics.core.table import find_columns
from classics.core.text import matrix_table, named_numbers, sections

FAR = 1e300  # distances that overflow are all taken to be this


def gaussian_posteriors(distances: Array, log_determinants: Any, priors: Array) -> Array:
    """(..., n, K) posteriors from squared distances of the same shape."""
    return softmax(log(priors) - (np.fmin(distances, FAR) + log_determinants) / 2)


class GaussianClassifier(ProbabilisticClassifier):
    """Estimates priors and means, and leaves the covariance to its subclass."""

    _log_determinants: Any = 0.0  # a term that all classes share may be left out

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        K = len(self.classes_)
        self._moments = class_moments(X, y, K, self._scatter_matrices(len(X), X.shape[1], K))
        self.means_ = self._moments.means
        self.priors_ = class_priors(self.priors, self.classes_, self._moments.counts)
        self.loss_ = None if self.loss is None else loss_matrix(self.loss, K)
        self._learn_covariance(X, y, self._moments)

    def _scatter_matrices(self, n: int, p: int, K: int) -> int:
        """How many p × p matrices the covariance needs."""
        return 0

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        raise NotImplementedError

    def _distances_to(self, k: int, X: Array) -> Array:
        """The squared Mahalanobis distance of each case to the mean of class k."""
        raise NotImplementedError

    def _covariances(self, columns: list[int]) -> Array:
        raise NotImplementedError

    def _distances(self, X: Array) -> Array:
        distances = np.empty((len(self.classes_), len(X)))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(len(X), X.shape[1], at_least=32):
                for k in range(len(self.classes_)):
                    distances[k, rows] = self._distances_to(k, X[rows])
        return distances.T

    def _probabilities(self, X: Array) -> Array:
        return gaussian_posteriors(self._distances(X), self._log_determinants, self.priors_)

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean.

        Far from every mean a posterior is an extrapolation, however near 1 it is.
        """
        return np.sqrt(self._distances(self._new_cases(X)).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        self._require_fit()
        wanted = range(self.n_features_in_) if features is None else features
        columns = find_columns(wanted, self.feature_names_)
        shape = (len(self.classes_), len(columns), len(columns))
        return np.broadcast_to(self._covariances(columns), shape).copy()

    def _describe(self) -> str:
        return sections(
            "Prior probabilities of groups:\n" + named_numbers(self.priors_, self.classes_),
            "Group means:\n" + matrix_table(self.means_, self.classes_, self.feature_names_),
        )


class LinearRule(GaussianClassifier):
    """With one Σ for all classes the terms in x² cancel, and the boundaries are flat."""

    def _solve(self, vector: Array) -> Array:
        """Σ⁻¹ vector"""
        raise NotImplementedError

    def boundary(self, first: Any, second: Any) -> tuple[Array, float]:
        """(w, c) such that the rule prefers the first class to the second where w·x + c > 0.

        w = Σ⁻¹ (μ_1 − μ_2). With equal priors the boundary passes through the midpoint of
        the means. Priors and losses shift it, and never turn it.
        """
        self._require_fit()
        a, b = find_class(first, self.classes_), find_class(second, self.classes_)
        stakes = self.priors_ * _cost_of_missing(loss_matrix(self.loss_, len(self.classes_)))
        if stakes[a] == 0 or stakes[b] == 0:
            raise ValueError("A class of prior or loss 0 is never predicted: it has no boundary.")
        w = self._solve(self.means_[a] - self.means_[b])
        midpoint = (self.means_[a] + self.means_[b]) / 2
        return w, float(np.log(stakes[a] / stakes[b]) - w @ midpoint)


def _cost_of_missing(loss: Array) -> Array:
    K = len(loss)
    regrets = (loss - loss.diagonal()[:, None])[~np.eye(K, dtype=bool)].reshape(K, K - 1)
    if (regrets != regrets[:, :1]).any() or (regrets < 0).any():
        raise ValueError(
            "Under this loss the boundaries are curved. They are flat when the cost of a "
            "mistake depends only on the true class."
        )
    return regrets[:, 0]
