"""Linear discriminant analysis: Gaussian classes that share one covariance W.

    log P(k | x) = log π_k − (x − μ_k)ᵀ W⁻¹ (x − μ_k) / 2 + constant

W is never inverted. As in R's MASS, the distance is measured in new coordinates:

1. Sphere: find A with Aᵀ W A = I. For x A, Mahalanobis distance is Euclidean distance.
2. Project: the K sphered means span at most K − 1 directions, Fisher's discriminants. Along any
   other, a case is equally far from all the means, so only its scores on these matter.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

from typing import Any

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant.degenerate import with_perfect_directions
from classics.discriminant.fisher import discriminants
from classics.discriminant.reports import describe_lda, flat_boundary, named_scores, wanted_columns
from classics.numerics.arrays import Array, Data, log, squared_norms
from classics.numerics.centres import project, relative_distances, sphered_distances
from classics.numerics.frozen import read_only
from classics.numerics.moments import class_moments, residuals
from classics.numerics.sphering import cross_products, sphere


class LDA(LogOddsClassifier):
    """Linear discriminant analysis.

    After `fit` it predicts from `priors_`, `means_` (K × p) and `scaling_` (p × discriminants).
    Read-only: `coef_`, `intercept_`, `centre_`, `proportion_of_trace_` and `rank_`.
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        n, K = len(y), len(self.classes_)
        moments = class_moments(X, y)
        self.priors_ = class_priors(self.priors, self.classes_, moments.counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = moments.means  # (K, p)

        R = residuals(X, y, moments)  # (n, p): each case minus its class mean
        W = cross_products(R, divisor=n - K)  # (p, p): the pooled covariance, Rᵀ R / (n − K)

        # Step 1: Aᵀ W A = I. Only a singular W has perfect directions.
        self._sphering = sphere(W)
        self._A = with_perfect_directions(self._sphering.matrix, X, R, self.means_)
        # Step 2: the (p, d) discriminants, A times the principal axes of the sphered means.
        self.scaling_, self._proportions = discriminants(self._A, moments, self.priors_)

    def _log_odds(self, X: Array) -> Array:
        scores, mean_scores = self._project(X), self._project(self.means_)  # (n, d), (K, d)
        # (n, K): |scores − mean_scores_k|², less the terms in x², which all classes share
        distances = relative_distances(scores, mean_scores)
        return log(self.priors_) - distances / 2

    def _project(self, X: Array) -> Array:
        return project(X, self.centre_, self.scaling_)  # (X − centre_) @ scaling_

    # What a fitted model shows

    @property
    def centre_(self) -> Array:
        """(p,): where the scores are 0."""
        return read_only(self.priors_ @ self.means_)

    @property
    def coef_(self) -> Array:
        """(K, p): `X @ coef_.T + intercept_` are the log odds. Two classes have one row."""
        slopes = self._project(self.means_) @ self.scaling_.T  # W⁻¹ (μ_k − centre)
        return read_only(np.diff(slopes, axis=0) if len(slopes) == 2 else slopes)

    @property
    def intercept_(self) -> Array:
        """(K,); for two classes (1,), in the log odds of the second against the first."""
        at_centre = log(self.priors_) - squared_norms(self._project(self.means_)) / 2
        at_centre = np.diff(at_centre) if len(at_centre) == 2 else at_centre
        return read_only(at_centre - self.coef_ @ self.centre_)

    @property
    def proportion_of_trace_(self) -> Array:
        """Each discriminant's share of the variance between classes."""
        return read_only(self._proportions)

    @property
    def rank_(self) -> int:
        """The rank of W."""
        return int(self._sphering.rank)

    def transform(self, X: Data) -> Array:
        """(n, discriminants): the scores, which have unit variance within classes."""
        return named_scores(self, self._project(self._new_cases(X)))

    def fit_transform(self, X: Data, y: Data) -> Array:
        """Fit, then score the same cases."""
        return self.fit(X, y).transform(X)

    def boundary(self, first: Any, second: Any) -> tuple[Array, float]:
        """(w, c) such that the rule prefers the first class to the second where w·x + c > 0."""
        return flat_boundary(self, first, second, lambda gap: gap @ self.scaling_ @ self.scaling_.T)

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean.

        Far from every mean a posterior is an extrapolation, however near 1 it is.
        """
        return np.sqrt(sphered_distances(self._new_cases(X), self.means_, self._A).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns = wanted_columns(self, features)
        root = self._sphering.root()[columns]
        return np.array([root @ root.T] * len(self.classes_))

    def _describe(self) -> str:
        return describe_lda(self, self._sphering.diagonal)
