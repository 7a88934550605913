"""Leave-one-out for the Gaussian rules, without refitting. assessment/shortcuts.py chooses these.

Take case x out of its class of m cases, with r = x − class mean and a = m / (m − 1). Then

    x − the new mean = a r,        the new scatter S' = S − a r rᵀ.

That is a change of rank one, so the Sherman–Morrison formula gives every new distance:

    vᵀ S'⁻¹ v = vᵀ S⁻¹ v + a (rᵀ S⁻¹ v)² / left,        left = 1 − a rᵀ S⁻¹ r = det S' / det S.

Each rule's function takes the model fitted to all of X and y. It returns the (n, K) posteriors,
and for which cases they are what refitting gives. The caller refits the others: those without
which the covariance is singular, and all if the model's covariance is not the plain estimate.
"""

from typing import Any

import numpy as np

from classics.core.decision import softmax
from classics.discriminant.degenerate import is_perfect
from classics.discriminant.fisher import with_exact_ties
from classics.numerics.arrays import Array, blocks, indicators, log, ratio, squared_norms
from classics.numerics.centres import sphered_distances, squared_distances
from classics.numerics.moments import Moments, class_moments, residuals
from classics.numerics.sphering import LEAST_EIGENVALUE, Sphering

LITTLE_LEFT = 1e-5  # below this, the subtraction that gives `left` has lost too many digits


def lda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """The pooled covariance changes, and with it the distance to every class."""
    distances, is_exact = pooled_distances(X, y, class_moments(X, y), model._sphering)
    return softmax(_log_priors(model, y) - distances / 2), is_exact


def fisher(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """With all its discriminants, Fisher's rule is LDA with equal priors. It gives scores."""
    distances, is_exact = pooled_distances(X, y, class_moments(X, y), model._sphering)
    keeps_all = model.n_components is None or model.n_components >= len(model.classes_) - 1
    return -with_exact_ties(distances) / 2, is_exact & keeps_all


def pooled_distances(X: Array, y: Array, moments: Moments, W: Sphering) -> tuple[Array, Array]:
    """LDA's (..., n, K) squared distances, and where they are exact. X may have leading axes."""
    m, K = moments.counts[y], len(moments.counts)
    a, degrees = ratio(m, m - 1), max(len(y) - K, 1)

    # In these coordinates S is the identity.
    to_unit_scatter = W.matrix / np.sqrt(degrees)
    r = residuals(X, y, moments) @ to_unit_scatter
    centres = (moments.means - moments.means[..., :1, :]) @ to_unit_scatter
    r_squared = squared_norms(r)
    left = 1 - a * r_squared

    distances = np.empty((*left.shape, K))
    for k in range(K):
        v = np.where(y == k, a, 1)[:, None] * r + (centres - centres[..., [k], :])[..., y, :]
        correction = a * np.vecdot(r, v) ** 2 / np.maximum(left, LITTLE_LEFT)
        distances[..., k] = (degrees - 1) * (squared_norms(v) + correction)

    is_plain = _agree(r_squared.sum(axis=-1), W.rank)  # Σ rᵀ S⁻¹ r = trace S⁻¹ S
    is_regular = W.rank == (W.diagonal > 0).sum(axis=-1)
    applies = (is_plain & is_regular & _has_no_perfect_feature(moments))[..., None]
    return distances, applies & (m > 1) & _stays_invertible(left, W.least[..., None])


def qda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """Only the case's own class changes, in its distance and its determinant."""
    sphering, own = model._sphering, (np.arange(len(y)), y)
    m, p = np.bincount(y)[y], X.shape[1]
    a, degrees = m / (m - 1), np.maximum(m - 2, 1)
    terms = sphered_distances(X, model.means_, sphering.matrix)
    r_squared = terms[own] / (m - 1)  # rᵀ S⁻¹ r
    is_plain = _agree(np.bincount(y, r_squared), p).all()
    is_exact = is_plain & (m > p + 1) & _stays_invertible(1 - a * r_squared, sphering.least[y])
    left = np.where(is_exact, 1 - a * r_squared, 1)
    change_in_log_det = np.log(left) + p * np.log((m - 1) / degrees)
    terms[own] = degrees * a**2 * r_squared / left + change_in_log_det
    return softmax(_log_priors(model, y) - (terms + sphering.log_determinant) / 2), is_exact


def dlda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """As `lda`, one feature at a time."""
    moments, K = class_moments(X, y), len(model.classes_)
    scatter, degrees = moments.squares.sum(axis=0), len(y) - K
    is_plain = _agree(model.variances_ * degrees, scatter).all()  # not so with a perfect feature
    is_exact = is_plain & (moments.counts[y] > 1)
    distances = np.empty((len(y), K))
    for rows in blocks(*X.shape):
        m = moments.counts[y[rows]]
        a = ratio(m, m - 1)
        left = 1 - a[:, None] * ratio(residuals(X[rows], y[rows], moments) ** 2, scatter)
        is_exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        precisions = ratio(degrees - 1, scatter) / np.maximum(left, LITTLE_LEFT)
        for k, mean in enumerate(moments.means):
            stretch = np.where(y[rows] == k, a**2, 1)
            distances[rows, k] = stretch * np.vecdot((X[rows] - mean) ** 2, precisions)
    return softmax(_log_priors(model, y) - distances / 2), is_exact


def dqda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """As `qda`, one feature at a time."""
    moments, varies = class_moments(X, y), model.variances_.any(axis=0)
    plain_variances = ratio(moments.squares, moments.counts[:, None] - 1)
    is_exact = _agree(model.variances_, plain_variances).all() & (moments.counts[y] > 2)
    terms = squared_distances(X, model.means_, ratio(1, model.variances_))
    for rows in blocks(*X.shape):
        m = np.maximum(moments.counts[y[rows]], 3)[:, None]
        a = m / (m - 1)
        r_squared = ratio(residuals(X[rows], y[rows], moments) ** 2, moments.squares[y[rows]])
        left = np.maximum(1 - a * r_squared, LITTLE_LEFT)
        is_exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        own_terms = (m - 2) * a**2 * r_squared / left + np.log(left * (m - 1) / (m - 2))
        terms[np.arange(len(y))[rows], y[rows]] = own_terms @ varies
    log_determinants = np.log(model.variances_[:, varies]).sum(axis=1)
    return softmax(_log_priors(model, y) - (terms + log_determinants) / 2), is_exact


def shares_without_each_case(y: Array) -> Array:
    """(n, K): the shares of the classes among the other cases."""
    return (np.bincount(y) - indicators(y, y.max() + 1).T) / (len(y) - 1)


def _log_priors(model: Any, y: Array) -> Array:
    return log(shares_without_each_case(y) if model.priors is None else model.priors_)


def _agree(a: Any, b: Any) -> Array:
    return np.abs(a - b) <= 1e-7 * b


def _stays_invertible(left: Array, least_eigenvalue: Array) -> Array:
    """The update shrinks no eigenvalue by more than the factor `left`."""
    return (left > LITTLE_LEFT) & (left * least_eigenvalue > 2 * LEAST_EIGENVALUE)


def _has_no_perfect_feature(moments: Moments) -> Any:
    return ~is_perfect(moments.squares.sum(axis=-2), moments.means).any(axis=-1)
