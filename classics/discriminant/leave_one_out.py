"""Leave-one-out for the Gaussian rules, without refitting. assessment/shortcuts.py chooses these.

Take case x out of its class of m cases, with r = x − class mean and a = m / (m − 1). Then

    x − the new mean = a r,        the new scatter S' = S − a r rᵀ.

That is a change of rank one, so the Sherman–Morrison formula gives every new distance:

    vᵀ S'⁻¹ v = vᵀ S⁻¹ v + a (rᵀ S⁻¹ v)² / left,        left = 1 − a rᵀ S⁻¹ r = det S' / det S.

Each rule's function takes the model fitted to all of X and y. It returns the (n, K) posteriors,
and for which cases they are what refitting gives. The caller refits the others: those without
which the covariance is singular, and all if a trial shows that the model has been changed.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from classics.core.decision import softmax
from classics.core.estimator import clone
from classics.discriminant.degenerate import is_perfect
from classics.discriminant.fisher import with_exact_ties
from classics.discriminant.sphering import LEAST_EIGENVALUE, sphere_large
from classics.numerics.arrays import Array, blocks, indicators, log, ratio, squared_norms
from classics.numerics.moments import column_means, column_squares, residuals

type Formula = Callable[[Any, Array, Array], tuple[Array, Array]]

LITTLE_LEFT = 1e-5  # below this, the subtraction that gives `left` has lost too many digits


def checked(formula: Formula) -> Formula:
    """Trust a formula only if it agrees with a real refit without the most doubtful case."""

    @wraps(formula)
    def checked_formula(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
        answers, is_exact = formula(model, X, y)
        if not is_exact.any():
            return answers, is_exact
        i = np.where(is_exact, np.ptp(answers, axis=1), np.inf).argmin()
        refit = clone(model).fit(np.delete(X, i, axis=0), model.classes_[np.delete(y, i)])
        if hasattr(refit, "predict_proba"):
            expected, found = refit.predict_proba(X[[i]])[0], answers[i]
        else:  # scores, of which only the differences count
            expected, found = softmax(refit._scores(X[[i]]))[0], softmax(answers[i])
        return answers, is_exact & np.allclose(found, expected, rtol=1e-5, atol=1e-300)

    return checked_formula


@checked
def lda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """The pooled covariance changes, and with it the distance to every class."""
    distances, is_exact = pooled_distances(X, y)
    return softmax(_log_priors(model, y) - distances / 2), is_exact


@checked
def fisher(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """With all its discriminants, Fisher's rule is LDA with equal priors. It gives scores."""
    distances, is_exact = pooled_distances(X, y)
    keeps_all = model.n_components is None or model.n_components >= len(model.classes_) - 1
    return -with_exact_ties(distances) / 2, is_exact & keeps_all


def pooled_distances(X: Array, y: Array) -> tuple[Array, Array]:
    """LDA's (..., n, K) squared distances, and where they are exact. X may have leading axes."""
    m, K = np.bincount(y)[y], y.max() + 1
    means, R = means_and_residuals(X, y)
    scatter, degrees = column_squares(R), len(y) - K
    distances, varies = np.zeros((*X.shape[:-1], K)), scatter > 0
    if not 0 < varies.sum(axis=-1).min() < degrees:  # singular without any one case
        return distances, np.zeros(X.shape[:-1], dtype=bool)

    R, gaps = (part[..., varies.reshape(-1, X.shape[-1]).any(axis=0)] for part in (R, means))
    S = R.mT @ R
    A = sphere_large(S)  # in whose coordinates S is the identity
    r, centres = R @ A, (gaps - gaps[..., :1, :]) @ A
    a = ratio(m, m - 1)
    left = 1 - a * squared_norms(r)
    for k in range(K):
        v = np.where(y == k, a, 1)[:, None] * r + (centres - centres[..., [k], :])[..., y, :]
        correction = a * np.vecdot(r, v) ** 2 / np.maximum(left, LITTLE_LEFT)
        distances[..., k] = (degrees - 1) * (squared_norms(v) + correction)

    is_regular = A.any(axis=-2).all(axis=-1) & ~is_perfect(scatter, means).any(axis=-1)
    stays_regular = _stays_invertible(left, _least_eigenvalue(S, A)[..., None])
    return distances, is_regular[..., None] & (m > 1) & stays_regular


@checked
def qda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """Only the case's own class changes, in its distance and its determinant."""
    m, p, own = np.bincount(y)[y], X.shape[1], (np.arange(len(y)), y)
    a, degrees = ratio(m, m - 1), np.maximum(m - 2, 1)
    terms = model._squared_distances(X)
    r_squared = ratio(terms[own], m - 1)  # rᵀ S⁻¹ r
    least = _least_eigenvalue(model.covariances_, model._A)
    is_exact = (m > p + 1) & _stays_invertible(1 - a * r_squared, least[y])
    left = np.where(is_exact, 1 - a * r_squared, 1)
    change_in_log_det = np.log(left) + p * np.log(np.maximum(m - 1, 1) / degrees)
    terms[own] = degrees * a**2 * r_squared / left + change_in_log_det
    return softmax(_log_priors(model, y) - (terms + model._log_determinants) / 2), is_exact


@checked
def dlda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """As `lda`, one feature at a time."""
    means, R = means_and_residuals(X, y)
    counts, scatter, degrees = np.bincount(y), column_squares(R), len(y) - len(means)
    is_exact = ~is_perfect(scatter, means).any() & (counts[y] > 1)
    distances = np.empty((len(y), len(means)))
    for rows in blocks(*X.shape):
        m = counts[y[rows]]
        a = ratio(m, m - 1)
        left = 1 - a[:, None] * ratio(R[rows] ** 2, scatter)
        is_exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        precisions = ratio(degrees - 1, scatter) / np.maximum(left, LITTLE_LEFT)
        for k, mean in enumerate(means):
            stretch = np.where(y[rows] == k, a**2, 1)
            distances[rows, k] = stretch * np.vecdot((X[rows] - mean) ** 2, precisions)
    return softmax(_log_priors(model, y) - distances / 2), is_exact


@checked
def dqda(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """As `qda`, one feature at a time."""
    means, R = means_and_residuals(X, y)
    squares = np.array([column_squares(R[y == k]) for k in range(len(means))])
    counts, varies = np.bincount(y), model.variances_.all(axis=0)
    is_exact = squares[:, varies].all() & (counts[y] > 2)  # no class borrows the pooled variance
    terms = model._squared_distances(X)
    for rows in blocks(*X.shape):
        m = np.maximum(counts[y[rows]], 3)[:, None]
        a = m / (m - 1)
        r_squared = ratio(R[rows] ** 2, squares[y[rows]])
        left = np.maximum(1 - a * r_squared, LITTLE_LEFT)
        is_exact[rows] &= left.min(axis=1) > LITTLE_LEFT
        own_terms = (m - 2) * a**2 * r_squared / left + np.log(left * (m - 1) / (m - 2))
        terms[np.arange(len(y))[rows], y[rows]] = own_terms @ varies
    log_determinants = np.log(model.variances_[:, varies]).sum(axis=1)
    return softmax(_log_priors(model, y) - (terms + log_determinants) / 2), is_exact


def means_and_residuals(X: Array, y: Array) -> tuple[Array, Array]:
    """(..., K, p) and (..., n, p)."""
    means = np.stack([column_means(X[..., y == k, :]) for k in range(y.max() + 1)], axis=-2)
    return means, residuals(X, y, means)


def shares_without_each_case(y: Array) -> Array:
    """(n, K): the shares of the classes among the other cases."""
    return (np.bincount(y) - indicators(y, y.max() + 1).T) / (len(y) - 1)


def _log_priors(model: Any, y: Array) -> Array:
    return log(shares_without_each_case(y) if model.priors is None else model.priors_)


def _least_eigenvalue(S: Array, A: Array) -> Array:
    """A lower bound on the eigenvalues of S's correlation matrix C: 1 / trace C⁻¹."""
    return ratio(1, np.vecdot(np.linalg.diagonal(S), squared_norms(A)))


def _stays_invertible(left: Array, least_eigenvalue: Array) -> Array:
    """The update shrinks no eigenvalue by more than the factor `left`."""
    return (left > LITTLE_LEFT) & (left * least_eigenvalue > 2 * LEAST_EIGENVALUE)
