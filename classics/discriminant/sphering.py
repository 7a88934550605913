"""Change coordinates so that a covariance becomes the identity.

Write a covariance as D C D, with the standard deviations in D and the correlations in C,
and find a B with Bᵀ C B = I. After multiplication by A = D⁻¹ B the data have unit covariance,
and Mahalanobis distances are Euclidean.

Usually B = L⁻ᵀ, from Cholesky's C = L Lᵀ. If C may be singular, B = V Λ^(−1/2), from C = V Λ Vᵀ,
without the directions that have next to no variance. That amounts to the pseudo-inverse of C.
Because C has no units, neither has that decision.

Arrays may have leading axes, to treat many datasets in one call.
"""

from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.numerics.moments import Moments, differ

NO_VARIANCE = 1e-8  # a direction with a standard deviation below 1e-4, as in MASS


class Sphering(NamedTuple):
    """A = D⁻¹ B. A dropped direction has a zero column, and a pivot of 0."""

    matrix: Array  # (..., p, m), with m = min(n, p)
    pivots: Array  # (..., m): Λ, or the squared diagonal of L. Their product is det C
    least: Array  # (...): no direction that is kept has less variance than this in C
    variances: Array  # (..., p)

    def root(self) -> Array:
        """A matrix F with F Fᵀ = the covariance."""
        sds = np.sqrt(self.variances)[..., None]
        return sds * np.linalg.pinv(sds * self.matrix, 1e-10).mT


def sphere(covariance: Array) -> Sphering:
    """The sphering of a (..., p, p) covariance."""
    variances = covariance.diagonal(axis1=-2, axis2=-1)
    per_sd = ratio(1.0, np.sqrt(variances))[..., None]
    correlation = per_sd * covariance * per_sd.mT
    B, pivots, least = _by_cholesky(correlation) or _by_eigenvectors(correlation)
    return Sphering(per_sd * B, pivots, least, variances)


def sphere_within_classes(X: Array, y: Array, moments: Moments) -> Sphering:
    """The sphering of the pooled covariance Rᵀ R / (n − K), where R = X − class means.

    With more features than cases the moments hold no p × p matrix, and none is formed.
    """
    variances = moments.pooled_variances
    degrees = max(moments.degrees_of_freedom, 1)
    if moments.scatters.size:
        varies = (variances > 0)[..., None]
        return sphere(moments.scatters[..., 0, :, :] / degrees * (varies & varies.mT))

    # C = Zᵀ Z has the eigenvalues of the small matrix Z Zᵀ = U Λ Uᵀ, and V = Zᵀ U Λ^(−1/2).
    per_sd = ratio(1.0, np.sqrt(variances))[..., None]
    Z = residuals(X, y, moments)
    Z *= per_sd.mT / np.sqrt(degrees)
    B, eigenvalues, least = _by_eigenvectors(Z @ Z.mT)
    Z *= per_sd.mT
    matrix = (ratio(B, np.sqrt(eigenvalues[..., None, :])).mT @ Z).mT
    return Sphering(matrix, eigenvalues, least, variances)


def residuals(X: Array, y: Array, moments: Moments) -> Array:
    """Each case minus the mean of its class."""
    own_means = moments.means.take(y, axis=-2)
    return np.subtract(X, own_means, out=own_means)


def _by_cholesky(C: Array) -> tuple[Array, Array, Array] | None:
    """None unless C is surely regular. No eigenvalue is below 1 / trace C⁻¹ = 1 / Σ B²."""
    try:
        L = np.linalg.cholesky(C)
    except np.linalg.LinAlgError:
        return None
    B = _triangular_inverse(L).mT
    least = 1 / np.einsum("...ij,...ij->...", B, B)
    is_regular = (least > NO_VARIANCE).all()
    return (B, L.diagonal(axis1=-2, axis2=-1) ** 2, least) if is_regular else None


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


def _by_eigenvectors(C: Array) -> tuple[Array, Array, Array]:
    eigenvalues, V = np.linalg.eigh(C)
    kept = eigenvalues >= NO_VARIANCE
    eigenvalues[~kept] = 0.0
    least = eigenvalues.min(axis=-1, where=kept, initial=1.0)
    return ratio(V, np.sqrt(eigenvalues[..., None, :])), eigenvalues, least


def sphered_lengths(differences: Array, matrix: Array) -> Array:
    """The squared length of each row after sphering."""
    sphered = matrix.T @ differences.T
    return np.einsum("jn,jn->n", sphered, sphered)


def perfect_features(moments: Moments) -> tuple[Array, Array]:
    """The features that vary between classes and not within, and a variance to give them.

    As a variance falls to 0, its feature comes to outweigh all others. A standard deviation
    of 1e-5 times the least gap between class means has that effect and stays finite.
    """
    flat = np.flatnonzero(~moments.squares.any(axis=0))
    if len(flat) == 0:
        return flat, np.empty(0)
    perfect = flat[differ(moments.means[:, flat])]
    means = np.sort(moments.means[:, perfect], axis=0)
    neighbours = np.stack([means[:-1], means[1:]], axis=1)  # (K − 1, 2, features)
    gaps = np.where(differ(neighbours), np.diff(means, axis=0), np.ptp(means, axis=0))
    variances = (1e-5 * gaps.min(axis=0)) ** 2
    if (variances < 1e-300).any():
        raise ValueError(
            f"Column {perfect[variances.argmin()]} is too small to square: rescale it."
        )
    return perfect, variances
