"""Distances between cases. Each takes rows a and b, (..., p), which broadcast together."""

import numpy as np

from classics.core.checks import check_choice, check_fits_in_memory
from classics.core.features import as_table, check_values
from classics.numerics.arrays import EPSILON, Array, Data
from classics.numerics.nearest import all_distances


def euclidean(a: Array, b: Array) -> Array:
    """√Σ (a_j − b_j)²"""
    difference = a - b
    return np.sqrt(np.vecdot(difference, difference))


def manhattan(a: Array, b: Array) -> Array:
    """Σ |a_j − b_j|"""
    return np.abs(a - b).sum(axis=-1)


def correlation(a: Array, b: Array) -> Array:
    """1 − r, for rows that `prepared` has centred and scaled to length 1.

    Then r = a·b, and 1 − r = |a − b|² / 2, which keeps its digits when r is near 1.
    """
    distance = np.vecdot(a - b, a - b) / 2
    return np.where(distance < 5e-25, 0.0, distance)  # r = 1 but for rounding


DISTANCES = {
    "euclidean": euclidean,
    "manhattan": manhattan,
    "correlation": correlation,
    "precomputed": None,
}


def prepared(X: Array, metric: str) -> Array:
    """X as it is; but for the correlation, each row centred and scaled to length 1."""
    if metric == "precomputed" and X.min() < 0:
        raise ValueError("Negative values in data: distances cannot be below 0.")
    if metric != "correlation":
        return X
    if X.shape[1] == 1:
        raise ValueError("A row of 1 feature(s) has no correlation. Use another metric.")
    # A constant row gets an axis to itself, and so r = 0 with any row that varies, and
    # r = 1 with another constant row.
    is_constant = np.ptp(X, axis=1, keepdims=True) <= 4 * EPSILON * np.abs(X[:, :1])
    shifted = (X - X[:, :1]) * ~is_constant
    centred = np.hstack([shifted - shifted.mean(axis=1, keepdims=True), is_constant])
    centred /= np.sqrt(np.vecdot(centred, centred))[:, None]
    return centred.round(14)  # so that rows with r = 1 are equal


def pairwise_distances(X: Data, Y: Data = None, metric: str = "euclidean") -> Array:
    """The exact distance from every row of X to every row of Y, which defaults to X."""
    formulas = {name: formula for name, formula in DISTANCES.items() if formula is not None}
    distance = formulas[check_choice(metric, "metric", formulas)]
    tables = [as_table(X), as_table(X if Y is None else Y)]
    for table in tables:
        check_values(table, "A distance", missing=False, categories=False)
    if tables[0].shape[1] != tables[1].shape[1]:
        raise ValueError(f"X has {tables[0].shape[1]} features and Y has {tables[1].shape[1]}.")
    A, B = (prepared(np.asarray(table), metric) for table in tables)
    check_fits_in_memory((len(A), len(B)), "The matrix of distances")
    return all_distances(A, B, distance)
