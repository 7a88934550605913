"""Squared distances from n rows to K centres, quickly and without losing digits."""

from typing import Any

import numpy as np

from classics.numerics.arrays import Array, blocks

OVERFLOWED = 1e300  # distances that overflow are all taken to be this
HARMLESS = 1e4  # terms of this size cancel with an error of about 1e-12


def project(X: Array, origin: Array, axes: Array) -> Array:
    """(X − origin) @ axes, for X (n, p) and axes (p, d).

    >>> project(np.array([[1.0, 2], [3, 6]]), np.array([1.0, 1]), np.array([[1.0], [2]])).T
    array([[ 2., 12.]])
    """
    sizes = np.abs(axes)
    if sizes.max(initial=0) < 1e100 and (np.abs(origin) @ sizes).max(initial=0) <= HARMLESS:
        products = axes.T @ X.T
        products -= (origin @ axes)[:, None]
        return products.T
    with np.errstate(over="ignore", invalid="ignore"):
        return np.fmax(np.fmin((X - origin) @ axes, OVERFLOWED), -OVERFLOWED)


def squared_distances(X: Array, centres: Array, weights: Any = 1.0) -> Array:
    """(n, K): Σ_j weights_kj (x_j − centres_kj)². The weights are (K, p), (p,) or one number.

    >>> squared_distances(np.array([[0.0, 0], [3, 4]]), np.array([[0.0, 0], [3, 0]])).tolist()
    [[0.0, 9.0], [25.0, 16.0]]
    """
    weights = weights + np.zeros(centres.shape)
    with np.errstate(over="ignore", invalid="ignore"):
        if expansion := _expanded(X, centres, weights):
            Z, distances = expansion
            distances += weights @ np.square(Z).T
            return np.fmin(np.abs(distances, out=distances), OVERFLOWED, out=distances).T
        distances = np.empty((len(centres), len(X)))
        for k, centre in enumerate(centres):
            distances[k] = np.square(X - centre) @ weights[k]
    return np.fmin(distances, OVERFLOWED).T


def relative_distances(X: Array, centres: Array, weights: Any = 1.0) -> Array:
    """(n, K): `squared_distances` with (p,) weights, less an amount that a row's K entries share.

    The terms in x² are that amount. Without them a very distant row still has a nearest centre.

    >>> np.diff(relative_distances(np.array([[0.0, 0], [3, 4]]), np.array([[0.0, 0], [3, 0]]))).T
    array([[ 9., -9.]])
    """
    expansion = _expanded(X, centres, weights)
    return expansion[1].T if expansion else squared_distances(X, centres, weights)


def _expanded(X: Array, centres: Array, weights: Any) -> tuple[Array, Array] | None:
    """Z = X − an origin, and the (K, n) terms −2 w c z + w c², unless they would cancel digits."""
    for is_moved in (False, True):
        gaps = centres - centres[0] if is_moved else centres
        with np.errstate(over="ignore"):
            slopes = weights * gaps
            constants = np.vecdot(gaps, slopes)
        if constants.max() <= HARMLESS and np.abs(slopes).max(initial=0) < 1e100:
            Z = X - centres[0] if is_moved else X
            terms = (-2 * slopes) @ Z.T
            terms += constants[:, None]
            return Z, terms
    return None


def sphered_distances(X: Array, centres: Array, matrices: Array) -> Array:
    """(n, K): |(x − centres_k) A_k|², for matrices A of shape (K, p, m), or one of (p, m).

    >>> sphered_distances(np.array([[3.0, 4]]), np.array([[0.0, 0], [3, 0]]), 2 * np.eye(2))
    array([[100.,  64.]])
    """
    distances = np.empty((len(centres), len(X)))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in blocks(len(X), X.shape[1], at_least=32):
            # NumPy is slow along short rows, so lay those out by column.
            some = np.asfortranarray(X[rows]) if X.shape[1] < 64 else X[rows]
            for k, centre in enumerate(centres):
                A = matrices[k] if matrices.ndim == 3 else matrices
                sphered = A.T @ (some - centre).T
                distances[k, rows] = np.einsum("jn,jn->n", sphered, sphered)
    return np.fmin(distances, OVERFLOWED).T
