"""Work on a matrix BᵀB through a root such as B, which keeps twice the digits."""

from collections.abc import Iterable

import numpy as np

from classics.numerics.arrays import Array, squared_norms


def banded_product(B: Array, T: Array) -> Array:
    """`B @ T`, quickly if most columns of B are 0."""
    used = B.any(axis=0)
    return B[:, used] @ T[used]


def square_root(parts: Iterable[Array], size: int) -> Array:
    """(size, size): R with RᵀR = BᵀB, given B a few rows at a time. Columns of 0 cost nothing.

    >>> abs(square_root([np.array([[3.0, 0]]), np.array([[4.0, 0]])], 2))
    array([[5., 0.],
           [0., 0.]])
    """
    roots = [np.zeros((size, size))]
    for B in parts:
        if sum(map(len, roots)) > 4 * size:
            roots = [np.linalg.qr(np.vstack(roots), mode="r")]
        used = B.any(axis=0)
        roots.append(np.zeros((min(len(B), int(used.sum())), size)))
        roots[-1][:, used] = np.linalg.qr(B[:, used], mode="r")
    return np.linalg.qr(np.vstack(roots), mode="r")


def block_diagonal(matrices: list[Array]) -> Array:
    """The matrices down a diagonal, with 0 elsewhere."""
    whole = np.zeros((sum(map(len, matrices)), sum(matrix.shape[1] for matrix in matrices)))
    row = column = 0
    for matrix in matrices:
        whole[row : row + len(matrix), column : column + matrix.shape[1]] = matrix
        row, column = row + len(matrix), column + matrix.shape[1]
    return whole


def diagonalise_both(F: Array, R: Array, balance: float) -> tuple[Array, Array]:
    """T and r, falling, with Tᵀ FᵀF T = I and Tᵀ RᵀR T = diag(r), without the directions F lacks.

    `balance` is a guess at the size of F over that of R, and affects only the rounding.

    >>> diagonalise_both(np.diag([1.0, 2]), np.diag([3.0, 2]), balance=1)[1].round(9)
    array([9., 1.])
    """
    # Whiten the sum of the two. They then add up to I, so the axes of one are axes of the other.
    balance = min(balance, 1e3 * np.abs(F).max() / (np.abs(R).max() or 1))
    whitened, lengths, axes = np.linalg.svd(np.vstack([F, balance * R]), full_matrices=False)
    rank = np.count_nonzero(lengths > 1e-13 * lengths[0])
    _, in_R, rotation = np.linalg.svd(whitened[len(F) :, :rank], full_matrices=False)
    in_F = np.sqrt(squared_norms(rotation @ whitened[: len(F), :rank].T))
    seen = in_F > 1e-6
    T = axes[:rank].T / lengths[:rank] @ rotation[seen].T / in_F[seen]
    return T, (in_R[seen] / in_F[seen] / balance) ** 2


def intercept_weights(terms: Array, weights: Array) -> Array:
    """(m, n): the first row of (AᵀWA)⁻¹ AᵀW, where A is a column of ones and then the terms.

    `terms` is (m, t, n), of size about 1, and `weights` is (m, n). A term that is constant, or
    follows from the others, is ignored. Weights that are all 0 give a row of 0.

    >>> intercept_weights(np.array([[[1.0, 2]]]), np.ones((1, 2)))
    array([[ 2., -1.]])
    """
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    means = np.matvec(terms, weights)
    centred = terms - means[:, :, None]
    weighted = centred * weights[:, None]
    variances, axes = np.linalg.eigh(weighted @ centred.mT)
    solved = np.matvec(
        axes, np.vecmat(means, axes) / np.where(variances > 1e-12, variances, np.inf)
    )
    return weights - np.vecmat(solved, weighted)
