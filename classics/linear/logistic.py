"""Logistic regression: the log odds are a linear function of the features.

    P(second class | x) = 1 / (1 + exp −η),    η = intercept + coef · x
    minimise   − mean log P(y_i | x_i) + λ Σ_j [α |b_j| + (1 − α) b_j² / 2]

With three or more classes each has its own η, and P is in proportion to exp η.
The minimum is found by `newton_steps` in newton.py. The lasso adds `active_set_steps` in
penalties.py.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from typing import Self

import numpy as np

from classics.core.checks import check_number
from classics.core.decision import Loss, checked_loss
from classics.core.models import LogOddsClassifier
from classics.linear.design import DesignMatrix, weighted_cases
from classics.linear.families import class_family, class_scores
from classics.linear.fitting import maximum_likelihood, penalised_fits
from classics.linear.inference import standard_errors
from classics.linear.summaries import describe, ranked_features
from classics.numerics.arrays import Array, Data


class LogisticRegression(LogOddsClassifier):
    """Logistic regression for two or more classes, with an elastic-net penalty of size `lam`.

    `l1_ratio` is 1 for the lasso and 0 for ridge. `lam=0` is maximum likelihood, with a warning
    if no finite or unique estimate exists. A penalty factor of 0 leaves its feature free.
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
        self.lambda_ = check_number(self.lam, "lam")
        self.loss_ = checked_loss(self.loss, self.classes_)
        X, y, weights = weighted_cases(X, y, sample_weight, self.classes_)
        design = DesignMatrix(X, weights, self.l1_ratio, self.standardize, self.penalty_factors)
        family = class_family(y, weights)
        if self.lambda_ == 0:
            fits = maximum_likelihood(design, family)
        else:
            fits = penalised_fits(design, family, np.array([self.lambda_]))
        self.coef_, self.intercept_ = fits.coef[0], fits.intercept[0]
        self.deviance_explained_ = float(fits.deviance_explained[0])
        self._sds, self._errors = design.sds, standard_errors(design, family, fits, sample_weight)

    def _eta(self, X: Array) -> Array:
        return (self.coef_ @ X.T).T + self.intercept_  # (n, 1), or (n, K)

    def _log_odds(self, X: Array) -> Array:
        return class_scores(self._eta(X))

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
