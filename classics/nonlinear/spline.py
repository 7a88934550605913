"""The smoothing spline. spline_basis.py has its objective, and smoothers.py its leave-one-out.

Definition: tests/definitions/smoothers.py. Properties: tests/spec/test_smoothers.py.
"""

import numpy as np

from classics.core.checks import check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import (
    check_few_features,
    describe_smoothness,
    leave_one_out_squares,
    stiffest_best,
)
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import Array, blocks

MOST_KNOTS = 200


class SmoothingSpline(Regressor):
    """The cubic smoothing spline; with several features, a sum of one for each.

    Give its stiffness as `df` or as `lam`, or neither to choose it by leave-one-out.
    Every distinct value is a knot, up to 200 shared among the features, but 10 each at least.
    Beyond the data it is a straight line.
    After `fit`: `df_`, `lam_` and `loo_error_`.
    """

    def __init__(self, df: float | None = None, lam: float | None = None) -> None:
        self.df = df
        self.lam = lam

    def _learn(self, X: Array, y: Array) -> None:
        check_few_features(X, "SmoothingSpline")
        order = X[:, 0].argsort()  # so that each block of cases meets few B-splines
        X, y = X[order], y[order]
        basis = self._basis = SplineBasis(X, max(MOST_KNOTS // X.shape[1], 10))
        self._mean, parts = y.mean(), list(blocks(len(X), len(basis.roughness), at_least=512))
        y = y - self._mean
        coordinates = np.sum([y[rows] @ basis(X[rows]) for rows in parts], axis=0)

        def loo_errors(lambdas: Array) -> Array:
            kept, total = basis.shrinkage(lambdas), np.zeros(len(lambdas))
            for rows in parts:
                U = basis(X[rows])
                total += leave_one_out_squares(
                    y[rows, None] - U @ (kept * coordinates).T, U**2 @ kept.T
                )
            return total / len(y)

        lambdas = self._candidates(basis)
        errors = loo_errors(lambdas)
        if len(lambdas) > 1:  # look again, between the neighbours of the best
            best = stiffest_best(errors, y)
            lambdas = np.geomspace(lambdas[max(best - 1, 0)], lambdas[: best + 2][-1], 41)
            errors = loo_errors(lambdas)
        best = stiffest_best(errors, y)
        self.lam_, self.loo_error_ = float(lambdas[best]), float(errors[best])
        self.df_ = float(basis.shrinkage(self.lam_).sum())
        self._coordinates = coordinates * basis.shrinkage(self.lam_)

    def _candidates(self, basis: SplineBasis) -> Array:
        if self.df is not None and self.lam is not None:
            raise ValueError("Give df or lam, not both.")
        if self.lam is not None:
            return np.array([check_number(self.lam, "lam")])
        if self.df is not None:
            least, most = np.count_nonzero(basis.roughness == 0), len(basis.roughness)
            return np.array([basis.lambda_for(check_number(self.df, "df", float(least), most))])
        return np.geomspace(*basis.lambda_range(), 80)

    def _predict(self, X: Array) -> Array:
        return self._mean + self._basis.evaluate(X, self._coordinates)

    def _describe(self) -> str:
        head = f"Smoothing spline with lambda = {self.lam_:.4g}"
        return f"{head}\n{describe_smoothness(self.df_, self.loo_error_)}"
