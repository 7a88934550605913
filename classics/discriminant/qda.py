"""Quadratic discriminant analysis (ESL 4.12): Gaussian classes, each with its own covariance.

    δ_k(x) = log π_k − log det Σ_k / 2 − (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) / 2,    P(k | x) ∝ exp δ_k(x)

Make any change in a subclass: for the class itself, `cross_validate` may use leave_one_out.py.
Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant import degenerate
from classics.discriminant.reports import describe_groups, wanted_columns
from classics.discriminant.sphering import MANY_FEATURES, sphere, sphere_large
from classics.numerics.arrays import Array, Data, log, squared_norms
from classics.numerics.frozen import read_only
from classics.numerics.moments import column_means, residuals


class QDA(LogOddsClassifier):
    """Quadratic discriminant analysis. It refuses a class whose covariance is singular.

    priors: the π_k. By default the classes' shares of the cases; or "equal"; or K numbers.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict_proba`
    is the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        counts, K = np.bincount(y), len(self.classes_)
        self.priors_ = class_priors(self.priors, self.classes_, counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        covariances = self._estimate_covariances(R, y)
        self._factorise(covariances, counts)

    def _estimate_covariances(self, R: Array, y: Array) -> Array:
        """(K, p, p): each class's Σ_k, with divisor n_k − 1. To shrink them, override this."""
        counts, p = np.bincount(y), R.shape[1]
        degenerate.refuse_huge_covariances(counts, p, self.classes_)
        covariances = np.empty((len(counts), p, p))
        for k, n_k in enumerate(counts):
            R_k = R[y == k]
            covariances[k] = R_k.T @ R_k / max(n_k - 1, 1)  # a class of one case gets 0
        return covariances

    def _factorise(self, covariances: Array, counts: Array | None = None) -> None:
        """Keep the Σ_k, and what δ_k needs of them. The counts only explain a refusal."""
        is_small = self.n_features_in_ <= MANY_FEATURES  # if not, a quicker way to as good an A
        A = sphere(covariances) if is_small else sphere_large(covariances)  # A_k A_kᵀ = Σ_k⁻¹
        # A singular Σ_k has no inverse, which shows as a column of zeros in A_k.
        degenerate.refuse_singular_classes(A, counts, self.classes_, self.feature_names_)
        self._covariances, self._A = covariances, A
        self._log_determinants = np.linalg.slogdet(covariances).logabsdet  # (K,): log det Σ_k

    def _log_odds(self, X: Array) -> Array:
        """(n, K): δ_k(x)."""
        delta = log(self.priors_) - self._log_determinants / 2 - self._squared_distances(X) / 2
        return degenerate.refuse_overflow(delta)

    @np.errstate(over="ignore", invalid="ignore")
    def _squared_distances(self, X: Array) -> Array:
        """(n, K): (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k), which is the squared length of (x − μ_k) A_k."""
        distances = [squared_norms((X - mean) @ self._A[k]) for k, mean in enumerate(self.means_)]
        return np.transpose(distances)

    # What a fitted model shows

    @property
    def covariances_(self) -> Array:
        """(K, p, p). To change them, assign a whole new array: the model then predicts from it."""
        if not hasattr(self, "_covariances"):  # a subclass may read them in `_learn`
            self._require_fit()
        return read_only(self._covariances)

    @covariances_.setter
    def covariances_(self, covariances: Data) -> None:
        p = self.n_features_in_
        self._factorise(degenerate.checked_covariances(covariances, self.classes_, p))

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        return np.sqrt(self._squared_distances(self._new_cases(X)).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return self.covariances_[:, columns][:, :, columns]

    def _describe(self) -> str:
        return describe_groups(self)
