"""Two cases are close, in a forest's own view, if they often share a leaf."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from classics.core.checks import check_fits_in_memory
from classics.core.table import Table
from classics.ensembles.quick_trees import each_leaf
from classics.numerics.arrays import Array, blocks, ratio


def proximities(trees: list[Any], X: Table, counted: Array | None) -> Array:
    """(n, n): all the blocks of `proximity_rows`."""
    check_fits_in_memory((len(X), len(X)), "The proximities")
    matrix = np.empty((len(X), len(X)))
    for rows, shares in proximity_rows(leaves_of(trees, X), counted):
        matrix[rows] = shares
    return matrix


def leaves_of(trees: list[Any], X: Table) -> Array:
    """(trees, n): each case's leaf, in the smallest type that fits."""
    leaves = each_leaf(trees, X, [np.arange(len(X))] * len(trees))
    return np.array([leaf.astype(np.min_scalar_type(leaf.max())) for leaf in leaves])


def proximity_rows(leaves: Array, counted: Array | None = None) -> Iterator[tuple[slice, Array]]:
    """Blocks of rows of the matrix: the share of the trees in which two cases share a leaf.

    With `counted`, (trees, n), only the trees that count both cases take part.
    """
    trees, n = leaves.shape
    for rows in blocks(n, n, 2**18):
        shared = np.zeros((rows.stop - rows.start, n), dtype=np.min_scalar_type(trees))
        for b, leaf in enumerate(leaves):
            same = leaf[rows, None] == leaf
            shared += same if counted is None else same & counted[b] & counted[b, rows, None]
        counting_both = trees if counted is None else counted[:, rows].T.astype(float) @ counted
        shares = ratio(shared, counting_both)
        shares[np.arange(len(shares)), np.arange(rows.start, rows.stop)] = 1.0
        yield rows, shares


def outlier_scores(trees: list[Any], X: Table, y: Array) -> Array:
    """n / Σ squared proximities to the case's own class, less the class's median, over its MAD.

    Where most of a class have one score the MAD is 0, and the mean deviation stands in.
    The factors make each an estimate of a normal standard deviation.
    """
    scores, leaves = np.empty(len(y)), leaves_of(trees, X)
    for k in np.unique(y):
        rows = proximity_rows(np.ascontiguousarray(leaves[:, y == k]))
        raw = len(y) / np.concatenate([(shares**2).sum(axis=1) for _, shares in rows])
        centred = raw - np.median(raw)
        centred[np.abs(centred) < 1e-12 * raw] = 0.0
        spread = 1.4826 * np.median(np.abs(centred)) or 1.2533 * np.abs(centred).mean()
        scores[y == k] = ratio(centred, spread)
    return scores


def principal_coordinates(distances: Array) -> Array:
    """(n, 2): points in a plane whose distances come closest to these (classical scaling).

    Centring the squared distances gives inner products. Overwrites `distances`.
    """
    products = np.square(distances, out=distances)
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    products *= -0.5
    variances, directions = _two_leading_eigenvectors(products)
    points = directions * np.sqrt(np.maximum(variances, 0))
    return points * np.where(points[np.abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)


def _two_leading_eigenvectors(matrix: Array) -> tuple[Array, Array]:
    """Repeated products with the matrix favour them, so look in the span of 40 such products."""
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(len(matrix), 4)))[0]
    for _ in range(min(40, len(matrix) // 4)):
        basis = np.linalg.qr(np.hstack([basis, matrix @ basis[:, -4:]]))[0]
    values, axes = np.linalg.eigh(basis.T @ matrix @ basis)
    return values[:-3:-1], basis @ axes[:, :-3:-1]
