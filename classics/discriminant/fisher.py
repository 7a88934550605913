"""Fisher's rule (ESL §4.3.3): the nearest class mean in the first few discriminant variables.

Fisher looked for the combinations a of the features with the largest ratio aᵀBa / aᵀWa of
variance between classes to variance within. After sphering, by an A with Aᵀ W A = I, only aᵀBa
is left to maximise, and the answers are the principal axes of the class means.

He assumed no densities, yet with all the discriminants his rule is LDA with equal priors.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

import numpy as np

from classics.core.checks import check_count
from classics.core.models import ScoringClassifier
from classics.discriminant.degenerate import with_perfect_directions, with_perfect_features
from classics.discriminant.reports import describe_fisher, named_scores
from classics.discriminant.sphering import MANY_FEATURES, sphere, sphere_large, sphere_wide
from classics.numerics.arrays import TIE, Array, Data, squared_norms, without_rounding_noise
from classics.numerics.frozen import read_only
from classics.numerics.moments import column_means, column_squares, residuals


def discriminants(A: Array, means: Array, priors: Array) -> tuple[Array, Array]:
    """The (p, d) discriminants, best first, and each one's share of the variance between classes.

    They are A times the eigenvectors of B* = Σ_k π_k m_k m_kᵀ, the covariance of the sphered means.
    """
    M = (means - priors @ means) @ A  # row k is m_k
    root = np.sqrt(priors)[:, None] * M  # B* = rootᵀ root, so the SVD of root solves B*
    _, singular_values, eigenvectors = np.linalg.svd(root, full_matrices=False)
    rank = min(np.count_nonzero(singular_values > TIE * singular_values[0]), len(means) - 1)
    eigenvalues = singular_values[:rank] ** 2  # the ratios aᵀBa / aᵀWa that are not 0
    return A @ eigenvectors[:rank].T, eigenvalues / eigenvalues.sum()


class FisherLDA(ScoringClassifier):
    """Fisher's rule on the first `n_components` discriminants; by default all, at most K − 1.

    `fit` checks the data and calls `_learn`, with the classes numbered 0, …, K − 1. `predict`
    takes the class with the highest of `_scores`. It predicts from `means_` and `scaling_`.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _learn(self, X: Array, y: Array) -> None:
        (n, p), K = X.shape, len(self.classes_)
        d = K - 1 if self.n_components is None else check_count(self.n_components, "n_components")
        shares = np.bincount(y) / n  # the π_k, which weight the classes in B
        self.means_ = np.array([column_means(X[y == k]) for k in range(K)])  # (K, p)
        self._centre = shares @ self.means_
        R = residuals(X, y, self.means_)  # (n, p): X − means_[y]
        degrees = max(n - K, 1)

        # Sphere: find A with Aᵀ W A = I.
        if p <= MANY_FEATURES or p <= n:
            W = R.T @ R / degrees  # (p, p): the pooled covariance
            A = sphere(W) if p <= MANY_FEATURES else sphere_large(W)
        else:  # the same, without forming a huge W. To try another W here, remove this branch.
            A = sphere_wide(R / np.sqrt(degrees))
        # If W is singular, put back any direction that varies between classes but not within.
        A = with_perfect_directions(A, X, R, self.means_)

        scaling, proportions = discriminants(A, self.means_, shares)
        scaling, self._proportions = scaling[:, :d], proportions[:d]  # keep the best d
        self.scaling_ = with_fixed_signs(scaling, column_squares(R) / degrees, self.means_)

    def _scores(self, X: Array) -> Array:
        """(n, K): minus half the squared distance to each class mean, on the discriminants.

        LDA would add log π_k. Fisher's rule does not.
        """
        Z, mean_scores = self._project(X), self._project(self.means_)  # (n, d), (K, d)
        distances = np.array([squared_norms(Z - mean) for mean in mean_scores]).T
        return -with_exact_ties(distances) / 2

    def _project(self, X: Array) -> Array:
        return (X - self._centre) @ self.scaling_

    # What a fitted model shows

    @property
    def centre_(self) -> Array:
        """(p,): the mean of the learning set, where the discriminants are 0."""
        self._require_fit()
        return read_only(self._centre)

    @property
    def proportion_of_trace_(self) -> Array:
        """Each discriminant's share of the variance between classes."""
        self._require_fit()
        return read_only(self._proportions)

    def transform(self, X: Data) -> Array:
        """(n, d): the discriminant variables, which have unit variance within classes."""
        return named_scores(self, self._project(self._new_cases(X)))

    def fit_transform(self, X: Data, y: Data) -> Array:
        """Fit, then transform the same cases."""
        return self.fit(X, y).transform(X)

    def _describe(self) -> str:
        return describe_fisher(self, self._project(self.means_))


def with_fixed_signs(scaling: Array, variances: Array, means: Array) -> Array:
    """Signs are arbitrary: make the largest standardised coefficient of each column positive."""
    sds = np.sqrt(with_perfect_features(variances, means))
    sizes = without_rounding_noise(np.abs(scaling.T) * sds)  # (d, p)
    leading = scaling[sizes.argmax(axis=1), np.arange(len(sizes))]
    return np.where(leading < 0, -scaling, scaling)


def with_exact_ties(distances: Array) -> Array:
    """The (n, K) distances, but equal to the least where only rounding sets them apart."""
    nearest = distances.min(axis=1, keepdims=True)
    return np.where(distances <= nearest + 2 * TIE, nearest, distances)
