"""The Gaussian discriminant rule, which all the methods of this folder share.

If class k has the prior π_k and the density N(μ_k, Σ_k), Bayes' theorem gives

    log P(k | x) = log π_k − d_k(x) / 2 − log det Σ_k / 2 + constant,

where d_k(x) = (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) is the squared Mahalanobis distance. With equal
priors this is the maximum-likelihood rule. The methods differ only in their Σ_k:

                    full      diagonal
    one for all     LDA       DLDA
    one a class     QDA       DQDA
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import find_class
from classics.core.decision import Loss, Priors, checked_loss, class_priors, loss_matrix, softmax
from classics.core.models import LogOddsClassifier
from classics.core.table import find_columns
from classics.core.text import matrix_table, named_numbers, sections
from classics.numerics.arrays import Array, Data, blocks, linear_scores, log
from classics.numerics.moments import Moments, class_moments

FAR = 1e300  # distances that overflow are all taken to be this
NEAR = 1e4  # terms of this size cancel with an error of about 1e-12


def gaussian_log_odds(distances: Array, log_determinants: Any, priors: Array) -> Array:
    """(..., n, K) log posteriors, but for a constant, from squared distances of the same shape."""
    return np.fmin(distances, FAR) / -2 + (log(priors) - log_determinants / 2)


def gaussian_posteriors(distances: Array, log_determinants: Any, priors: Array) -> Array:
    """(..., n, K) posteriors, from squared distances of the same shape."""
    return softmax(gaussian_log_odds(distances, log_determinants, priors))


class GaussianClassifier(LogOddsClassifier):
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
        self.loss_ = checked_loss(self.loss, self.classes_)
        self._learn_covariance(X, y, self._moments)

    def _scatter_matrices(self, n: int, p: int, K: int) -> int:
        """How many p × p matrices the covariance needs."""
        return 0

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        raise NotImplementedError

    def _squared_lengths(self, k: int, differences: Array) -> Array:
        """vᵀ Σ_k⁻¹ v for each row v, which may be overwritten."""
        raise NotImplementedError

    def _covariances(self, columns: list[int]) -> Array:
        raise NotImplementedError

    def _distances(self, X: Array) -> Array:
        distances = np.empty((len(self.classes_), len(X)))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(len(X), X.shape[1], at_least=32):
                # NumPy is slow along short rows, so lay those out by column.
                cases = np.asfortranarray(X[rows]) if X.shape[1] < 64 else X[rows]
                for k, mean in enumerate(self.means_):
                    distances[k, rows] = self._squared_lengths(k, cases - mean)
        return distances.T

    def _log_odds(self, X: Array) -> Array:
        return self._log_odds_from_distances(X)

    def _log_odds_from_distances(self, X: Array) -> Array:
        return gaussian_log_odds(self._distances(X), self._log_determinants, self.priors_)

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


class Expansion(NamedTuple):
    """The parts of the log odds that do not depend on x."""

    centre: Array | None  # None for 0
    slopes: Array  # (K, p)
    constants: Array  # (K,)


class ExpandedRule(GaussianClassifier):
    """Scores all the classes by one matrix product, by expanding the square about a centre c.

    With z = x − c and g_k = μ_k − c,

        −d_k / 2 = −zᵀ Σ_k⁻¹ z / 2 + zᵀ Σ_k⁻¹ g_k − g_kᵀ Σ_k⁻¹ g_k / 2.

    If the means are far from c these terms cancel each other's digits. So c is 0 if that is near
    enough, or else the overall mean; and failing that the distances are measured class by class.
    """

    def _learn(self, X: Array, y: Array) -> None:
        # Filled at the first prediction, which must not add attributes to a fitted estimator.
        self._expansion: list[Expansion | None] = []
        super()._learn(X, y)

    def _solve(self, vectors: Array) -> Array:
        """Σ_k⁻¹ times the k-th row."""
        raise NotImplementedError

    def _curved_terms(self, Z: Array) -> Any:
        """(K, n): zᵀ Σ_k⁻¹ z, or 0 if the classes share it."""
        return 0.0

    def _expand(self) -> Expansion | None:
        for centre in (None, self.priors_ @ self.means_):
            gaps = self.means_ if centre is None else self.means_ - centre
            slopes = self._solve(gaps)
            sizes = np.abs(slopes)
            cannot_overflow = sizes.max() < 1e100  # even at the largest x that is accepted
            if cannot_overflow and np.vecdot(np.abs(gaps), sizes).max() <= NEAR:
                at_centre = np.vecdot(gaps, slopes), self._log_determinants
                return Expansion(centre, slopes, gaussian_log_odds(*at_centre, self.priors_))
        return None

    def _log_odds(self, X: Array) -> Array:
        if not self._expansion:
            self._expansion.append(self._expand())
        if self._expansion[0] is None:
            return self._log_odds_from_distances(X)
        centre, slopes, constants = self._expansion[0]
        Z = X if centre is None else X - centre
        scores = linear_scores(slopes, Z)
        scores += constants[:, None] - self._curved_terms(Z) / 2
        return scores.T


class LinearRule(ExpandedRule):
    """With one Σ for all classes the terms in x² cancel, and the boundaries are flat."""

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
