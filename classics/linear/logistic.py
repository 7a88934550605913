"""Logistic regression: the log odds are a linear function of the features.

    P(second class | x) = 1 / (1 + exp −η),    η = intercept + coef · x
    minimise   − mean log P(y_i | x_i) + λ Σ_j f_j [α |b_j| + (1 − α) b_j² / 2]

With three or more classes each has its own η, and P is in proportion to exp η.
Without a penalty, `newton` in newton.py finds the minimum. With one, `proximal_newton` in
elastic_net.py does. Both take the likelihood and its derivatives from families.py.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from typing import Self

from classics.core.checks import as_weights, check_number
from classics.core.decision import Loss, checked_loss
from classics.core.models import LogOddsClassifier
from classics.linear.design import design_matrix, in_data_units, penalty_sizes, weighted_cases
from classics.linear.elastic_net import penalised_fit
from classics.linear.families import class_family, class_scores
from classics.linear.inference import standard_errors
from classics.linear.newton import maximum_likelihood
from classics.linear.summaries import describe, ranked_features
from classics.numerics.arrays import Array, Data


class LogisticRegression(LogOddsClassifier):
    """Logistic regression for two or more classes, with ridge, lasso or elastic net if asked.

    lam: λ. At 0 the fit is maximum likelihood, with a warning if the classes are separable
        or the features collinear. A constant feature gets the coefficient 0.
    l1_ratio: α, which is 1 for the lasso and 0 for ridge.
    standardize: whether the b_j in the penalty are those of the standardised features.
    penalty_factors: the f_j, which are rescaled to average 1. A 0 leaves its feature free.
    loss: the K × K costs of wrong decisions, for `predict` alone. It has no part in the fit,
        and is not the `family.loss` that the fit minimises.

    `fit` checks the data, numbers the classes from 0 and calls `_learn`. `predict_proba` is the
    softmax of `_log_odds`, and `predict` takes the likeliest class, or the least costly.
    After `fit`: `coef_` (1 × p, or K × p), `intercept_`, `selected_`, `deviance_explained_`.
    """

    def __init__(
        self,
        lam: float = 0.0,
        l1_ratio: float = 1.0,
        standardize: bool = True,
        penalty_factors: Data = None,
        loss: Loss = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.penalty_factors = penalty_factors
        self.loss = loss

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Learn from the cases. One of weight 2 counts as two cases."""
        return self._fit(X, y, sample_weight)

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        lam = self.lambda_ = check_number(self.lam, "lam")
        self.loss_ = checked_loss(self.loss, self.classes_)
        n = as_weights(sample_weight, len(y)).sum()
        X, y, weights = weighted_cases(X, y, sample_weight, self.classes_)
        Z, means, sds = design_matrix(X, weights)  # Z = [1, (X − means) / sds]
        l1, l2 = penalty_sizes(sds, self.l1_ratio, self.standardize, self.penalty_factors)
        family = class_family(y, weights)  # Binomial, or Multinomial for K > 2

        if lam == 0:
            b, has_tests = maximum_likelihood(Z, family)
        else:
            b, has_tests = penalised_fit(Z, family, lam * l1, lam * l2), False

        self.coef_, self.intercept_ = in_data_units(b, means, sds)
        self.deviance_explained_ = float(family.deviance_explained(family.loss(b @ Z.T)))
        self._sds = sds
        self._errors = standard_errors(Z, family, b, means, sds, n) if has_tests else None

    def _eta(self, X: Array) -> Array:
        return X @ self.coef_.T + self.intercept_  # (n, 1), or (n, K)

    def _log_odds(self, X: Array) -> Array:
        return class_scores(self._eta(X))  # (n, K): for two classes, [0, η]

    def decision_function(self, X: Data) -> Array:
        """(n,) log odds of the second class; with more classes, (n, K) scores."""
        eta = self._eta(self._new_cases(X))
        return eta[:, 0] if eta.shape[1] == 1 else eta

    @property
    def selected_(self) -> Array:
        """The features in use, by the size of their coefficients on the standardised scale."""
        return ranked_features(self.coef_, self._sds)

    def _describe(self) -> str:
        title = "Logistic regression"
        if len(self.classes_) == 2:
            title += f" for the log odds of {self.classes_[1]} against {self.classes_[0]}"
        return describe(self, title, self._sds, self._errors)
