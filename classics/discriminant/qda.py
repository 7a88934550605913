"""Quadratic discriminant analysis: Gaussian classes, each with its own covariance Σ_k.

    log P(k | x) = log π_k − (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) / 2 − log det Σ_k / 2 + constant

Σ_k is never inverted. It is "sphered", by a matrix A_k with A_k A_kᵀ = Σ_k⁻¹, so that the
Mahalanobis distance above is the squared length of (x − μ_k) A_k.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant.degenerate import refuse_singular_classes, refuse_small_classes
from classics.discriminant.reports import describe_groups, wanted_columns
from classics.numerics.arrays import Array, Data, log
from classics.numerics.centres import sphered_distances
from classics.numerics.frozen import read_only
from classics.numerics.moments import class_moments, residuals
from classics.numerics.sphering import sphere


class QDA(LogOddsClassifier):
    """Quadratic discriminant analysis. Every class needs more cases than there are features.

    After `fit`: `priors_`, `means_` (K × p) and `covariances_` (K × p × p).
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        moments = class_moments(X, y)
        refuse_small_classes(moments.counts, X.shape[1], self.classes_)
        self.priors_ = class_priors(self.priors, self.classes_, moments.counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = moments.means  # (K, p)

        R = residuals(X, y, moments)  # (n, p): each case minus its class mean
        covariances = []
        for k, n_k in enumerate(moments.counts):
            R_k = R.compress(y == k, axis=0)  # (n_k, p): the rows of class k
            covariances.append(R_k.T @ R_k / (n_k - 1))
        self.covariances_ = np.array(covariances)  # (K, p, p); the setter below spheres them

    def _log_odds(self, X: Array) -> Array:
        A, log_determinants = self._sphering.matrix, self._sphering.log_determinant
        distances = sphered_distances(X, self.means_, A)  # (n, K): |(x − μ_k) A_k|²
        return log(self.priors_) - log_determinants / 2 - distances / 2

    @property
    def covariances_(self) -> Array:
        """(K, p, p). To change them, assign a whole new array: the model then predicts from it."""
        return read_only(self._covariances)

    @covariances_.setter
    def covariances_(self, covariances: Array) -> None:
        covariances = np.array(covariances, dtype=float)
        K, p = self.means_.shape
        if covariances.shape != (K, p, p) or not np.isfinite(covariances).all():
            raise ValueError(f"covariances_ must be {K} × {p} × {p} finite numbers.")
        sphering = sphere(covariances)
        refuse_singular_classes(sphering, self.classes_, self.feature_names_)
        self._covariances, self._sphering = covariances, sphering

    # What a fitted model shows

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        distances = sphered_distances(self._new_cases(X), self.means_, self._sphering.matrix)
        return np.sqrt(distances.min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        return self.covariances_[:, columns][:, :, columns]

    def _describe(self) -> str:
        return describe_groups(self)
