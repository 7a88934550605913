"""Sphering: for a covariance W, a matrix A with Aᵀ W A = I, so that A Aᵀ = W⁻¹.

The new features x A are uncorrelated, with unit variance. For them, Mahalanobis distance is
Euclidean distance. W may also be a stack of matrices, (K, p, p), which gives a stack of A.
"""

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.numerics.cholesky import inverse_root
from classics.numerics.moments import column_squares

LEAST_EIGENVALUE = 1e-8  # of the correlations, as in R's MASS; a smaller one counts as 0
MANY_FEATURES = 100  # above this, eigenvectors take too long


def sphere(W: Array) -> Array:
    """(p, p): A = diag(1 / sd) U D^(−1/2), where U D Uᵀ is W's correlation matrix (ESL §4.3.2).

    Standardising first keeps units from making an eigenvalue look like 0. An eigenvalue of 0
    gives A a column of zeros: as in R's MASS, the correlations are then pseudo-inverted.
    """
    scales = ratio(1, np.sqrt(np.linalg.diagonal(W)))[..., None]  # (p, 1): 1 / sd, or 0 if sd is 0
    correlations = scales * W * scales.mT
    D, U = np.linalg.eigh(correlations)
    D[D < LEAST_EIGENVALUE] = 0
    inverse_roots = ratio(1, np.sqrt(D))[..., None, :]  # (1, p): D^(−1/2), or 0 where D is 0
    return scales * U * inverse_roots


def sphere_large(W: Array) -> Array:
    """As good an A as `sphere(W)`, several times as fast: Cholesky's, unless W is singular."""
    scales = ratio(1, np.sqrt(np.linalg.diagonal(W)))[..., None]
    root = inverse_root(scales * W * scales.mT, LEAST_EIGENVALUE)
    return sphere(W) if root is None else scales * root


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
