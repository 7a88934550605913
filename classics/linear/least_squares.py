"""Linear regression: the mean is a linear function of the features.

    minimise   mean (y_i − intercept − coef · x_i)² / 2 + λ Σ_j f_j [α |b_j| + (1 − α) b_j² / 2]

Without a penalty, b solves the normal equations Zᵀ W Z b = Zᵀ W y, where Z holds ones and the
standardised features, and W the case weights. With one, `proximal_newton` in elastic_net.py
finds it. For ridge it is b = (Zᵀ W Z + λ I)⁻¹ Zᵀ W y, with no λ for the intercept.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from typing import Self

import numpy as np

from classics.core.checks import as_weights, check_number
from classics.core.models import Regressor
from classics.linear.design import design_matrix, in_data_units, penalty_sizes, weighted_cases
from classics.linear.elastic_net import penalised_fit
from classics.linear.families import Gaussian
from classics.linear.inference import standard_errors
from classics.linear.newton import is_collinear, maximum_likelihood
from classics.linear.summaries import describe, ranked_features
from classics.numerics.arrays import Array, Data
from classics.numerics.hessians import weighted_gram


class LinearRegression(Regressor):
    """Least squares, with ridge, lasso or elastic net if asked.

    lam: λ. At 0 the fit is least squares, with a warning if the features are collinear.
    l1_ratio: α, which is 1 for the lasso and 0 for ridge.
    standardize: whether the b_j in the penalty are those of the standardised features.
    penalty_factors: the f_j, which are rescaled to average 1. A 0 leaves its feature free.

    `fit` checks the data and calls `_learn`, and `predict` calls `_predict`.
    After `fit`: `coef_` (p,), `intercept_`, `selected_`, and `deviance_explained_`, which is R².
    """

    def __init__(
        self,
        lam: float = 0.0,
        l1_ratio: float = 1.0,
        standardize: bool = True,
        penalty_factors: Data = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.penalty_factors = penalty_factors

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Learn from the cases. One of weight 2 counts as two cases."""
        return self._fit(X, y, sample_weight)

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        lam = self.lambda_ = check_number(self.lam, "lam")
        n = as_weights(sample_weight, len(y)).sum()
        X, y, weights = weighted_cases(X, y, sample_weight)
        Z, means, sds = design_matrix(X, weights)  # Z = [1, (X − means) / sds]
        l1, l2 = penalty_sizes(sds, self.l1_ratio, self.standardize, self.penalty_factors)
        family = Gaussian(y, weights)  # the squared error, of family.y = y − family.offset

        if lam == 0 and not is_collinear(Z, weights):
            ZWZ, ZWy = weighted_gram(Z, weights), (weights * family.y[0]) @ Z
            b, has_tests = np.linalg.solve(ZWZ, ZWy)[None], True  # b is one row, (1, 1 + p)
        elif lam == 0:
            b, has_tests = maximum_likelihood(Z, family)  # the shortest of the solutions
        else:
            b, has_tests = penalised_fit(Z, family, lam * l1, lam * l2), False

        (self.coef_,), (intercept,) = in_data_units(b, means, sds)
        self.intercept_ = float(intercept + family.offset)
        self.deviance_explained_ = float(family.deviance_explained(family.loss(b @ Z.T)))
        self._sds = sds
        self._errors = standard_errors(Z, family, b, means, sds, n) if has_tests else None

    def _predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_

    @property
    def selected_(self) -> Array:
        """The features in use, by the size of their coefficients on the standardised scale."""
        return ranked_features(self.coef_, self._sds)

    def _describe(self) -> str:
        return describe(self, "Linear regression", self._sds, self._errors)
