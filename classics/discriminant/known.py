"""The Bayes rule when the class densities are known: the best that any classifier can do."""

from typing import Any, Self

import numpy as np

from classics.core.checks import as_classes, check_count, find_class
from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.features import as_table, check_values
from classics.core.models import LogOddsClassifier
from classics.core.splits import generator
from classics.discriminant.reports import describe_groups, wanted_columns
from classics.numerics.arrays import Array, Data, Seed, log
from classics.numerics.centres import sphered_distances


class GaussianRule(LogOddsClassifier):
    """Classes 0, …, K − 1 with the densities N(means[k], covariances[k]).

    `means` is K × p, and `covariances` is K × p × p, or p × p if the classes share it.
    There is nothing to learn, so the rule predicts without a call to `fit`.

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def __init__(
        self, means: Data, covariances: Data, priors: Priors = "equal", loss: Loss = None
    ) -> None:
        self.means = means
        self.covariances = covariances
        self.priors = priors
        self.loss = loss
        self._prepare()

    def _log_odds(self, X: Array) -> Array:
        # With Σ_k = L Lᵀ and A = L⁻ᵀ, the Mahalanobis distance is |(x − μ_k) A|².
        distances = sphered_distances(X, self.means_, self._A)  # (n, K)
        log_determinants = 2 * np.log(self._L.diagonal(axis1=1, axis2=2)).sum(axis=1)  # (K,)
        return log(self.priors_) - log_determinants / 2 - distances / 2

    def _prepare(self) -> None:
        if np.ndim(self.means) != 2 or len(self.means) < 2:
            raise ValueError("means must be K × p, with a row for each of at least two classes.")
        table = as_table(self.means)
        check_values(table, "GaussianRule", missing=False, categories=False)
        K, p = table.shape
        self.means_, self._names, self.levels_ = np.array(table), table.names, {}
        self.classes_, self.n_features_in_ = np.arange(K), p
        self.priors_ = class_priors(self.priors, self.classes_, np.ones(K))
        self.loss_ = checked_loss(self.loss, self.classes_)

        self._L = _cholesky_roots(np.asarray(self.covariances, dtype=float), K, p)  # (K, p, p)
        self._A = np.linalg.inv(self._L).mT
        self._is_fitted = True

    def fit(self, X: Data, y: Data = None) -> Self:
        """Only check that the data suit the rule, so that it can be assessed beside others."""
        for label in as_classes(y, len(self._new_cases(X)))[0]:
            find_class(label, self.classes_, "A label")
        return self

    def set_params(self, **params: Any) -> Self:
        """Change arguments, and the rule with them."""
        super().set_params(**params)._prepare()
        return self

    def sample(self, n: int, random_state: Seed = None) -> tuple[Array, Array]:
        """n cases (X, y): each class is drawn from the priors, then x from its density."""
        rng = generator(random_state)
        y = rng.choice(self.classes_, size=check_count(n, "n"), p=self.priors_)
        X = rng.standard_normal((n, self.n_features_in_))
        for k in self.classes_:
            X[y == k] = self.means_[k] + X[y == k] @ self._L[k].T
        return X, y

    def distance_to_nearest_centre(self, X: Data) -> Array:
        """Each case's Mahalanobis distance to the nearest class mean."""
        return np.sqrt(sphered_distances(self._new_cases(X), self.means_, self._A).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        roots = self._L[:, wanted_columns(self, features)]
        return roots @ roots.mT

    def _describe(self) -> str:
        return describe_groups(self)


def _cholesky_roots(covariances: Array, K: int, p: int) -> Array:
    if covariances.shape not in ((p, p), (K, p, p)):
        raise ValueError(f"covariances must be {p} × {p} or {K} × {p} × {p}.")
    roots = np.empty((K, p, p))
    for k, covariance in enumerate(np.broadcast_to(covariances, roots.shape)):
        if not (np.isfinite(covariance).all() and np.allclose(covariance, covariance.T, atol=0)):
            raise ValueError(f"The covariance of class {k} must be finite and symmetric.")
        try:
            roots[k] = np.linalg.cholesky(covariance)
        except np.linalg.LinAlgError:
            raise ValueError(f"The covariance of class {k} is not positive definite.") from None
    return roots
