"""Quadratic discriminant analysis: Gaussian classes, each with its own covariance.

Σ_k is the scatter of class k divided by n_k − 1. It has p (p + 1) / 2 free entries, and can
be inverted only if the class has more cases than features.
"""

import numpy as np

from classics.core.text import listing, quoted
from classics.discriminant import leave_one_out
from classics.discriminant.rule import GaussianClassifier, gaussian_posteriors
from classics.discriminant.sphering import sphere, sphered_lengths
from classics.numerics.arrays import Array
from classics.numerics.moments import Moments


class QDA(GaussianClassifier):
    """Quadratic discriminant analysis.

    After `fit`: `priors_`, `means_` (K × p) and `covariances_` (K × p × p).

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def _scatter_matrices(self, n: int, p: int, K: int) -> int:
        return K if K * p < n else 0  # otherwise some class is too small, and is refused below

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        p = X.shape[1]
        if moments.counts.min() <= p:
            k = int(moments.counts.argmin())
            raise self._refusal(k, f"it has {moments.counts[k]} cases for {p} features")
        if not moments.squares.all():
            k = int(moments.squares.min(axis=1).argmin())
            constant = listing(self.feature_names_[moments.squares[k] == 0])
            raise self._refusal(k, f"{constant} does not vary in it")

        self.covariances_ = moments.scatters / (moments.counts - 1)[:, None, None]
        self._spherings = sphere(self.covariances_)
        pivots, variances = self._spherings.pivots, self._spherings.variances
        if not pivots.all():
            raise self._refusal(int(pivots[:, 0].argmin()), "the features are collinear in it")
        self._log_determinants = np.log(pivots * variances).sum(axis=1)

    def _squared_lengths(self, k: int, differences: Array) -> Array:
        return sphered_lengths(differences, self._spherings.matrix[k])

    def _covariances(self, columns: list[int]) -> Array:
        return self.covariances_[:, columns][:, :, columns]

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        terms, exact = leave_one_out.qda(self._distances(X), y, self._moments, self._spherings)
        priors = leave_one_out.priors(self, y)
        return gaussian_posteriors(terms, self._log_determinants, priors), exact

    def _refusal(self, k: int, reason: str) -> ValueError:
        return ValueError(
            f"QDA cannot invert the covariance of class {quoted(self.classes_[k])}: {reason}. "
            "Use fewer features, or DQDA or LDA."
        )
