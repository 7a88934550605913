"""Linear discriminant analysis (ESL §4.3): Gaussian classes that share one covariance W.

The terms in x² are then the same in every class's log density, which leaves the linear

    δ_k(x) = xᵀ W⁻¹ μ_k − μ_kᵀ W⁻¹ μ_k / 2 + log π_k,        P(k | x) ∝ exp δ_k(x).

W is never inverted. Sphering gives A with A Aᵀ = W⁻¹, and S keeps the columns of a rotated A along
which the class means differ. Along the others x is equally far from every mean, so S Sᵀ in place
of W⁻¹ changes all the δ_k alike, and the probabilities not at all (ESL §4.3.3).

Make any change in a subclass: for the class itself, `cross_validate` may use leave_one_out.py.
Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

from typing import Any

import numpy as np

from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.discriminant import reports
from classics.discriminant.degenerate import with_perfect_directions
from classics.discriminant.fisher import discriminants, with_fixed_signs
from classics.discriminant.sphering import MANY_FEATURES, sphere, sphere_large, sphere_wide
from classics.numerics.arrays import Array, Data, log, squared_norms
from classics.numerics.centres import recentred
from classics.numerics.frozen import read_only
from classics.numerics.moments import column_means, column_squares, residuals


class LDA(LogOddsClassifier):
    """Linear discriminant analysis.

    priors: the π_k. By default the classes' shares of the cases; or "equal"; or K numbers.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict_proba`
    is the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.
    It predicts from `priors_`, `means_` and `scaling_`; its other estimates are read-only.
    """

    def __init__(self, priors: Priors = None, loss: Loss = None) -> None:
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        (n, p), K = X.shape, len(self.classes_)
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        degrees = max(n - K, 1)

        # Sphere the pooled covariance: find A with A Aᵀ = W⁻¹.
        if p <= MANY_FEATURES or p <= n:
            W = R.T @ R / degrees  # (p, p): the pooled covariance
            A = sphere(W) if p <= MANY_FEATURES else sphere_large(W)
        else:  # the same, without forming a huge W. To try another W here, remove this branch.
            A = sphere_wide(R / np.sqrt(degrees))
        self._rank = int(A.any(axis=0).sum())
        # If W is singular, put back any direction that varies between classes but not within.
        self._A = with_perfect_directions(A, X, R, self.means_)

        # Keep only Fisher's d ≤ K − 1 discriminants: the directions that the sphered means span.
        scaling, self._proportions = discriminants(self._A, self.means_, self.priors_)
        self._variances = column_squares(R) / degrees  # for the signs and the summary alone
        self.scaling_ = with_fixed_signs(scaling, self._variances, self.means_)  # (p, d)

    def _delta(self, X: Array, means: Array) -> Array:
        """(n, K): δ_k(x). Use these `means`, not `means_`: `_log_odds` moves the origin."""
        slopes = self._slopes(means)  # (K, p)
        intercepts = log(self.priors_) - np.vecdot(means, slopes) / 2  # (K,)
        return X @ slopes.T + intercepts

    def _slopes(self, means: Array) -> Array:
        """Row k is S Sᵀ μ_k, with S = `scaling_`, which does the work of W⁻¹ μ_k."""
        return means @ self.scaling_ @ self.scaling_.T

    def _log_odds(self, X: Array) -> Array:
        """δ_k(x) plus a term that all classes share, from moving the origin to a class mean."""
        return recentred(self._delta, X, self.means_)  # which saves digits on data far from 0

    # What a fitted model shows

    @property
    def centre_(self) -> Array:
        """(p,): where the scores of `transform` are 0."""
        self._require_fit()
        return read_only(self.priors_ @ self.means_)

    @property
    def coef_(self) -> Array:
        """(K, p): the softmax of `X @ coef_.T + intercept_` is `predict_proba`.

        Two classes have one row, which gives the log odds of the second against the first.
        """
        self._require_fit()
        slopes = self._slopes(self.means_ - self.centre_)
        return read_only(np.diff(slopes, axis=0) if len(slopes) == 2 else slopes)

    @property
    def intercept_(self) -> Array:
        """(K,), or (1,) for two classes: see `coef_`."""
        at_centre = self._delta(np.zeros_like(self.centre_), self.means_ - self.centre_)
        at_centre = np.diff(at_centre) if len(at_centre) == 2 else at_centre
        return read_only(at_centre - self.coef_ @ self.centre_)

    @property
    def proportion_of_trace_(self) -> Array:
        """Each discriminant's share of the variance between classes."""
        self._require_fit()
        return read_only(self._proportions)

    @property
    def rank_(self) -> int:
        """The rank of W."""
        self._require_fit()
        return self._rank

    def transform(self, X: Data) -> Array:
        """(n, d): the scores on Fisher's discriminants, which have unit variance within classes."""
        return reports.named_scores(self, (self._new_cases(X) - self.centre_) @ self.scaling_)

    def fit_transform(self, X: Data, y: Data) -> Array:
        """Fit, then score the same cases."""
        return self.fit(X, y).transform(X)

    def boundary(self, first: Any, second: Any) -> tuple[Array, float]:
        """(w, c) such that the rule prefers the first class to the second where w·x + c > 0."""
        return reports.flat_boundary(self, first, second, self._slopes)

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean.

        Far from every mean a posterior is an extrapolation, however near 1 it is.
        """
        X = self._new_cases(X)
        return np.sqrt(np.min([squared_norms((X - mean) @ self._A) for mean in self.means_], 0))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        columns, sds = reports.wanted_columns(self, features), np.sqrt(self._variances)[:, None]
        root = (sds * np.linalg.pinv(sds * self._A, 1e-13).T)[columns]  # A⁻ᵀ, and W = A⁻ᵀ A⁻¹
        return np.array([root @ root.T] * len(self.classes_))

    def _describe(self) -> str:
        return reports.describe_lda(self, self._variances)
