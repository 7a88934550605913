"""Kernels: inner products in a space of features that is never written out."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks, capped_exp, squared_norms

KERNELS = ("linear", "polynomial", "rbf", "precomputed")
MOST_HELD = 2**23  # kernel values in memory: 67 MB
type RowOfK = Callable[[int], Array]  # i → K(x_i, x) for every case x


class Kernel(NamedTuple):
    """A kernel and its settings. To add one, name it in KERNELS and give it a case below."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, X: Array, Z: Array, Z_squares: Array | None = None) -> Array:
        """K(x, z), with a row for each x and a column for each z. Pass each |z|² if it is known."""
        match self.name:
            case "linear":
                return X @ Z.T
            case "polynomial":
                base = self.gamma * (X @ Z.T) + self.coef0
                if np.abs(base).max() > 10 ** (150 / self.degree):
                    raise ValueError("The kernel overflows. Standardise, or lower gamma or degree.")
                return reduce(np.multiply, [base] * self.degree)  # base ** degree, but quicker
            case "rbf":  # exp(−gamma |x − z|²), where |x − z|² / 2 = |x|² / 2 + |z|² / 2 − x·z
                exponent = X @ Z.T
                exponent -= squared_norms(X)[:, None] / 2
                exponent -= (squared_norms(Z) if Z_squares is None else Z_squares) / 2
                exponent *= 2 * self.gamma
                return capped_exp(exponent, 1e-13)  # the exponent is above 0 only by rounding
        raise ValueError(f"The {self.name} kernel has no formula.")

    def rows(self, X: Array) -> RowOfK:
        """The function i → `self(X, X)[i]`. The whole matrix may be too large to hold."""
        (n, p), squares = X.shape, squared_norms(X)
        if n**2 <= (MOST_HELD if p > 60 else MOST_HELD // 8):  # all at once is then quicker
            K = [row for some in blocks(n, n, at_least=p) for row in self(X[some], X, squares)]
            return K.__getitem__
        Z = np.asfortranarray(X)  # compute a row when it is asked for, and remember the latest
        return lru_cache(MOST_HELD // n + 2)(lambda i: self(X[i : i + 1], Z, squares)[0])
