"""Cubic splines with a penalty on curvature, in a basis that makes every λ cheap.

    minimise   Σ (y_i − f(x_i))² + λ ∫ f″(x)² dx,     with x rescaled to [0, 1]

In B-splines this is a ridge regression: (BᵀB + λ Ω) c = Bᵀy. One change of basis makes both
matrices diagonal (Demmler and Reinsch), and then each λ only shrinks each coordinate.
"""

from typing import Any

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms


def choose_knots(x: Array, most: int) -> Array:
    """The distinct values, or so many at their quantiles. Near neighbours count as one."""
    values = np.unique(x)
    spread = np.subtract(*np.percentile(values, [75, 25]))
    values = values[np.diff(values, append=np.inf) > 1e-6 * spread]
    return values[np.rint(np.linspace(0, len(values) - 1, min(most, len(values)))).astype(int)]


def b_splines(x: Array, knots: Array, derivative: int = 0) -> Array:
    """(n, knots + 2): the cubic B-splines or a derivative, by de Boor's recurrence.

    Each of degree d is a blend of two of degree d − 1. Only d + 1 are not 0 at any x.
    """
    t = np.concatenate([knots[:1]] * 3 + [knots] + [knots[-1:]] * 3)
    first = np.clip(knots.searchsorted(x, side="right") - 1, 0, len(knots) - 2)[:, None]
    values = np.ones((len(x), 1))
    for degree in (1, 2, 3):
        low, high = t[first + np.arange(4 - degree, 4)], t[first + np.arange(4, 4 + degree)]
        if degree > 3 - derivative:  # the slope of a blend is a difference of its two parts
            rising = values * degree / (high - low)
            falling = -rising
        else:
            rising = values * (x[:, None] - low) / (high - low)
            falling = values - rising
        values = np.zeros((len(x), degree + 1))
        values[:, :-1] = falling
        values[:, 1:] += rising
    basis = np.zeros((len(x), len(knots) + 2))
    np.put_along_axis(basis, first + np.arange(4), values, axis=1)
    return basis


def natural_basis(x: Array, knots: Array) -> Array:
    """The B-splines, carried on as straight lines beyond the outer knots."""
    inside = np.clip(x, knots[0], knots[-1])
    basis, out = b_splines(inside, knots), (x != inside).nonzero()[0]
    if len(out):
        basis[out] += (x - inside)[out, None] * b_splines(inside[out], knots, derivative=1)
    return basis


def curvature_root(knots: Array) -> Array:
    """R with RᵀR = Ω. Between knots f″ is linear, so two Gauss points integrate f″² exactly."""
    widths = np.diff(knots)
    points = knots[:-1] + widths * (0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3))
    return b_splines(points.ravel(), knots, derivative=2) * np.sqrt(np.tile(widths, 2) / 2)[:, None]


def diagonalise_both(F: Array, R: Array) -> tuple[Array, Array]:
    """T and r, falling, with Tᵀ FᵀF T = I and Tᵀ RᵀR T = diag(r). F is square.

    Whiten the sum of the two matrices. They then add up to the identity, so the axes of one
    are axes of the other. Directions in which F vanishes, to rounding, are left out.
    """
    whitened, lengths, axes = np.linalg.svd(np.vstack([F, R]), full_matrices=False)
    rank = np.count_nonzero(lengths > 1e-13 * lengths[0])
    _, in_R, rotation = np.linalg.svd(whitened[len(F) :, :rank], full_matrices=False)
    in_F = np.sqrt(squared_norms(rotation @ whitened[: len(F), :rank].T))
    seen = in_F > 1e-6
    T = axes[:rank].T / lengths[:rank] @ rotation[seen].T / in_F[seen]
    return T, (in_R[seen] / in_F[seen]) ** 2


class SplineBasis:
    """Functions that are orthonormal over the cases, each with its `roughness`, ∫ f″².

    With several features they are sums of one spline in each.
    """

    def __init__(self, X: Array, most_knots: int) -> None:
        self._low, self._range = X.min(axis=0), np.ptp(X, axis=0)
        self._varying = np.flatnonzero(self._range)
        self._knots = [choose_knots(x, most_knots) for x in self._rescaled(X)]
        fit_root, rough_root = self._fit_root(X), self._rough_root()

        # The answer is the same for any balance, but rounding is least if neither matrix drowns
        # the other. With m even knots, BᵀB is about n / m and Ω about m³.
        for_even_knots = np.sqrt(len(X) / len(fit_root) ** 4)
        at_most = 1e3 * np.abs(fit_root).max() / (np.abs(rough_root).max() or 1)
        balance = min(for_even_knots, at_most)
        self._to_basis, roughness = diagonalise_both(fit_root, balance * rough_root)
        lines = np.linalg.matrix_rank(np.vstack([np.ones(len(X)), self._rescaled(X)]))
        roughness[-lines:] = 0.0  # exactly, since a line does not bend
        self.roughness = roughness / balance**2

    def _fit_root(self, X: Array) -> Array:
        """A square R with RᵀR = BᵀB. Each block of cases is first reduced to such a root."""
        size = 1 + sum(len(knots) + 2 for knots in self._knots)
        roots: list[Any] = [np.zeros((size, size))]
        for rows in blocks(len(X), size, at_least=4 * size):
            B, used = self._used_b_splines(X[rows])
            roots.append(np.zeros((min(B.shape), size)))
            roots[-1][:, used] = np.linalg.qr(B, mode="r")
            if rows.stop == len(X) or sum(map(len, roots)) > 4 * size:
                roots = [np.linalg.qr(np.vstack(roots), mode="r")]
        return roots[0]

    def _rough_root(self) -> Array:
        """R with RᵀR = Ω: a block for each feature, and nothing for the constant."""
        size = 1 + sum(len(knots) + 2 for knots in self._knots)
        root, start = np.zeros((2 * size, size)), 1
        for block in map(curvature_root, self._knots):
            root[2 * start : 2 * start + len(block), start : start + block.shape[1]] = block
            start += block.shape[1]
        return root

    def __call__(self, X: Array) -> Array:
        """(n, functions)"""
        B, used = self._used_b_splines(X)
        return B @ self._to_basis[used]

    def evaluate(self, X: Array, coordinates: Array) -> Array:
        """The function with these coordinates, at any cases."""
        c = self._to_basis @ coordinates
        return np.concatenate([self._b_splines(X[rows]) @ c for rows in blocks(len(X), len(c))])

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

    def _rescaled(self, X: Array) -> Array:
        return ((X - self._low)[:, self._varying] / self._range[self._varying]).T

    def _used_b_splines(self, X: Array) -> tuple[Array, Array]:
        """Without those that are 0 at all these cases: nearly all, if the cases lie together."""
        B = self._b_splines(X)
        used = np.flatnonzero(np.ones(len(B)) @ np.abs(B))
        return B[:, used], used

    def _b_splines(self, X: Array) -> Array:
        return np.hstack(
            [
                np.ones((len(X), 1)),
                *map(natural_basis, self._rescaled(X), self._knots, strict=True),
            ]
        )
