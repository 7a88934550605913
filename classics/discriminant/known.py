"""The Bayes rule when the class densities are known: the best that any classifier can do."""

from typing import Any, Self

import numpy as np

from classics.core.checks import as_classes, check_count, find_class
from classics.core.decision import Loss, Priors, checked_loss, class_priors
from classics.core.features import as_table, check_values
from classics.core.models import LogOddsClassifier
from classics.core.splits import generator
from classics.discriminant.degenerate import checked_covariances, refuse_overflow
from classics.discriminant.reports import describe_groups, wanted_columns
from classics.numerics.arrays import Array, Data, Seed, log, squared_norms


class GaussianRule(LogOddsClassifier):
    """Classes 0, …, K − 1 with the densities N(means[k], covariances[k]).

        δ_k(x) = log π_k − log det Σ_k / 2 − (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) / 2,   P(k | x) ∝ exp δ_k(x)

    means: K × p. covariances: K × p × p, or p × p if the classes share it.
    priors: the π_k, as K numbers; by default equal.
    loss: loss[i][j] is the cost of calling class i class j. By default every mistake costs 1.

    There is nothing to learn, so the rule predicts without a call to `fit`. `predict_proba` is
    the softmax of `_log_odds`, and `predict` takes the likeliest class, or that of least loss.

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
        """(n, K): δ_k(x). With Cholesky's Σ_k = L Lᵀ, det Σ_k is (Π_j L_jj)²."""
        log_determinants = 2 * np.log(np.linalg.diagonal(self._L)).sum(axis=1)  # (K,)
        delta = log(self.priors_) - log_determinants / 2 - self._squared_distances(X) / 2
        return refuse_overflow(delta)

    @np.errstate(over="ignore", invalid="ignore")
    def _squared_distances(self, X: Array) -> Array:
        """(n, K): (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k), which is the squared length of L⁻¹ (x − μ_k)."""
        inverses = zip(self.means_, self._L_inverse, strict=True)
        distances = [squared_norms((X - mean) @ L_inverse.T) for mean, L_inverse in inverses]
        return np.transpose(distances)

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

        is_shared = np.shape(self.covariances) == (p, p)
        given = [self.covariances] * K if is_shared else self.covariances
        try:
            self._L = np.linalg.cholesky(checked_covariances(given, self.classes_, p))
        except np.linalg.LinAlgError:
            raise ValueError("A covariance is singular, so not positive definite.") from None
        self._L_inverse = np.linalg.inv(self._L)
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
        return np.sqrt(self._squared_distances(self._new_cases(X)).min(axis=1))

    def class_covariances(self, features: Data = None) -> Array:
        """(K, m, m): each class's covariance of m features, by name or number; by default all."""
        roots = self._L[:, wanted_columns(self, features)]
        return roots @ roots.mT

    def _describe(self) -> str:
        return describe_groups(self)
