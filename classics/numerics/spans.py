"""Smaller matrices that stand for a wide or a tall one."""

import numpy as np

from classics.numerics.arrays import Array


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
