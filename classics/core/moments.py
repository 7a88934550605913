"""Class sizes, means and sums of squares: all that the Gaussian rules and BSS/WSS need.

X may have leading axes, (..., n, p), to treat many datasets in one call.
"""

from typing import NamedTuple

import numpy as np

from classics.core.arrays import EPSILON, Array, blocks, indicators


class Moments(NamedTuple):
    """Of each class: its size, its mean, and its sum of squares about that mean."""

    counts: Array  # (..., K)
    means: Array  # (..., K, p)
    squares: Array  # (..., K, p)

    @property
    def degrees_of_freedom(self) -> Array:
        """n − K"""
        return np.maximum(self.counts - 1, 0).sum(axis=-1)

    @property
    def pooled_variances(self) -> Array:
        """(..., p): the variance within classes. It is 0 if every class has one case."""
        return self.squares.sum(axis=-2) / np.maximum(self.degrees_of_freedom, 1)[..., None]


def class_moments(X: Array, y: Array, K: int) -> Moments:
    """The moments of each class, in one pass over X.

    Σ (x − mean)² = Σ (x − a)² − n (mean − a)² for any anchor a. With a = 0 the subtraction
    would cancel all the digits of data far from 0. Anchoring each class at one of its own
    cases keeps them, and gives exactly 0 for a feature that is constant in the class.
    """
    counts, first = _sizes_and_first_cases(y, K)
    anchors = np.take_along_axis(X, first[..., None], axis=-2) if X.ndim > 2 else X[first]
    sums, squares = np.zeros(anchors.shape), np.zeros(anchors.shape)
    for rows in blocks(X.shape[-2], X.shape[-1], at_least=32):
        members = indicators(y[..., rows], K)  # (..., K, rows)
        shifted = members.mT @ anchors
        np.subtract(X[..., rows, :], shifted, out=shifted)
        sums += members @ shifted
        squares += members @ np.square(shifted, out=shifted)

    offsets = sums / np.maximum(counts, 1)[..., None]
    means = anchors + offsets
    squares -= sums * offsets
    squares[squares <= counts[..., None] * (2 * EPSILON * means) ** 2] = 0.0  # mere rounding
    return Moments(counts, means, squares)


def _sizes_and_first_cases(y: Array, K: int) -> tuple[Array, Array]:
    members = y[..., None, :] == np.arange(K)[:, None]
    return members.sum(axis=-1), members.argmax(axis=-1)


def differ(means: Array) -> Array:
    """(..., p): whether the class means of a feature differ by more than rounding."""
    return np.ptp(means, axis=-2) > 4 * EPSILON * np.abs(means).max(axis=-2)
