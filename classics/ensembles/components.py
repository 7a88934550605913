"""The learners of componentwise boosting: one for each feature, fitted to (M, n) residuals.

`gains` says how much each would lower the sum of squares. `fit` gives one learner's
coefficients and fitted values. Its `basis` turns coefficients into values at new cases.
"""

from typing import NamedTuple

import numpy as np

from classics.core.checks import check_fits_in_memory
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import Array, ratio
from classics.numerics.columns import means_and_sds

KNOTS = 22


class Line(NamedTuple):
    """A line through the mean of a feature."""

    mean: float

    def evaluate(self, x: Array, slopes: Array) -> Array:
        """(n, M), from x (n, 1) and slopes (1, M)."""
        return (x - self.mean) * slopes


class Lines:
    """Least squares on one centred feature: the slope is Σ x r / Σ x²."""

    def __init__(self, X: Array) -> None:
        self.means, sds = means_and_sds(X, ddof=0)
        self.centred, self.squares = X - self.means, len(X) * sds**2

    def gains(self, residuals: Array) -> Array:
        products = residuals @ self.centred  # (M, p)
        return (products * ratio(products, self.squares)).sum(axis=0)

    def fit(self, j: int, residuals: Array) -> tuple[Array, Array]:
        x = self.centred[:, j]
        slopes = residuals @ x / self.squares[j]  # (M,)
        return slopes[None], slopes[:, None] * x

    def basis(self, j: int) -> Line:
        return Line(self.means[j])


class Splines:
    """A smoothing spline with `df` degrees of freedom.

    In a basis of orthonormal functions, it keeps a fixed share of each coordinate of the residuals.
    """

    def __init__(self, X: Array, df: float) -> None:
        n, p = X.shape
        check_fits_in_memory((p, KNOTS + 2, n), "The spline bases")
        self.bases = [SplineBasis(X[:, [j]], KNOTS) for j in range(p)]
        self.functions, self.shares = np.zeros((p, KNOTS + 2, n)), np.zeros((p, KNOTS + 2, 1))
        for j, basis in enumerate(self.bases):
            shares = basis.shrinkage(basis.lambda_for(df))
            self.shares[j, : len(shares), 0] = shares
            self.functions[j, : len(shares)] = basis(X[:, [j]]).T

    def gains(self, residuals: Array) -> Array:
        coordinates = self.functions @ residuals.T  # (p, functions, M)
        left_over = (1 - self.shares) * coordinates
        return (coordinates**2 - left_over**2).sum(axis=(1, 2))

    def fit(self, j: int, residuals: Array) -> tuple[Array, Array]:
        kept = self.shares[j] * (self.functions[j] @ residuals.T)  # (functions, M)
        return kept[: len(self.bases[j].roughness)], kept.T @ self.functions[j]

    def basis(self, j: int) -> SplineBasis:
        return self.bases[j]
