"""The centre and the spread of each column."""

import numpy as np

from classics.numerics.arrays import EPSILON, Array, ratio


def means_and_sds(X: Array) -> tuple[Array, Array]:
    """Of each column's observed values, with divisor n − 1. A constant column has sd 0."""
    counts, missing = np.full(X.shape[1], len(X)), np.isnan(X)
    has_missing, anchors = missing.any(), X[0]
    if has_missing:
        counts -= missing.sum(axis=0)
        anchors = np.nan_to_num(X[missing.argmin(axis=0), np.arange(X.shape[1])])
    centred, ones = X - anchors, np.ones(len(X))  # exactly 0 in a constant column
    if has_missing:
        centred[missing] = 0.0
    offsets = ratio(ones @ centred, counts)
    squares = np.maximum(ones @ np.square(centred, out=centred) - counts * offsets**2, 0)
    means, sds = anchors + offsets, np.sqrt(squares / np.maximum(counts - 1, 1))
    return means, np.where(sds > 2 * EPSILON * np.abs(means), sds, 0.0)
