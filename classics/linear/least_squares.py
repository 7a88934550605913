"""Linear regression: the mean is a linear function of the features.

    minimise   mean (y_i − intercept − coef · x_i)² / 2 + λ Σ_j [α |b_j| + (1 − α) b_j² / 2]

The loss is a parabola, so one of `newton_steps` in newton.py solves the normal equations.
The lasso adds `active_set_steps` in penalties.py.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from typing import Self

import numpy as np

from classics.core.checks import check_number
from classics.core.models import Regressor
from classics.linear.design import DesignMatrix, weighted_cases
from classics.linear.families import Gaussian
from classics.linear.fitting import maximum_likelihood, penalised_fits
from classics.linear.inference import standard_errors
from classics.linear.summaries import describe, ranked_features
from classics.numerics.arrays import Array, Data


class LinearRegression(Regressor):
    """Least squares, with the penalties and attributes of LogisticRegression. `coef_` is (p,)."""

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
        self.lambda_ = check_number(self.lam, "lam")
        X, y, weights = weighted_cases(X, y, sample_weight)
        design = DesignMatrix(X, weights, self.l1_ratio, self.standardize, self.penalty_factors)
        family = Gaussian(y, weights)
        if self.lambda_ == 0:
            fits = maximum_likelihood(design, family)
        else:
            fits = penalised_fits(design, family, np.array([self.lambda_]))
        self.coef_, self.intercept_ = fits.coef[0, 0], float(fits.intercept[0, 0])
        self.deviance_explained_ = float(fits.deviance_explained[0])
        self._sds, self._errors = design.sds, standard_errors(design, family, fits, sample_weight)

    def _predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_

    @property
    def selected_(self) -> Array:
        """The features in use, by the size of their coefficients on the standardised scale."""
        return ranked_features(self.coef_, self._sds)

    def _describe(self) -> str:
        return describe(self, "Linear regression", self._sds, self._errors)
