"""The centre and the spread of each column."""

import numpy as np

from classics.numerics.arrays import EPSILON, Array, blocks, ratio


def means_and_sds(X: Array, weights: Array | None = None, ddof: int = 1) -> tuple[Array, Array]:
    """(p,) and (p,), of each column's values other than NaN. A constant column has sd 0.

    A row of weight 2 counts as two rows. The divisor is the total weight less `ddof`.

    >>> X = np.array([[1.0, 7.0], [3.0, 7.0], [5.0, np.nan]])
    >>> means_and_sds(X)
    (array([3., 7.]), array([2., 0.]))
    >>> means_and_sds(X, np.array([1.0, 1.0, 0.0]), ddof=0)
    (array([2., 7.]), array([1., 0.]))
    """
    weights = np.ones(len(X)) if weights is None else weights
    totals, anchors = np.full(X.shape[1], weights.sum()), X[weights.argmax()]
    missing = np.isnan(X)
    if has_missing := missing.any():
        totals = weights @ ~missing
        anchors = np.nan_to_num(X[missing.argmin(axis=0), np.arange(X.shape[1])])

    def mean_deviation(centres: Array, power: int, divisors: Array) -> Array:
        sums = np.zeros(X.shape[1])
        for rows in blocks(len(X), X.shape[1], at_least=4):
            deviations = X[rows] - centres
            if has_missing:
                deviations[missing[rows]] = 0.0
            sums += weights[rows] @ (deviations if power == 1 else deviations**power)
        return ratio(sums, divisors)

    means = anchors + mean_deviation(anchors, 1, totals)  # exact in a constant column
    sds = np.sqrt(mean_deviation(means, 2, np.maximum(totals - ddof, 0)))
    return means, np.where(sds > 2 * EPSILON * np.abs(means), sds, 0.0)
