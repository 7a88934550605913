"""Smaller matrices that stand for a wide or a repetitive one."""

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms


def row_space(Z: Array) -> tuple[Array, Array]:
    """`coordinates` (n, rank) and an orthonormal `basis` (rank, p) whose product is Z (n, p).

    The columns of `coordinates` are orthogonal.

    >>> coordinates, basis = row_space(np.array([[3.0, 4.0, 0.0], [6.0, 8.0, 0.0]]))
    >>> abs(coordinates).round(9).tolist(), abs(basis).round(9).tolist()
    ([[5.0], [10.0]], [[0.6, 0.8, 0.0]])
    """
    is_wide = Z.shape[1] > len(Z)
    squares, axes = np.linalg.eigh(Z @ Z.T if is_wide else Z.T @ Z)
    kept = squares > 1e-13 * squares.max(initial=0)
    lengths, axes = np.sqrt(squares[kept]), axes[:, kept]
    if is_wide:
        return axes * lengths, (axes / lengths).T @ Z
    return (axes.T @ Z.T).T, axes.T


def equal_columns(Z: Array, tags: Array) -> tuple[Array, Array, Array]:
    """`kept`, `copy_of` (p,) and `signs` (p,) with Z = Z[:, kept][:, copy_of] × signs.

    Columns count as copies if they are equal to rounding, up to sign, and so are their `tags`
    (any, p), which are not negative. The entries of Z should be of the order of 1.

    >>> equal_columns(np.array([[1.0, -1.0, 1.0], [2.0, -2.0, 3.0]]), np.ones((1, 3)))
    (array([0, 2]), array([0, 0, 1]), array([ 1., -1.,  1.]))
    """
    # Equal columns have equal products with any vector, so sorting by one brings them together.
    (n, p), probe = Z.shape, np.sin(np.arange(1.0, len(Z) + 1))
    product = probe @ Z / np.sqrt(n)
    key = np.abs(product) + np.log(tags[0] + 1e-200)
    order = key.argsort()
    starts = np.flatnonzero(np.diff(key[order], prepend=-np.inf) > 1e-11)
    original, signs = np.arange(p), np.ones(p)
    if len(starts) == p:
        return original, original, signs
    original[order] = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=p))
    suspects = np.flatnonzero(original != np.arange(p))
    for some in blocks(len(suspects), n):
        a, b = suspects[some], original[suspects[some]]
        flip = np.where(product[a] * product[b] < 0, -1.0, 1.0)
        same = squared_norms((Z[:, a] - flip * Z[:, b]).T) < 1e-20 * n
        same &= np.isclose(tags[:, a], tags[:, b], 1e-10, 0).all(axis=0)
        original[a], signs[a] = np.where(same, b, a), np.where(same, flip, 1.0)
    kept = np.flatnonzero(original == np.arange(p))
    return kept, kept.searchsorted(original), signs
