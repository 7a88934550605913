"""Leave-one-out for the Gaussian rules, without refitting.

Take case x out of its class of m cases, with r = x − class mean and a = m / (m − 1). Then

    x − the new mean = a r,        the new scatter S' = S − a r rᵀ.

That is a change of rank one, so the Sherman–Morrison formula gives every new distance:

    vᵀ S'⁻¹ v = vᵀ S⁻¹ v + a (rᵀ S⁻¹ v)² / left,        left = 1 − a rᵀ S⁻¹ r = det S' / det S.

Each function also says for which cases its answer is what refitting gives. It is not when
the covariance is singular, or would become so, and the caller refits those cases.
"""

from typing import Any

import numpy as np

from classics.discriminant.sphering import NO_VARIANCE, Sphering, residuals
from classics.numerics.arrays import Array, blocks, indicators, ratio, squared_norms
from classics.numerics.moments import Moments, differ

LITTLE_LEFT = 1e-5  # below this, the subtraction that gives `left` has lost too many digits


def priors(model: Any, y: Array) -> Array:
    """The priors without each case: class shares are counted again, given priors stay."""
    if model.priors is not None:
        return model.priors_
    return (model._moments.counts - indicators(y, len(model.classes_)).T) / (len(y) - 1)


def lda(X: Array, y: Array, moments: Moments, within: Sphering) -> tuple[Array, Array]:
    """(..., n, K) squared distances. Arrays may have leading axes."""
    m = moments.counts[y]
    a = ratio(m, m - 1)
    degrees = max(moments.degrees_of_freedom, 1)

    # In these coordinates S is the identity.
    to_unit_scatter = within.matrix / np.sqrt(degrees)
    r = residuals(X, y, moments) @ to_unit_scatter
    centres = (moments.means - moments.means[..., :1, :]) @ to_unit_scatter
    left = 1 - a * squared_norms(r)

    distances = np.empty((*left.shape, len(moments.counts)))
    for k in range(len(moments.counts)):
        v = np.where(y == k, a, 1)[:, None] * r + (centres - centres[..., [k], :])[..., y, :]
        correction = a * np.vecdot(r, v) ** 2 / np.maximum(left, LITTLE_LEFT)
        distances[..., k] = (degrees - 1) * (squared_norms(v) + correction)

    varying = np.count_nonzero(within.variances, axis=-1)
    full_rank = np.count_nonzero(within.pivots, axis=-1) == varying
    regular = (full_rank & _no_perfect_feature(moments))[..., None]
    return distances, regular & (m > 1) & _stays_invertible(left, within.least[..., None])


def qda(distances: Array, y: Array, moments: Moments, spherings: Sphering) -> tuple[Array, Array]:
    """(n, K): the new distances plus the change in log det. Only a case's own class changes."""
    cases, m, p = np.arange(len(y)), moments.counts[y], moments.means.shape[1]
    a = m / (m - 1)
    r_squared = distances[cases, y] / (m - 1)  # rᵀ S⁻¹ r
    exact = (m > p + 1) & _stays_invertible(1 - a * r_squared, spherings.least[y])
    left = np.where(exact, 1 - a * r_squared, 1)
    degrees = np.maximum(m - 2, 1)
    change = np.log(left) + p * np.log((m - 1) / degrees)
    distances[cases, y] = degrees * a**2 * r_squared / left + change
    return distances, exact


def dlda(X: Array, y: Array, moments: Moments) -> tuple[Array, Array]:
    """(n, K) squared distances, from the update of each feature's sum of squares."""
    scatter = moments.squares.sum(axis=0)
    distances = np.empty((len(y), len(moments.counts)))
    exact = (moments.counts[y] > 1) & _no_perfect_feature(moments)
    for rows in blocks(*X.shape):
        m = moments.counts[y[rows]]
        a = ratio(m, m - 1)
        left = 1 - a[:, None] * ratio(residuals(X[rows], y[rows], moments) ** 2, scatter)
        exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        precisions = ratio(moments.degrees_of_freedom - 1, scatter) / np.maximum(left, LITTLE_LEFT)
        for k, mean in enumerate(moments.means):
            stretch = np.where(y[rows] == k, a**2, 1)
            distances[rows, k] = stretch * np.vecdot((X[rows] - mean) ** 2, precisions)
    return distances, exact


def dqda(distances: Array, X: Array, y: Array, moments: Moments) -> tuple[Array, Array]:
    """As `qda`, one feature at a time."""
    varying = moments.squares.any(axis=0)
    none_borrowed = moments.squares[:, varying].all() & _no_perfect_feature(moments)
    exact = (moments.counts[y] > 2) & none_borrowed
    for rows in blocks(*X.shape):
        m = np.maximum(moments.counts[y[rows]], 3)[:, None]
        a = m / (m - 1)
        r_squared = ratio(residuals(X[rows], y[rows], moments) ** 2, moments.squares[y[rows]])
        left = np.maximum(1 - a * r_squared, LITTLE_LEFT)
        exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        terms = (m - 2) * a**2 * r_squared / left + np.log(left * (m - 1) / (m - 2))
        distances[np.arange(len(y))[rows], y[rows]] = terms @ varying
    return distances, exact


def _stays_invertible(left: Array, least_eigenvalue: Array) -> Array:
    """The update shrinks no eigenvalue by more than the factor `left`."""
    return (left > LITTLE_LEFT) & (left * least_eigenvalue > 2 * NO_VARIANCE)


def _no_perfect_feature(moments: Moments) -> Any:
    return ~(differ(moments.means) & ~moments.squares.any(axis=-2)).any(axis=-1)
