"""Kernels: inner products in a space of features that is never written out."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from classics.numerics.arrays import Array, blocks, capped_exp, squared_norms

KEPT = 2**23  # kernel values held at a time: 67 MB


@dataclass(frozen=True)
class Kernel:
    """linear: x·z    polynomial: (γ x·z + coef0)^degree    rbf: exp(−γ |x − z|²)

    Each is a function of one inner product, once x and z are given two more entries.
    """

    name: str
    gamma: float
    degree: int
    coef0: float

    def left(self, X: Array) -> Array:
        """The rows (x, |x|², 1)."""
        extended = np.empty((len(X), X.shape[1] + 2))
        extended[:, :-2], extended[:, -2], extended[:, -1] = X, squared_norms(X), 1
        return extended

    def right(self, Z: Array) -> Array:
        """The columns whose products with those rows go into `of`."""
        extended, gamma = np.zeros((len(Z), Z.shape[1] + 2)), self.gamma
        factor = {"linear": 1.0, "polynomial": gamma, "rbf": 2 * gamma}[self.name]
        np.multiply(Z, factor, out=extended[:, :-2])
        if self.name == "rbf":  # −γ |x − z|² = 2γ x·z − γ |x|² − γ |z|²
            extended[:, -2], extended[:, -1] = -gamma, -gamma * squared_norms(Z)
        elif self.name == "polynomial":
            extended[:, -1] = self.coef0
        return extended.T

    def of(self, products: Array) -> Array:
        """The kernel. Overwrites `products`."""
        if self.name == "rbf":
            return capped_exp(products, 1e-13)  # above 0 only by rounding
        if self.name == "polynomial":
            if max(products.max(), -products.min()) > 10 ** (150 / self.degree):
                raise ValueError("The kernel overflows. Standardise, or lower gamma or the degree.")
            base = products.copy()
            for _ in range(self.degree - 1):
                products *= base
        return products

    def matrix(self, X: Array) -> Array:
        """(n, n)"""
        products = self.left(X) @ self.right(X)
        for rows in blocks(*products.shape):
            self.of(products[rows])
        return products

    def rows(self, X: Array) -> Array | LazyRows:
        """The matrix; or, if it is large and a single row is cheap, its rows on demand."""
        at_once = len(X) ** 2 <= (KEPT if X.shape[1] > 60 else KEPT // 4)
        return self.matrix(X) if at_once else LazyRows(self, X)


class LazyRows:
    """Stands in for a kernel matrix. A row is computed when asked for, and the latest are kept."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        left, right = kernel.left(X), np.ascontiguousarray(kernel.right(X))
        self._row = lru_cache(max(KEPT // len(X), 2))(lambda i: kernel.of(left[i] @ right))
        self._diagonal = kernel.of(np.einsum("ij,ji->i", left, right))

    def __getitem__(self, rows: int | Array) -> Array:
        if isinstance(rows, int):
            return self._row(rows)
        return np.array([self._row(i) for i in rows.tolist()])

    def diagonal(self) -> Array:
        """K(x, x) for each case."""
        return self._diagonal
