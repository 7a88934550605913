"""Sums over the rows that share a label: their count, their mean, and their squares about it.

X may have leading axes, (..., n, p), to treat many arrays with the same labels in one call.
"""

from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import EPSILON, Array, blocks, indicators


class Moments(NamedTuple):
    """For each of the K labels."""

    counts: Array  # (K,)
    means: Array  # (..., K, p)
    squares: Array  # (..., K, p): Σ (x − mean)², and exactly 0 if x varies by rounding alone


def class_moments(X: Array, y: Array) -> Moments:
    """The count, mean and sum of squares of the rows of X with each label 0, …, K − 1 in y.

    >>> X, y = np.array([[1.0], [3], [4], [6], [8]]), np.array([0, 0, 1, 1, 1])
    >>> [part.tolist() for part in class_moments(X, y)]
    [[2, 3], [[2.0], [6.0]], [[2.0], [8.0]]]
    """
    # Σ (x − mean)² = Σ (x − a)² − n (mean − a)² for any a. With a = 0 the subtraction would
    # cancel all the digits of data far from 0, so a is one of the label's own rows.
    counts, (*batch, n, p) = np.bincount(y), X.shape
    K = len(counts)
    examples = np.empty(K, dtype=int)
    examples[y] = np.arange(n)
    anchors = X[..., examples, :]
    sums, squares = np.zeros((2, *batch, K, p))
    for rows in blocks(n, max(p, K), at_least=16):
        shifted = anchors.take(y[rows], axis=-2)
        np.subtract(X[..., rows, :], shifted, out=shifted)
        members = indicators(y[rows], K)  # (K, rows)
        sums += members @ shifted
        squares += members @ np.square(shifted, out=shifted)

    offsets = sums / counts[:, None]
    means = anchors + offsets
    squares -= sums * offsets
    squares[squares <= 4 * EPSILON**2 * counts[:, None] * means**2] = 0.0
    return Moments(counts, means, squares)


def residuals(X: Array, y: Array, moments: Moments) -> Array:
    """X − means[y], (..., n, p), and exactly 0 where that is rounding alone.

    >>> X, y = np.array([[1.0], [3], [4], [6], [8]]), np.array([0, 0, 1, 1, 1])
    >>> residuals(X, y, class_moments(X, y)).T
    array([[-1.,  1., -2.,  0.,  2.]])
    """
    differences = moments.means.take(y, axis=-2)
    np.subtract(X, differences, out=differences)
    if not moments.squares.all():
        differences *= (moments.squares > 0).take(y, axis=-2)
    return differences


def differ(means: Array) -> Array:
    """(..., p): whether the entries of each column of (..., K, p) differ by more than rounding.

    >>> differ(np.array([[0.3, 0.3], [0.1 + 0.2, 0.4]]))
    array([False,  True])
    """
    return np.ptp(means, axis=-2) > 4 * EPSILON * np.abs(means).max(axis=-2)
