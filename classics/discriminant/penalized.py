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
from classics.discriminant.degenerate import with_perfect_features
from classics.discriminant.reports import named_scores, score_names
from classics.numerics.arrays import TIE, Array, Data, largest, log, nonzero_by_size, ratio
from classics.numerics.centres import recentred
from classics.numerics.frozen import read_only
from classics.numerics.moments import column_means, column_squares, differ, residuals

MOST_STEPS = 10_000


def sparse_direction(root: Array, lam: float) -> Array:
    """One vector β, for B = rootᵀ root, starting from Fisher's. It may be all 0."""
    eigenvalues, axes = np.linalg.eigh(root @ root.T)  # K × K, and with the eigenvalues of B
    norm_of_B = eigenvalues[-1]
    beta = axes[:, -1] @ root / np.sqrt(norm_of_B)  # B's leading eigenvector
    threshold = lam * norm_of_B / 2
    for _ in range(MOST_STEPS):
        B_beta = root.T @ (root @ beta)
        shrunk = B_beta - np.clip(B_beta, -threshold, threshold)  # soft thresholding
        before, beta = beta, ratio(shrunk, np.sqrt(shrunk @ shrunk))
        if np.abs(beta - before).max() < 1e-10:
            break
    else:
        warn(f"A discriminant vector stopped short, after {MOST_STEPS} steps.")
    return beta if beta[largest(np.abs(beta), 1)] >= 0 else -beta  # the sign is arbitrary


def sparse_directions(root: Array, lam: float, most: int) -> Array:
    """(d, p): up to `most` vectors, each for what the earlier ones leave of B = rootᵀ root."""
    vectors: list[Array] = []
    negligible = TIE * np.abs(root).max()
    while len(vectors) < most and np.abs(root).max() > negligible:
        beta = sparse_direction(root, lam)
        if not beta.any():
            break
        vectors.append(beta)
        explained = root @ beta  # (K,): project this contrast of the classes out of the means
        root = root - np.outer(explained, explained @ root) / (explained @ explained)
    return np.reshape(vectors, (len(vectors), root.shape[1]))


class PenalizedLDA(LogOddsClassifier):
    """Sparse discriminant vectors, then the nearest class mean in their scores, with the priors.

    The scores are taken to have unit variance, as they would if the features were uncorrelated.
    It predicts from `priors_`, `means_` and `scaling_` (p × d).

    lam: the λ above; 0 gives DLDA. Useful values are near 1 / √p, like a unit vector's entries.
    n_components: the most vectors to find; by default K − 1.
    priors: the π_k. By default the classes' shares of the cases; or "equal"; or K numbers.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict_proba`
    is the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.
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
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        class_shares = np.bincount(y) / len(y)
        self._centre = class_shares @ self.means_
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        variances = column_squares(R) / max(len(y) - K, 1)  # (p,): Σ_i R_ij² / (n − K)
        self._sds = np.sqrt(with_perfect_features(variances, self.means_))  # changes only a 0

        gaps = np.where(differ(self.means_), self.means_ - self._centre, 0)  # 0 if mere rounding
        root = np.sqrt(class_shares)[:, None] * ratio(gaps, self._sds)  # (K, p): B = rootᵀ root
        vectors = sparse_directions(root, lam, most=min(wanted, K - 1))
        if len(vectors) == 0 and root.any():
            warn(f"At lam={lam:g} no feature is left, so the priors decide. Lower lam.")
        self.scaling_ = ratio(vectors, self._sds).T  # (p, d), in the features' own units

    def _delta(self, X: Array, means: Array) -> Array:
        """(n, K): log π_k − |z − m_k|² / 2 for the scores z, less the |z|² that all k share."""
        M = means @ self.scaling_  # (K, d): row k is m_k, the scores of the mean of class k
        slopes = M @ self.scaling_.T  # (K, p): z·m_k = x·slopes_k
        return X @ slopes.T - (M**2).sum(axis=1) / 2 + log(self.priors_)

    def _log_odds(self, X: Array) -> Array:
        # `_delta(X, means_)`, with the origin moved to a class mean to avoid rounding
        return recentred(self._delta, X, self.means_)

    # What a fitted model shows

    @property
    def centre_(self) -> Array:
        """(p,): the mean of the learning set, where the scores are 0."""
        self._require_fit()
        return read_only(self._centre)

    @property
    def selected_(self) -> Array:
        """The features that some vector uses, by falling standardised coefficient."""
        self._require_fit()
        sizes = np.abs(self.scaling_).max(axis=1, initial=0) * self._sds
        return read_only(nonzero_by_size(sizes))

    def transform(self, X: Data) -> Array:
        """(n, discriminants): the scores."""
        return named_scores(self, (self._new_cases(X) - self._centre) @ self.scaling_)

    def fit_transform(self, X: Data, y: Data) -> Array:
        """Fit, then score the same cases."""
        return self.fit(X, y).transform(X)

    def _describe(self) -> str:
        chosen = self.selected_
        head = f"Penalised LDA, lam = {self.lam:g}: {len(chosen)} of {self.n_features_in_} features"
        values, names = (self.scaling_ * self._sds[:, None])[chosen], self.feature_names_[chosen]
        table = matrix_table(values.round(4), names, score_names(self), 4) if len(chosen) else ""
        return sections(head, table and f"Coefficients on the standardised scale:\n{table}")
