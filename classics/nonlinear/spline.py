"""The smoothing spline: the curve that best trades closeness to the data against bending.

    minimise   Σ (y_i − f(x_i))² + λ ∫ f″(x)² dx

In the basis U of spline_basis.py the answer is to take the coordinates Uᵀy, and to keep the share
1 / (1 + λ roughness) of each. So the fitted values are S y, with S = U diag(kept) Uᵀ, and the
effective degrees of freedom are the trace of S, Σ kept.

Definition: tests/definitions/smoothers.py. Properties: tests/spec/test_smoothers.py.
"""

from typing import Self

import numpy as np

from classics.core.checks import check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import (
    check_few_features,
    describe_smoothness,
    leaving_together,
    stiffest_best,
)
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import Array, Data, blocks
from classics.numerics.stacks import stacks_of_equal_values

MOST_KNOTS = 200


class SmoothingSpline(Regressor):
    """The cubic smoothing spline; with several features, a sum of one for each.

    Give its stiffness as `df` or as `lam`, or neither to choose it by leave-one-out.
    Every distinct value is a knot, up to 200 shared among the features, but 10 each at least.
    Beyond the data it is a straight line.
    After `fit`: `lam_`, `df_`, `loo_error_`, and y's `mean_` and `coordinates_` in `basis_`.
    """

    def __init__(self, df: float | None = None, lam: float | None = None) -> None:
        self.df = df
        self.lam = lam

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Learn the curve. In leave-one-out, cases with one value of `groups` leave together."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data = None) -> None:
        check_few_features(X, "SmoothingSpline")
        order = X[:, 0].argsort()  # for speed: neighbouring cases meet the same few B-splines
        X, y, groups = X[order], y[order], leaving_together(X, y, groups)[order]

        self.basis_ = SplineBasis(X, max(MOST_KNOTS // X.shape[1], 10))
        self.mean_ = y.mean()
        y = y - self.mean_
        self.coordinates_ = sum(y[rows] @ self.basis_(X[rows]) for rows in blocks(len(y), 128))

        lambdas = self._candidates()  # the stiffest first
        errors = self._loo_errors(X, y, groups, lambdas)
        if len(lambdas) > 1:  # look again, between the neighbours of the best
            best = stiffest_best(errors, y)
            above, below = lambdas[np.clip([best - 1, best + 1], 0, len(lambdas) - 1)]
            lambdas = np.geomspace(above, below, 41)
            errors = self._loo_errors(X, y, groups, lambdas)
        best = stiffest_best(errors, y)
        self.lam_, self.loo_error_ = float(lambdas[best]), float(errors[best])

    def _predict(self, X: Array) -> Array:
        kept = self.basis_.shrinkage(self.lam_)
        return self.mean_ + self.basis_.evaluate(X, kept * self.coordinates_)

    @property
    def df_(self) -> float:
        """The trace of S."""
        return float(self.basis_.shrinkage(self.lam_).sum())

    def _loo_errors(self, X: Array, y: Array, groups: Array, lambdas: Array) -> Array:
        """For each λ, the mean squared error of leave-one-out, which needs no refitting.

        To leave case i out turns its residual into (y_i − fitted_i) / (1 − S_ii).
        """
        kept, squares = self.basis_.shrinkage(lambdas), np.zeros(len(lambdas))
        for rows in stacks_of_equal_values(groups, 512):  # (groups, cases in each)
            U = self.basis_(X[rows.ravel()])  # (cases, functions)
            residuals = y[rows.ravel()] - (kept * self.coordinates_) @ U.T  # (lambdas, cases)
            if rows.shape[1] == 1:
                leverages = kept @ U.T**2  # S_ii
            else:
                residuals, leverages = along_axes_of_groups(residuals, U, kept, len(rows))
            squares += np.sum((residuals / np.maximum(1 - leverages, 1e-7)) ** 2, axis=1)
            squares[leverages.max(axis=1) >= 1 - 1e-7] = np.inf  # a case is fitted by itself alone
        return squares / len(y)

    def _candidates(self) -> Array:
        basis = self.basis_
        if self.df is not None and self.lam is not None:
            raise ValueError("Give df or lam, not both.")
        if self.lam is not None:
            return np.array([check_number(self.lam, "lam")])
        if self.df is not None:
            least, most = np.count_nonzero(basis.roughness == 0), len(basis.roughness)
            return np.array([basis.lambda_for(check_number(self.df, "df", float(least), most))])
        return np.geomspace(*basis.lambda_range(), 80)

    def _describe(self) -> str:
        head = f"Smoothing spline with lambda = {self.lam_:.4g}"
        return f"{head}\n{describe_smoothness(self.df_, self.loo_error_)}"


def along_axes_of_groups(residuals: Array, U: Array, kept: Array, G: int) -> tuple[Array, Array]:
    """Residuals and leverages, (lambdas, cases), that stand for those of G groups of one size.

    To leave group g out turns its residuals r into (I − S_gg)⁻¹ r. Along the eigenvectors of
    S_gg that is the formula for single cases, with the eigenvalues as the leverages.
    """
    Q, R = np.linalg.qr(U.reshape(G, -1, U.shape[1]))  # S_gg = Q R diag(kept) Rᵀ Qᵀ
    r = residuals.reshape(len(kept), G, -1)
    inside = np.vecmat(r, Q)
    outside = np.linalg.norm(r - np.matvec(Q, inside), axis=-1)  # where S_gg is 0
    leverages = np.zeros(inside.shape)
    for row, shares in enumerate(kept):
        leverages[row], axes = np.linalg.eigh(R * shares @ R.mT)
        inside[row] = np.vecmat(inside[row], axes)
    return np.c_[inside.reshape(len(kept), -1), outside], np.c_[
        leverages.reshape(len(kept), -1), 0 * outside
    ]
