"""Kernels: inner products in a space of features that is never written out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from classics.core.arrays import Array, blocks, squared_norms

KEPT = 2**23  # kernel values held at a time: 67 MB


@dataclass(frozen=True)
class Kernel:
    """linear: x·z    polynomial: (γ x·z + coef0)^degree    rbf: exp(−γ |x − z|²)"""

    name: str
    gamma: float
    degree: int
    coef0: float

    def of(self, products: Array, x_squares: Array, z_squares: Array) -> Array:
        """The kernel, from x·z, x·x and z·z. Overwrites `products`."""
        if self.name == "rbf":
            products *= 2 * self.gamma
            products -= self.gamma * x_squares
            products -= self.gamma * z_squares
            return np.exp(np.minimum(products, 0, out=products), out=products)
        if self.name == "polynomial":
            base = self.gamma * products + self.coef0
            products[...] = base
            for _ in range(self.degree - 1):
                products *= base
        return products

    def matrix(self, X: Array, Z: Array) -> Array:
        """(n, m)"""
        products, x_squares, z_squares = X @ Z.T, squared_norms(X), squared_norms(Z)
        for rows in blocks(*products.shape):
            self.of(products[rows], x_squares[rows, None], z_squares)
        return products

    def rows(self, X: Array) -> tuple[Callable[[int], Array], Array]:
        """A function that gives a row of the n × n matrix, and the diagonal.

        A large matrix is never formed: rows are computed on demand, and the latest are kept.
        """
        if len(X) ** 2 <= KEPT and (len(X) < 500 or X.shape[1] > 30):
            matrix = self.matrix(X, X)
            return matrix.__getitem__, matrix.diagonal().copy()
        squares, columns = squared_norms(X), np.ascontiguousarray(X.T)

        @lru_cache(maxsize=max(KEPT // len(X), 2))
        def row(i: int) -> Array:
            return self.of(X[i] @ columns, squares[i], squares)

        return row, self.of(squares.copy(), squares, squares)
