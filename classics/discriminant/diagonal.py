"""The diagonal rules, which take the features to be independent within a class.

    d_k(x) = Σ_j (x_j − μ_kj)² / σ²_kj        log det Σ_k = Σ_j log σ²_kj

The assumption is false for genes, but it leaves p variances to estimate in place of
p (p + 1) / 2 covariances, and with few cases that gains more than it loses. DQDA is also
known as Gaussian naive Bayes.
"""

import numpy as np

from classics.core.text import matrix_table, sections
from classics.discriminant import leave_one_out
from classics.discriminant.rule import FAR, ExpandedRule, LinearRule, gaussian_posteriors
from classics.discriminant.sphering import perfect_features
from classics.numerics.arrays import Array, linear_scores, ratio
from classics.numerics.moments import Moments


def common_variances(moments: Moments) -> Array:
    """The pooled variances. Only a feature that is constant throughout keeps 0, and is ignored."""
    variances = moments.pooled_variances
    perfect, tiny = perfect_features(moments)
    variances[perfect] = tiny
    return variances


class DiagonalRule(ExpandedRule):
    """What DLDA and DQDA share, given `variances_`."""

    variances_: Array

    @property
    def _class_variances(self) -> Array:
        return np.broadcast_to(self.variances_, self.means_.shape)

    def _solve(self, vectors: Array) -> Array:
        return ratio(vectors, self.variances_)

    def _squared_lengths(self, k: int, differences: Array) -> Array:
        return np.square(differences, out=differences) @ ratio(1.0, self._class_variances[k])

    def _covariances(self, columns: list[int]) -> Array:
        return self._class_variances[:, columns, None] * np.eye(len(columns))

    def _describe(self) -> str:
        sds = np.sqrt(np.atleast_2d(self.variances_))
        rows = self.classes_ if len(sds) > 1 else ["pooled"]
        table = matrix_table(sds, rows, self.feature_names_)
        return sections(super()._describe(), f"Standard deviations within groups:\n{table}")


class DLDA(DiagonalRule, LinearRule):
    """Diagonal linear discriminant analysis: the classes share their variances.

    After `fit`: `priors_`, `means_` (K × p) and `variances_` (p).

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        self.variances_ = common_variances(moments)

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        distances, exact = leave_one_out.dlda(X, y, self._moments)
        return gaussian_posteriors(distances, 0.0, leave_one_out.priors(self, y)), exact


class DQDA(DiagonalRule):
    """Diagonal quadratic discriminant analysis: each class has its own variances.

    Where a class shows no variance in a feature, as a class of one never does, it takes the
    pooled variance. A variance of 0 would claim a certainty that a few cases cannot give.

    After `fit`: `priors_`, `means_` and `variances_` (both K × p).

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def _learn_covariance(self, X: Array, y: Array, moments: Moments) -> None:
        self.variances_ = moments.squares / np.maximum(moments.counts - 1, 1)[:, None]
        if not self.variances_.all():
            self.variances_ += (self.variances_ == 0) * common_variances(moments)
        self._log_determinants = np.log(self.variances_ + (self.variances_ == 0)).sum(axis=1)

    def _curved_terms(self, Z: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.fmin(linear_scores(ratio(1.0, self.variances_), np.square(Z)), FAR)

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        terms, exact = leave_one_out.dqda(self._distances(X), X, y, self._moments)
        priors = leave_one_out.priors(self, y)
        return gaussian_posteriors(terms, self._log_determinants, priors), exact
