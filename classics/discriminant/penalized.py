"""Penalised LDA (Witten and Tibshirani): discriminant vectors that use few features.

Take the covariance within classes to be diagonal, as DLDA does, and scale the features by
it. With B the covariance of the class means, the first vector solves

    maximise   βᵀBβ − λ ‖B‖ Σ |β_j|     subject to   |β| ≤ 1

where ‖B‖ is the largest eigenvalue. βᵀBβ lies above its tangent, so maximising the tangent
in its place can only gain, and that has a closed form: soft-threshold Bβ and normalise.
Each further vector works on what the earlier ones leave of the class means.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_penalized_lda.py.
"""

import numpy as np

from classics.core.checks import check_count, check_number, warn
from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.models import LogOddsClassifier
from classics.core.text import matrix_table, sections
from classics.discriminant.diagonal import common_variances
from classics.discriminant.lda import Discriminants
from classics.discriminant.rule import gaussian_log_odds
from classics.numerics.arrays import TIE, Array, largest, nonzero_by_size, ratio
from classics.numerics.moments import class_moments, differ

MOST_STEPS = 10_000


def sparse_direction(root: Array, lam: float) -> Array:
    """One vector, for B = rootᵀ root, starting from Fisher's. It may be all 0."""
    sizes, axes = np.linalg.eigh(root @ root.T)
    beta = axes[:, -1] @ root / np.sqrt(sizes[-1])
    threshold = lam * sizes[-1] / 2
    for _ in range(MOST_STEPS):
        pull = (root @ beta) @ root
        shrunk = pull - np.clip(pull, -threshold, threshold)
        before, beta = beta, ratio(shrunk, np.sqrt(shrunk @ shrunk))
        if np.abs(beta - before).max() < 1e-10:
            break
    else:
        warn(f"A discriminant vector stopped short, after {MOST_STEPS} steps.")
    return beta if beta[largest(np.abs(beta), 1)] >= 0 else -beta


class PenalizedLDA(Discriminants, LogOddsClassifier):
    """Sparse discriminant vectors, then the nearest class mean in their scores, with the priors.

    The scores are taken to have unit variance, as they would if the features were uncorrelated.
    With `lam=0` it is DLDA.
    The entries of a unit vector are about 1 / √p, so useful values of `lam` are of that size.
    After `fit`: `priors_`, `means_`, `scaling_` (p × discriminants) and `selected_`.
    """

    def __init__(
        self,
        lam: float = 0.0,
        n_components: int | None = None,
        priors: Priors = None,
        loss: Loss = None,
    ) -> None:
        self.lam = lam
        self.n_components = n_components
        self.priors = priors
        self.loss = loss

    def _learn(self, X: Array, y: Array) -> None:
        lam, K = check_number(self.lam, "lam"), len(self.classes_)
        wanted = K if self.n_components is None else check_count(self.n_components, "n_components")
        moments = class_moments(X, y, K)
        self.priors_ = class_priors(self.priors, self.classes_, moments.counts)
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_, shares = moments.means, moments.counts / len(y)
        self.centre_, self._sds = shares @ self.means_, np.sqrt(common_variances(moments))

        gaps = ratio(self.means_ - self.centre_, self._sds) * differ(self.means_)
        root = np.sqrt(shares)[:, None] * gaps
        vectors: list[Array] = []
        negligible = TIE * np.abs(root).max()
        while len(vectors) < min(wanted, K - 1) and np.abs(root).max() > negligible:
            if not (beta := sparse_direction(root, lam)).any():
                break
            vectors.append(beta)
            explained = root @ beta
            root = root - np.outer(explained, explained @ root) / (explained @ explained)
        if not vectors and negligible:
            warn(f"At lam={lam:g} no feature is left, so the priors decide. Lower lam.")

        directions = np.reshape(vectors, (len(vectors), X.shape[1]))
        self.scaling_ = ratio(directions, self._sds).T
        self.selected_ = nonzero_by_size(np.abs(directions).max(axis=0, initial=0))

    def _log_odds(self, X: Array) -> Array:
        return gaussian_log_odds(self._score_distances(self._project(X)), 0.0, self.priors_)

    def _describe(self) -> str:
        chosen = self.selected_
        head = f"Penalised LDA, lam = {self.lam:g}: {len(chosen)} of {self.n_features_in_} features"
        values, names = (self.scaling_ * self._sds[:, None])[chosen], self.feature_names_[chosen]
        table = matrix_table(values.round(4), names, self._score_names, 4) if len(chosen) else ""
        return sections(head, table and f"Coefficients on the standardised scale:\n{table}")
