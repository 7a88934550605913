"""Distances between cases. Each is the length, in some norm, of the difference of two rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classics.core.checks import check_choice, check_fits_in_memory
from classics.core.features import as_table, check_values
from classics.numerics.arrays import EPSILON, Array, Data, blocks
from classics.numerics.norms import Norm, euclidean, manhattan


class Distance(NamedTuple):
    """distance(a, b) = as_distance(norm(prepare(a) − prepare(b)))"""

    norm: Norm | None  # None if the cases come as distances
    prepare: Callable[[Array], Array] = np.asarray
    as_distance: Callable[[Array], Array] = np.asarray


def profiles(X: Array) -> Array:
    """Each row centred and scaled to length 1, so that the product of two is their correlation.

    A constant row has no profile. It gets an axis to itself, and so r = 0 with any that has one.
    """
    if X.shape[1] == 1:
        raise ValueError("A row of 1 feature(s) has no correlation. Use another metric.")
    is_constant = np.ptp(X, axis=1, keepdims=True) <= 4 * EPSILON * np.abs(X[:, :1])
    shifted = (X - X[:, :1]) * ~is_constant
    centred = np.hstack([shifted - shifted.mean(axis=1, keepdims=True), is_constant])
    centred /= euclidean(centred)[:, None]
    return centred.round(14)  # so that rows with one profile are equal


def one_minus_correlation(lengths: Array) -> Array:
    """For two profiles, |a − b|² = 2 (1 − r)."""
    return np.where(lengths < 1e-12, 0.0, lengths**2 / 2)  # r = 1 but for rounding


def checked_distances(X: Array) -> Array:
    """X itself, if it can be distances."""
    if X.min() < 0:
        raise ValueError("Negative values in data: distances cannot be below 0.")
    return X


DISTANCES = {
    "euclidean": Distance(euclidean),
    "manhattan": Distance(manhattan),
    "correlation": Distance(euclidean, prepare=profiles, as_distance=one_minus_correlation),
    "precomputed": Distance(None, prepare=checked_distances),
}


def pairwise_distances(X: Data, Y: Data = None, metric: str = "euclidean") -> Array:
    """The exact distance from every row of X to every row of Y, which defaults to X."""
    computable = [name for name in DISTANCES if name != "precomputed"]
    norm, prepare, as_distance = DISTANCES[check_choice(metric, "metric", computable)]
    assert norm is not None
    tables = [as_table(X), as_table(X if Y is None else Y)]
    for table in tables:
        check_values(table, "A distance", missing=False, categories=False)
    A, B = (prepare(np.asarray(table)) for table in tables)
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"X has {A.shape[1]} features and Y has {B.shape[1]}.")
    check_fits_in_memory((len(A), len(B)), "The matrix of distances")
    distances = np.empty((len(A), len(B)))
    for columns in blocks(*B.shape):
        for rows in blocks(len(A), B[columns].size):
            distances[rows, columns] = as_distance(norm(A[rows, None] - B[columns]))
    return distances
