"""Means and differences that are exact in a constant column. X may have leading axes."""

import numpy as np

from classics.numerics.arrays import EPSILON, Array


def column_means(X: Array) -> Array:
    """`X.mean(axis=0)`, for (n, p). The rest only corrects rounding.

    >>> column_means(np.array([[1.0, 0.1], [2, 0.1], [6, 0.1]])).tolist()
    [3.0, 0.1]
    """
    means = np.ones(X.shape[-2]) @ X / X.shape[-2]
    delicate = _columns_with(np.abs(X[..., 0, :] - means) < 1e-5 * np.abs(means))
    if len(delicate):
        means[..., delicate] += (X[..., delicate] - means[..., None, delicate]).mean(axis=-2)
    return means


def residuals(X: Array, y: Array, means: Array) -> Array:
    """`X - means[y]`. The rest only turns mere rounding, such as 0.1 + 0.2 − 0.3, into 0.

    >>> residuals(np.array([[1.0], [3], [0.1 + 0.2]]), np.array([0, 0, 1]), np.array([[2], [0.3]]))
    array([[-1.],
           [ 1.],
           [ 0.]])
    """
    R = means.take(y, axis=-2)
    np.subtract(X, R, out=R)
    rounding = 4 * EPSILON * np.abs(means)
    one_of_each = np.zeros(means.shape[-2], dtype=int)
    one_of_each[y] = np.arange(len(y))
    delicate = _columns_with(np.abs(R[..., one_of_each, :]) < rounding)
    if len(delicate):
        R[..., delicate] *= np.abs(R[..., delicate]) >= rounding[..., delicate].take(y, axis=-2)
    return R


def column_squares(R: Array) -> Array:
    """`(R**2).sum(axis=0)`, without the copy.

    >>> column_squares(np.array([[3.0, 1], [4, 0]]))
    array([25.,  1.])
    """
    return np.einsum("...ij,...ij->...j", R, R)


def differ(means: Array) -> Array:
    """(..., p): whether the entries of each column of (..., K, p) differ by more than rounding.

    >>> differ(np.array([[0.3, 0.3], [0.1 + 0.2, 0.4]]))
    array([False,  True])
    """
    return np.ptp(means, axis=-2) > 4 * EPSILON * np.abs(means).max(axis=-2)


def _columns_with(flags: Array) -> Array:
    return np.flatnonzero(flags.reshape(-1, flags.shape[-1]).any(axis=0))
