"""Fisher's rule: the nearest class mean in the first few discriminant variables.

Fisher looked for the combinations a of the features with the largest ratio aᵀBa / aᵀWa of
variance between classes to variance within. After sphering, by an A with Aᵀ W A = I, only aᵀBa
is left to maximise, and the answers are the principal axes of the class means.

He assumed no densities, yet with all the discriminants his rule is LDA with equal priors.

Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
"""

import numpy as np

from classics.core.checks import check_count
from classics.core.models import ScoringClassifier
from classics.discriminant.degenerate import with_perfect_directions
from classics.discriminant.diagonal import pooled_variances
from classics.discriminant.reports import describe_fisher, named_scores
from classics.numerics.arrays import TIE, Array, Data, without_rounding_noise
from classics.numerics.centres import project, squared_distances
from classics.numerics.frozen import read_only
from classics.numerics.moments import Moments, class_moments, residuals
from classics.numerics.sphering import cross_products, sphere


def discriminants(A: Array, moments: Moments, priors: Array) -> tuple[Array, Array]:
    """The (p, d) discriminants, best first, and each one's share of the variance between classes.

    A spheres W, and B = Σ_k π_k (μ_k − centre)(μ_k − centre)ᵀ.
    """
    sphered_means = (moments.means - priors @ moments.means) @ A
    root_of_B = np.sqrt(priors)[:, None] * sphered_means  # after sphering, B = rootᵀ root
    _, sds, axes = np.linalg.svd(root_of_B, full_matrices=False)  # so B's eigenvectors are `axes`
    d = min(np.count_nonzero(sds > TIE * sds[0]), len(priors) - 1)
    scaling = A @ axes[:d].T  # back to the original features
    return _with_fixed_signs(scaling, moments), sds[:d] ** 2 / np.sum(sds[:d] ** 2)


class FisherLDA(ScoringClassifier):
    """Fisher's rule on at most `n_components` discriminants; by default all.

    A class's score is minus half the squared distance to its mean.
    After `fit`: `means_`, `scaling_`, `centre_` and `proportion_of_trace_`, as in `LDA`.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _learn(self, X: Array, y: Array) -> None:
        n, K = len(y), len(self.classes_)
        d = K if self.n_components is None else check_count(self.n_components, "n_components")
        moments = class_moments(X, y)
        class_shares = moments.counts / n
        self.means_ = moments.means  # (K, p)
        self._centre = class_shares @ self.means_

        R = residuals(X, y, moments)  # (n, p): each case minus its class mean
        W = cross_products(R, divisor=n - K)  # (p, p): the pooled covariance, Rᵀ R / (n − K)

        # Aᵀ W A = I. Only a singular W has perfect directions.
        self._sphering = sphere(W)
        A = with_perfect_directions(self._sphering.matrix, X, R, self.means_)
        scaling, proportions = discriminants(A, moments, class_shares)
        self.scaling_, self._proportions = scaling[:, :d], proportions[:d]

    def _scores(self, X: Array) -> Array:
        distances = squared_distances(self._project(X), self._project(self.means_))  # (n, K)
        return -with_exact_ties(distances) / 2

    def _project(self, X: Array) -> Array:
        return project(X, self.centre_, self.scaling_)  # (X − centre_) @ scaling_

    # What a fitted model shows

    @property
    def centre_(self) -> Array:
        """(p,): the mean of the learning set, where the discriminants are 0."""
        return read_only(self._centre)

    @property
    def proportion_of_trace_(self) -> Array:
        """Each discriminant's share of the variance between classes."""
        return read_only(self._proportions)

    def transform(self, X: Data) -> Array:
        """(n, discriminants): their values, which have unit variance within classes."""
        return named_scores(self, self._project(self._new_cases(X)))

    def fit_transform(self, X: Data, y: Data) -> Array:
        """Fit, then transform the same cases."""
        return self.fit(X, y).transform(X)

    def _describe(self) -> str:
        return describe_fisher(self, self._project(self.means_))


def _with_fixed_signs(scaling: Array, moments: Moments) -> Array:
    """Signs are arbitrary: make the largest standardised coefficient of each column positive."""
    sizes = without_rounding_noise(np.abs(scaling.T) * np.sqrt(pooled_variances(moments)))
    leading = scaling[sizes.argmax(axis=1), np.arange(len(sizes))]
    return np.where(leading < 0, -scaling, scaling)


def with_exact_ties(distances: Array) -> Array:
    """The (n, K) distances, but equal to the least where only rounding sets them apart."""
    nearest = distances.min(axis=1, keepdims=True)
    return np.where(distances <= nearest + 2 * TIE, nearest, distances)
