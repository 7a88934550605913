"""A basis of cubic splines in which a penalty on curvature only shrinks each coordinate.

Write f = B c in B-splines, with x rescaled to [0, 1]. Then ∫ f″² = cᵀΩc, and smoothing is the
ridge regression (BᵀB + λ Ω) c = Bᵀy. One change of basis, U = B T, makes UᵀU = I and Ω diagonal
(Demmler and Reinsch). Call that diagonal the roughness. Then, for every λ,

    f = U diag(1 / (1 + λ roughness)) Uᵀ y
"""

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.b_splines import curvature_root, extended_b_splines
from classics.numerics.roots import banded_product, block_diagonal, diagonalise_both, square_root


class SplineBasis:
    """Functions that are orthonormal over the cases, each with its `roughness`, ∫ f″².

    With several features they are sums of one spline in each.
    """

    def __init__(self, X: Array, most_knots: int) -> None:
        self._low, self._range = X.min(axis=0), np.ptp(X, axis=0)
        self._knots = [choose_knots(x, most_knots) for x in self._rescaled(X)]
        of_constant = np.zeros((3, 1))
        root_of_omega = block_diagonal([of_constant, *map(curvature_root, self._knots)])
        n, m = len(X), root_of_omega.shape[1]
        root_of_BtB = square_root((self._B(X[rows]) for rows in blocks(n, m, at_least=4 * m)), m)
        balance = np.sqrt(n / m**4)  # with m even knots, BᵀB is about n / m and Ω about m³
        self._T, self.roughness = diagonalise_both(root_of_BtB, root_of_omega, balance)
        lines = np.linalg.matrix_rank(np.vstack([np.ones(n), self._rescaled(X)]))
        self.roughness[-lines:] = 0.0  # exactly, since a line does not bend

    def __call__(self, X: Array) -> Array:
        """U, (n, functions): each function at these cases."""
        return banded_product(self._B(X), self._T)

    def evaluate(self, X: Array, coordinates: Array) -> Array:
        """(n,): U times the coordinates, without forming U."""
        c = self._T @ coordinates
        return np.concatenate([self._B(X[rows]) @ c for rows in blocks(len(X), len(c))])

    def shrinkage(self, lam: Array | float) -> Array:
        """(..., functions): the share of each coordinate that is kept. Their sum is the df."""
        return 1 / (1 + np.multiply.outer(lam, self.roughness))

    def lambda_range(self) -> tuple[float, float]:
        """From a λ that leaves straight lines down to one that nearly interpolates."""
        rough = self.roughness[self.roughness > 0]
        return (1e4 / rough.min(), 1e-2 / rough.max()) if len(rough) else (1.0, 1.0)

    def lambda_for(self, df: float) -> float:
        """The λ with these degrees of freedom, or the nearest possible, by narrowing a grid."""
        high, low = self.lambda_range()
        grid = np.geomspace(high * 1e6, low * 1e-6, 65)
        for _ in range(6):
            step = np.clip(self.shrinkage(grid).sum(axis=1).searchsorted(df), 1, 64)
            grid = grid[step - 1] * (grid[step] / grid[step - 1]) ** (np.arange(65) / 64)
        return float(grid[32])

    def _B(self, X: Array) -> Array:
        """A column of ones, then the B-splines of each feature."""
        splines = map(extended_b_splines, self._rescaled(X), self._knots, strict=True)
        return np.hstack([np.ones((len(X), 1)), *splines])

    def _rescaled(self, X: Array) -> Array:
        """A row for each feature that varies, which runs from 0 to 1 in the learning set."""
        varies = self._range > 0
        return ((X - self._low)[:, varies] / self._range[varies]).T


def choose_knots(x: Array, most: int) -> Array:
    """The distinct values, or so many at their quantiles. Near neighbours count as one."""
    values = np.unique(x)
    spread = np.subtract(*np.percentile(values, [75, 25]))
    values = values[np.diff(values, append=np.inf) > 1e-6 * spread]
    return values[np.rint(np.linspace(0, len(values) - 1, min(most, len(values)))).astype(int)]
