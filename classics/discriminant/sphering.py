"""Change coordinates so that a covariance becomes the identity.

Write a covariance as D C D, with the standard deviations in D and the correlations in C,
and factorise C = V Λ Vᵀ. After multiplication by A = D⁻¹ V Λ^(−1/2) the data have unit
covariance, and Mahalanobis distances are Euclidean. Directions in which C has next to no
variance are dropped, which amounts to its pseudo-inverse. Because C has no units, neither
has that decision.

Arrays may have leading axes, to treat many datasets in one call.
"""

from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array, ratio
from classics.core.moments import Moments, differ

NO_VARIANCE = 1e-8  # a direction with a standard deviation below 1e-4, as in MASS


class Sphering(NamedTuple):
    """A = D⁻¹ V Λ^(−1/2). A dropped direction has a zero column and a zero eigenvalue."""

    matrix: Array  # (..., p, m), with m = min(n, p)
    eigenvalues: Array  # (..., m), ascending
    variances: Array  # (..., p)

    def root(self, columns: list[int] | slice = slice(None)) -> Array:
        """Rows of a matrix F with F Fᵀ = the covariance: F = D² A Λ."""
        scaled = self.variances[..., columns, None] * self.matrix[..., columns, :]
        return scaled * self.eigenvalues[..., None, :]


def sphere(covariance: Array) -> Sphering:
    """The sphering of a (..., p, p) covariance."""
    variances = covariance.diagonal(axis1=-2, axis2=-1)
    per_sd = ratio(1.0, np.sqrt(variances))[..., None]
    eigenvalues, V = _directions(per_sd * covariance * per_sd.mT)
    return Sphering(per_sd * V, eigenvalues, variances)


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
    eigenvalues, U = _directions(Z @ Z.mT)
    Z *= per_sd.mT
    return Sphering(
        (ratio(U, np.sqrt(eigenvalues[..., None, :])).mT @ Z).mT, eigenvalues, variances
    )


def residuals(X: Array, y: Array, moments: Moments) -> Array:
    """Each case minus the mean of its class."""
    own_means = moments.means.take(y, axis=-2)
    return np.subtract(X, own_means, out=own_means)


def _directions(correlation: Array) -> tuple[Array, Array]:
    """Λ and V Λ^(−1/2)."""
    eigenvalues, V = np.linalg.eigh(correlation)
    eigenvalues[eigenvalues < NO_VARIANCE] = 0.0
    return eigenvalues, ratio(V, np.sqrt(eigenvalues[..., None, :]))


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
