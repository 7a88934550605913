"""The smoothing spline. Definition: tests/definitions/smoothers.py."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from classics.core.checks import check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import SUMMARY, check_few_features, first_least, group_numbers
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import Array, Data, blocks

REMOTE = 0.999  # a leverage on the straight line above which a case stands alone


class SmoothingSpline(Regressor):
    """The f that minimises Σ (y_i − f(x_i))² + λ ∫ f″², with x rescaled to [0, 1].

    It is a cubic spline, straight beyond the data; with several features, a sum of one for each.
    In B-splines it is the ridge regression (BᵀB + λΩ) c = Bᵀy. SplineBasis changes to a basis U
    with UᵀU = I and Ω = diag(d), the Demmler–Reinsch basis, which solves it for every λ at once:

        fitted = S y,     S = U diag(ρ) Uᵀ,     ρ = 1 / (1 + λ d),     df = trace S = Σ ρ

    Give λ as `lam`, or give `df`, or neither to choose λ by leave-one-out. Each distinct value is
    a knot, up to 200 shared among the features, but 10 each at least. `fit` and `predict` check
    the data, then call `_learn` and `_predict`. After `fit`: `lam_`, `df_` and `loo_error_`.
    """

    def __init__(self, df: float | None = None, lam: float | None = None) -> None:
        self.df = df
        self.lam = lam

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Learn the curve. In leave-one-out, cases with one value of `groups` leave together."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data = None) -> None:
        check_few_features(X, "SmoothingSpline")
        order = X[:, 0].argsort()  # only for speed: neighbouring cases meet the same B-splines
        X, y, groups = X[order], y[order], group_numbers(groups, len(y))[order]

        self.mean_ = y.mean()
        y = y - self.mean_
        self.basis_ = SplineBasis(X, most_knots=max(200 // X.shape[1], 10))  # basis_(X) is U
        self.Uty_ = sum(self.basis_(X[rows]).T @ y[rows] for rows in _in_blocks(len(y)))
        self.lam_, self.loo_error_ = self._choose_lambda(X, y, groups)
        self.df_ = float(self.basis_.shrinkage(self.lam_).sum())

    def _predict(self, X: Array) -> Array:
        rho = self.basis_.shrinkage(self.lam_)
        return self.mean_ + self.basis_.evaluate(X, rho * self.Uty_)  # U diag(ρ) Uᵀy

    # The choice of λ

    def _choose_lambda(self, X: Array, y: Array, groups: Array) -> tuple[float, float]:
        """The candidate of least leave-one-out error, and that error."""
        lambdas = self._candidates()
        if len(lambdas) > 1:  # a coarse search, then a fine one between the neighbours of its best
            best = first_least(self._loo_errors(X, y, groups, lambdas), y)
            above, below = lambdas[max(best - 1, 0)], lambdas[min(best + 1, len(lambdas) - 1)]
            lambdas = np.geomspace(above, below, 41)
        errors = self._loo_errors(X, y, groups, lambdas)
        best = first_least(errors, y)
        return float(lambdas[best]), float(errors[best])

    def _loo_errors(self, X: Array, y: Array, groups: Array, lambdas: Array) -> Array:
        """For each λ, the mean of (residual_i / (1 − S_ii))², which is the error of refitting.

        A case that even the straight line passes through, such as a far outlier, cannot be
        predicted from the others at any λ, and is not counted.
        """
        rho, is_straight = self.basis_.shrinkage(lambdas), self.basis_.roughness == 0
        squares, counted = np.zeros(len(lambdas)), len(y)
        alone = np.flatnonzero(np.bincount(groups)[groups] == 1)
        for some in _in_blocks(len(alone)):
            U = self.basis_(X[alone[some]])  # (cases, functions)
            residuals = y[alone[some]] - (rho * self.Uty_) @ U.T  # (lambdas, cases)
            leverages = rho @ (U**2).T
            is_remote = (U[:, is_straight] ** 2).sum(axis=1) > REMOTE
            residuals[:, is_remote] = leverages[:, is_remote] = 0
            squares += left_out_squares(residuals, leverages)
            counted -= int(is_remote.sum())
        for group in np.flatnonzero(np.bincount(groups) > 1):
            squares += self._group_squares(X[groups == group], y[groups == group], rho)
        return squares / counted if counted else np.full(len(lambdas), np.inf)

    def _group_squares(self, X: Array, y: Array, rho: Array) -> Array:
        """Σ error² of a group g that leaves whole, whose residuals r become (I − S_gg)⁻¹ r.

        Along the eigenvectors of S_gg that is the formula for single cases, with the eigenvalues
        as the leverages. In any other direction S_gg is 0, and r stays as it is.
        """
        U = self.basis_(X)
        r = y - (rho * self.Uty_) @ U.T
        Q, R = np.linalg.qr(U)  # S_gg = Q R diag(ρ) Rᵀ Qᵀ
        leverages, V = np.linalg.eigh(R * rho[:, None] @ R.T)
        along, elsewhere = np.vecmat(r @ Q, V), r - r @ Q @ Q.T
        return left_out_squares(along, leverages) + np.sum(elsewhere**2, axis=1)

    def _candidates(self) -> Array:
        """The values of λ to try, the stiffest first."""
        if self.df is not None and self.lam is not None:
            raise ValueError("Give df or lam, not both.")
        if self.lam is not None:
            return np.array([check_number(self.lam, "lam")])
        if self.df is not None:
            d = self.basis_.roughness
            df = check_number(self.df, "df", low=float(np.sum(d == 0)), high=len(d))
            return np.array([self.basis_.lambda_for(df)])
        return np.geomspace(*self.basis_.lambda_range(), 80)

    def _describe(self) -> str:
        head = f"Smoothing spline with lambda = {self.lam_:.4g}"
        return SUMMARY.format(head, self.df_, self.loo_error_)


def _in_blocks(n: int) -> Iterator[slice]:
    """A few hundred cases at a time, so that U is never held whole."""
    return blocks(n, width=128)


def left_out_squares(residuals: Array, leverages: Array) -> Array:
    """Σ (residual_i / (1 − S_ii))² along each row; ∞ if some case is fitted by itself alone."""
    squares = np.sum((residuals / np.maximum(1 - leverages, 1e-7)) ** 2, axis=1)
    return np.where(leverages.max(axis=1) < 1 - 1e-7, squares, np.inf)
