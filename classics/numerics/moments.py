"""Class sizes, means and sums of squares: all that the Gaussian rules and BSS/WSS need.

X may have leading axes, (..., n, p), to treat many datasets with the same y in one call.
"""

from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import EPSILON, Array, blocks, indicators


class Moments(NamedTuple):
    """Of each class: its size, its mean, and its sum of squares about that mean."""

    counts: Array  # (K,)
    means: Array  # (..., K, p)
    squares: Array  # (..., K, p)
    scatters: Array  # (..., matrices, p, p): Σ (x − mean)(x − mean)ᵀ

    @property
    def degrees_of_freedom(self) -> int:
        """n − K"""
        return int(self.counts.sum()) - len(self.counts)

    @property
    def pooled_variances(self) -> Array:
        """(..., p): the variance within classes. It is 0 if every class has one case."""
        return self.squares.sum(axis=-2) / max(self.degrees_of_freedom, 1)


def class_moments(X: Array, y: Array, K: int, matrices: int = 0) -> Moments:
    """The moments of each class, in one pass over X.

    `matrices` is how many p × p scatter matrices are wanted: none, 1 pooled, or K.

    Σ (x − mean)² = Σ (x − a)² − n (mean − a)² for any anchor a. With a = 0 the subtraction
    would cancel all the digits of data far from 0. Anchoring each class at one of its own
    cases keeps them, and gives exactly 0 for a feature that is constant in the class.
    """
    counts, (*batch, n, p) = np.bincount(y, minlength=K), X.shape
    examples = np.empty(K, dtype=int)
    examples[y] = np.arange(n)  # a case of each class
    anchors = X[..., examples, :]
    sums, squares = np.zeros((2, *batch, K, p))
    scatters = np.zeros((*batch, matrices, p, p))
    for rows in blocks(n, max(p, K), at_least=max(p * matrices, 16)):
        shifted = anchors.take(y[rows], axis=-2)
        np.subtract(X[..., rows, :], shifted, out=shifted)
        _add_products(scatters, shifted, y[rows])
        members = indicators(y[rows], K)  # (K, rows)
        sums += members @ shifted
        squares += members @ np.square(shifted, out=shifted)

    offsets = sums / counts[:, None]
    means = anchors + offsets
    squares -= sums * offsets
    squares[squares <= 4 * EPSILON**2 * counts[:, None] * means**2] = 0.0  # mere rounding
    if matrices:
        by_matrix = (*batch, matrices, -1, p)  # the classes that each matrix covers
        scatters -= sums.reshape(by_matrix).mT @ offsets.reshape(by_matrix)
    return Moments(counts, means, squares, scatters)


def _add_products(scatters: Array, X: Array, y: Array) -> None:
    """Add Σ x xᵀ to the one pooled matrix, or to each class's, or to none."""
    is_pooled = scatters.shape[-3] == 1
    for k in range(scatters.shape[-3]):
        some = X if is_pooled else X.compress(y == k, axis=-2)
        scatters[..., k, :, :] += some.mT @ some


def differ(means: Array) -> Array:
    """(..., p): whether the class means of a feature differ by more than rounding."""
    return np.ptp(means, axis=-2) > 4 * EPSILON * np.abs(means).max(axis=-2)
