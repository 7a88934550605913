"""A root of a matrix's inverse, several times as fast as by its eigenvectors."""

import numpy as np

from classics.numerics.arrays import Array


def inverse_root(C: Array, least: float) -> Array | None:
    """`inv(cholesky(C)).mT`, an A with Aᵀ C A = I; None if C may have an eigenvalue below `least`.

    >>> inverse_root(np.array([[4.0, 0], [0, 16]]), 1e-8).tolist()
    [[0.5, 0.0], [0.0, 0.25]]
    """
    try:
        A = _triangular_inverse(np.linalg.cholesky(C)).mT
    except np.linalg.LinAlgError:
        return None
    trace_of_inverse = np.einsum("...ij,...ij->...", A, A)  # the sum of 1 / eigenvalue
    return A if (trace_of_inverse < 1 / least).all() else None


def _triangular_inverse(L: Array) -> Array:
    """By halves, since `inv` would spend most of its time on the zeros."""
    half = L.shape[-1] // 2
    if half < 16:
        return np.linalg.inv(L)
    inverse = np.zeros_like(L)
    inverse[..., :half, :half] = first = _triangular_inverse(L[..., :half, :half])
    inverse[..., half:, half:] = second = _triangular_inverse(L[..., half:, half:])
    inverse[..., half:, :half] = -second @ L[..., half:, :half] @ first
    return inverse
