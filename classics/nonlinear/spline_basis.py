"""The Demmler–Reinsch basis, in which a penalty on curvature only shrinks each coordinate."""

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.splines import add_rows, b_splines, diagonalise_both


class SplineBasis:
    """Splines U = B T, orthonormal over the cases, each with its `roughness` d = ∫ f″².

    B holds the B-splines, and Ω_jk = ∫ B_j″ B_k″. The T with TᵀBᵀB T = I and TᵀΩT = diag(d)
    turns the smoother B (BᵀB + λΩ)⁻¹ Bᵀ into U diag(1 / (1 + λ d)) Uᵀ.
    """

    def __init__(self, X: Array, most_knots: int) -> None:
        self._low, self._range = X.min(axis=0), np.ptp(X, axis=0)
        self._knots = [choose_knots(x, most_knots) for x in self._rescaled(X)]
        R = np.zeros((3, 1))  # RᵀR = Ω: zeros for the constant, then a block for each feature
        for block in map(root_of_omega, self._knots):
            above, left = np.zeros((len(R), block.shape[1])), np.zeros((len(block), R.shape[1]))
            R = np.block([[R, above], [left, block]])
        n, m = len(X), R.shape[1]
        F = np.zeros((0, m))  # FᵀF = BᵀB. Such roots keep twice the digits.
        for rows in blocks(n, m, at_least=4 * m):
            F = add_rows(F, self._B(X[rows]))
        self._T, self.roughness = diagonalise_both(F, R, balance=np.sqrt(n / m**4))
        lines = np.linalg.matrix_rank(np.vstack([np.ones(n), self._rescaled(X)]))
        self.roughness[-lines:] = 0.0  # exactly, since a line does not bend

    def __call__(self, X: Array) -> Array:
        """U = B T, (n, functions), at these cases."""
        B = self._B(X)
        used = B.any(axis=0)  # for speed
        return B[:, used] @ self._T[used]

    def evaluate(self, X: Array, coordinates: Array) -> Array:
        """(n,): U @ coordinates, without forming U."""
        c = self._T @ coordinates
        return np.concatenate([self._B(X[rows]) @ c for rows in blocks(len(X), len(c))])

    def shrinkage(self, lam: Array | float) -> Array:
        """ρ, (..., functions): the share of each coordinate that is kept. Their sum is the df."""
        return 1 / (1 + np.multiply.outer(lam, self.roughness))

    def lambda_range(self) -> tuple[float, float]:
        """From a λ that leaves straight lines down to one that nearly interpolates."""
        rough = self.roughness[self.roughness > 0]
        return (1e4 / rough.min(), 1e-2 / rough.max()) if len(rough) else (1.0, 1.0)

    def lambda_for(self, df: float) -> float:
        """The λ with these degrees of freedom, or the nearest possible, by bisection of log λ."""
        high, low = np.multiply(self.lambda_range(), [1e6, 1e-6])
        while high > low * (1 + 1e-9):
            middle = (high * low) ** 0.5
            high, low = (middle, low) if self.shrinkage(middle).sum() < df else (high, middle)
        return float(low)

    def _B(self, X: Array) -> Array:
        """A column of ones, then each feature's B-splines, which go on straight beyond the data."""
        columns = [np.ones((len(X), 1))]
        for x, knots in zip(self._rescaled(X), self._knots, strict=True):
            inside = np.clip(x, knots[0], knots[-1])
            columns.append(b_splines(inside, knots))
            if (out := x != inside).any():
                columns[-1][out] += (x - inside)[out, None] * b_splines(inside[out], knots, 1)
        return np.hstack(columns)

    def _rescaled(self, X: Array) -> Array:
        """A row for each feature that varies, which runs from 0 to 1 in the learning set."""
        return ((X - self._low)[:, self._range > 0] / self._range[self._range > 0]).T


def root_of_omega(knots: Array) -> Array:
    """R with RᵀR = Ω. Between knots B″ is linear, so two Gauss points integrate it exactly."""
    widths = np.diff(knots)
    points = knots[:-1] + widths * (0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3))
    return b_splines(points.ravel(), knots, derivative=2) * np.sqrt(np.tile(widths, 2) / 2)[:, None]


def choose_knots(x: Array, most: int) -> Array:
    """The distinct values, or so many at their quantiles. Near neighbours count as one."""
    values = np.unique(x)
    spread = np.subtract(*np.percentile(values, [75, 25]))
    values = values[np.diff(values, append=np.inf) > 1e-6 * spread]
    return values[np.rint(np.linspace(0, len(values) - 1, min(most, len(values)))).astype(int)]
