"""Penalised LDA (Witten and Tibshirani): discriminant vectors that use few features.

Fisher maximises βᵀBβ subject to βᵀWβ ≤ 1 (ESL §4.3.3). Take W to be diagonal, as DLDA does, and
divide each feature by its standard deviation σ within classes, so that W = I.
Let M be K × p, with row k equal to √(n_k / n) (μ_k − μ) / σ. Then B = Mᵀ M is the covariance
of the class means, and the first vector seeks to

    maximise   βᵀBβ − λ ‖B‖ Σ_j |β_j|     subject to   ‖β‖₂ ≤ 1.

‖B‖ is B's largest eigenvalue, which frees λ from how far apart the classes are. At the present β₀,
βᵀBβ ≥ 2 βᵀBβ₀ − β₀ᵀBβ₀, so the objective can only gain from the minorise–maximise step

    maximise   2 βᵀBβ₀ − λ ‖B‖ Σ_j |β_j|     subject to   ‖β‖₂ ≤ 1,

whose answer is to soft-threshold Bβ₀ at λ ‖B‖ / 2 and normalise. The steps end at a local
maximum, which for a large λ can be below the 0 that β = 0 gives. As in the authors' package it
is kept, since β = 0 classifies nothing.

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
from classics.numerics.moments import column_means, differ, residuals

MOST_STEPS = 10_000


def sparse_direction(M: Array, lam: float) -> Array:
    """One vector β for B = Mᵀ M, starting from B's leading eigenvector. It may be all 0."""
    # If M Mᵀ u = d u, then B (Mᵀ u) = d (Mᵀ u). So the small K × K matrix gives that eigenvector.
    eigenvalues, U = np.linalg.eigh(M @ M.T)
    norm_of_B = eigenvalues[-1]
    beta = M.T @ U[:, -1] / np.sqrt(norm_of_B)
    threshold = lam * norm_of_B / 2
    for _ in range(MOST_STEPS):
        B_beta = M.T @ (M @ beta)
        shrunk = np.sign(B_beta) * np.maximum(np.abs(B_beta) - threshold, 0)
        before, beta = beta, ratio(shrunk, np.linalg.norm(shrunk))
        if np.abs(beta - before).max() < 1e-10:
            break
    else:
        warn(f"A discriminant vector stopped short, after {MOST_STEPS} steps.")
    (leading,) = largest(np.abs(beta), 1)
    return (beta if beta[leading] >= 0 else -beta) + 0.0  # the sign is arbitrary; −0 becomes 0


def sparse_directions(M: Array, lam: float, most: int) -> Array:
    """(d, p): up to `most` vectors. They need not be orthogonal.

    u = M β / ‖M β‖₂ says how β sets the classes apart. M ← (I − u uᵀ) M removes that pattern from
    the class means, so that the next vector, with its own ‖B‖, has to find another.
    """
    vectors: list[Array] = []
    negligible = TIE * np.abs(M).max()
    while len(vectors) < most and np.abs(M).max() > negligible:
        beta = sparse_direction(M, lam)
        if not beta.any():
            break
        vectors.append(beta)
        u = M @ beta / np.linalg.norm(M @ beta)  # (K,)
        M = M - np.outer(u, u @ M)
    return np.reshape(vectors, (len(vectors), M.shape[1]))


class PenalizedLDA(LogOddsClassifier):
    """Sparse discriminant vectors, then the nearest class mean in their scores, with the priors.

    Within classes, the scores are taken to be uncorrelated and of unit variance.
    It predicts from `priors_`, `means_` and `scaling_` (p × d).

    lam: the λ above; tune it upwards from about 0.1 / √p, until no feature is left.
        With all K − 1 vectors, 0 gives DLDA.
    n_components: the most vectors to find; by default, and at most, K − 1.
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
        d = K - 1 if self.n_components is None else check_count(self.n_components, "n_components")
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))
        self.loss_ = checked_loss(self.loss, self.classes_)
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        class_shares = np.bincount(y) / len(y)
        self._centre = class_shares @ self.means_
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        variances = (R**2).sum(axis=0) / max(len(y) - K, 1)  # (p,)
        self._sds = np.sqrt(with_perfect_features(variances, self.means_))  # changes only a 0

        gaps = np.where(differ(self.means_), self.means_ - self._centre, 0)  # 0 if mere rounding
        M = np.sqrt(class_shares)[:, None] * ratio(gaps, self._sds)  # the priors play no part
        vectors = sparse_directions(M, lam, most=min(d, K - 1))
        if len(vectors) == 0 and M.any():
            warn(f"At lam={lam:g} no feature is left, so the priors decide. Lower lam.")
        self.scaling_ = ratio(vectors, self._sds).T  # (p, d), in the features' own units

    def _delta(self, X: Array, means: Array) -> Array:
        """(n, K): log π_k − |z − m_k|² / 2 for the scores z, less the |z|² that all k share.

        Use these `means`, not `means_`: `_log_odds` moves the origin.
        """
        Z, m = X @ self.scaling_, means @ self.scaling_  # (n, d) and (K, d) scores
        return Z @ m.T - (m**2).sum(axis=1) / 2 + log(self.priors_)

    def _log_odds(self, X: Array) -> Array:
        return recentred(self._delta, X, self.means_)  # which saves digits on data far from 0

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
