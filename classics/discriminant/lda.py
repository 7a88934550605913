"""Linear discriminant analysis: Gaussian classes that share one covariance.

That covariance is estimated by W, the scatter about the class means divided by n − K.
The fit takes two steps, as in R's MASS.

1. Sphere: change coordinates so that W becomes the identity.
2. Rotate: the K sphered means span at most K − 1 dimensions. Their principal axes,
   weighted by the priors, are Fisher's discriminants: the directions with the largest
   ratio of variance between classes to variance within.

Along every other direction a case is equally far from all the means, so the posteriors
depend only on its discriminant scores. They are linear in x, and ExpandedRule in rule.py
computes them.
"""

from typing import Any

import numpy as np

from classics.core.checks import warn
from classics.core.table import Table
from classics.core.text import listing, matrix_table, named_numbers, sections
from classics.discriminant import leave_one_out
from classics.discriminant.rule import LinearRule, gaussian_log_odds, gaussian_posteriors
from classics.discriminant.sphering import perfect_features, sphere_within_classes, sphered_lengths
from classics.numerics.arrays import (
    TIE,
    Array,
    Data,
    blocks,
    ratio,
    without_rounding_noise,
)
from classics.numerics.moments import Moments


def distances_to_centres(scores: Array, centres: Array) -> Array:
    """(..., n, K) squared Euclidean distances from (..., n, d) scores to (..., K, d) centres."""
    differences = np.ascontiguousarray(scores.mT)[..., None, :, :] - centres[..., None]
    return np.einsum("...kdn,...kdn->...kn", differences, differences).mT


class Discriminants:
    """Scores on the discriminant variables, for the models that have `scaling_`."""

    centre_: Array
    means_: Array
    scaling_: Array

    def _project(self, X: Array) -> Array:
        scores = np.empty((len(X), self.scaling_.shape[1]))
        for rows in blocks(*X.shape):
            scores[rows] = (X[rows] - self.centre_) @ self.scaling_
        return scores

    def _score_distances(self, scores: Array) -> Array:
        centres = self._project(self.means_)
        distances = np.empty((len(centres), len(scores))).T
        for rows in blocks(len(scores), centres.size):
            distances[rows] = distances_to_centres(scores[rows], centres)
        return distances

    @property
    def _score_names(self) -> list[str]:
        return [f"LD{d + 1}" for d in range(self.scaling_.shape[1])]

    def transform(self: Any, X: Data) -> Array:
        """(n, discriminants): the scores, with unit variance under the fitted covariance."""
        scores = self._project(self._new_cases(X))
        return scores if self._names is None else Table(scores, self._score_names)

    def fit_transform(self: Any, X: Data, y: Data) -> Array:
        """Fit, then score the same cases."""
        return self.fit(X, y).transform(X)


class LDA(Discriminants, LinearRule):
    """Linear discriminant analysis.

    After `fit`: `priors_`, `means_` (K × p), `scaling_` (p × discriminants),
    `proportion_of_trace_` (each discriminant's share of the variance between classes),
    `centre_` (where the scores are 0) and `rank_` (of W).

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def _scatter_matrices(self, n: int, p: int, K: int) -> int:
        return 1 if p <= n else 0

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        self.centre_ = self.priors_ @ self.means_
        centred_means = self.means_ - self.centre_  # (K, p)

        self._within = sphere_within_classes(X, y, moments)
        self._sphering = self._with_perfect_features(self._within.matrix, centred_means)
        self.rank_ = int(np.count_nonzero(self._within.pivots))

        between = np.sqrt(self.priors_)[:, None] * (centred_means @ self._sphering)
        _, spread, axes = np.linalg.svd(between, full_matrices=False)
        d = min(np.count_nonzero(spread > TIE * spread[0]), len(self.classes_) - 1)
        self.scaling_ = self._with_fixed_signs(self._sphering @ axes[:d].T)
        self.proportion_of_trace_ = spread[:d] ** 2 / (spread[:d] ** 2).sum()
        self._warn_if_directions_are_lost(centred_means, moments)

    def _squared_lengths(self, k: int, differences: Array) -> Array:
        return sphered_lengths(differences, self._sphering)

    def _solve(self, vectors: Array) -> Array:
        """W⁻¹ v, less a part that is the same for all the class means."""
        return vectors @ self.scaling_ @ self.scaling_.T

    def _log_odds_from_distances(self, X: Array) -> Array:
        return gaussian_log_odds(self._score_distances(self._project(X)), 0.0, self.priors_)

    def _covariances(self, columns: list[int]) -> Array:
        root = self._within.root()[columns]
        return root @ root.T

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        distances, exact = leave_one_out.lda(X, y, self._moments, self._within)
        priors = leave_one_out.priors(self, y)
        return gaussian_posteriors(distances, 0.0, priors), exact

    def _with_fixed_signs(self, scaling: Array) -> Array:
        """Signs are arbitrary: make the largest standardised coefficient of each positive."""
        sizes = without_rounding_noise(np.abs(scaling.T) * np.sqrt(self._within.variances))
        if len(self._perfect):
            sizes[:, self._perfect] = np.abs(scaling[self._perfect].T) * self._perfect_sds
        leading = scaling[sizes.argmax(axis=1), np.arange(len(sizes))]
        return np.where(leading < 0, -scaling, scaling)

    def _with_perfect_features(self, sphering: Array, centred_means: Array) -> Array:
        """Add the directions in which the means differ on features with no variance within."""
        self._perfect, variances = perfect_features(self._moments)
        if len(self._perfect) == 0:
            return sphering
        self._perfect_sds = np.sqrt(variances)
        basis, _ = np.linalg.qr((centred_means[:, self._perfect] / self._perfect_sds).T)
        extra = np.zeros((len(sphering), basis.shape[1]))
        extra[self._perfect] = basis / self._perfect_sds[:, None]
        return np.hstack([sphering, extra])

    def _warn_if_directions_are_lost(self, centred_means: Array, moments: Moments) -> None:
        """Dropping a direction is harmless unless the class means differ along it."""
        varying = np.count_nonzero(self._within.variances)
        if self.rank_ == varying:
            return
        advice = "LDA ignores the directions that this loses. Select fewer features, or use DLDA."
        if varying > moments.degrees_of_freedom:
            warn(f"There are more features than cases to estimate their covariance. {advice}")
            return
        kept = (centred_means @ self._within.matrix) @ self._within.root().T
        lost = ratio(np.abs(centred_means - kept), np.sqrt(self._within.variances)).max(axis=0)
        if (lost > 1e-3).any():
            names = listing(self.feature_names_[lost > 1e-3])
            warn(f"The features {names} are collinear within classes. {advice}")

    def _describe(self) -> str:
        scaling = matrix_table(self.scaling_, self.feature_names_, self._score_names)
        trace = named_numbers(self.proportion_of_trace_.round(4), self._score_names)
        p, perfect = self.n_features_in_, listing(self.feature_names_[self._perfect])
        return sections(
            super()._describe(),
            f"Coefficients of linear discriminants:\n{scaling}" if self._score_names else "",
            f"Proportion of trace:\n{trace}" if len(self._score_names) > 1 else "",
            f"The covariance of the {p} features has rank {self.rank_}." if self.rank_ < p else "",
            f"Constant within classes, and so decisive: {perfect}." if perfect else "",
        )
