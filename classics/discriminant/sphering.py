"""Sphering: for a covariance W, a matrix A with Aᵀ W A = I, so that A Aᵀ = W⁻¹.

The new features x A are uncorrelated, with unit variance. For them, Mahalanobis distance is
Euclidean distance. Leading axes, which batch.py uses, hold several matrices.
"""

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.numerics.cholesky import inverse_root
from classics.numerics.moments import column_squares

LEAST_EIGENVALUE = 1e-8  # of the correlations, as in R's MASS; a smaller one counts as 0


def sphere(W: Array) -> Array:
    """(p, p): A = U D^(−1/2), from the eigendecomposition U D Uᵀ (ESL §4.3.2).

    The features are standardised first, so that units cannot make an eigenvalue look like 0.
    An eigenvalue of 0 gives a column of zeros, which makes A Aᵀ a pseudo-inverse.
    """
    sds = np.sqrt(np.linalg.diagonal(W))[..., None]  # (p, 1)
    C = ratio(ratio(W, sds), sds.mT)  # correlations; `ratio` divides, and gives 0 for x / 0
    if C.size > 1000 and (A := inverse_root(C, LEAST_EIGENVALUE)) is not None:
        return A / sds  # for speed alone: Cholesky's A serves as well
    D, U = np.linalg.eigh(C)
    D[D < LEAST_EIGENVALUE] = 0
    return ratio(ratio(U, np.sqrt(D)[..., None, :]), sds)


def sphere_wide(root: Array) -> Array:
    """(p, n): `sphere(root.T @ root)` for an (n, p) root with p > n, less p − n zero columns.

    Zᵀ Z has the eigenvalues D of the small Z Zᵀ = V D Vᵀ, and the eigenvectors Zᵀ V D^(−1/2).
    """
    scales = ratio(1, np.sqrt(column_squares(root)))[..., None, :]  # (1, p)
    Z = root * scales
    D, V = np.linalg.eigh(Z @ Z.mT)
    D[D < LEAST_EIGENVALUE] = 0
    Z *= scales  # which takes A back to the features' own units
    return (ratio(V, D[..., None, :]).mT @ Z).mT
