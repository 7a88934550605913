"""The cases, the standardised features and the penalty, as the solvers take them."""

import numpy as np

from classics.core.checks import as_numbers, as_weights, check_number
from classics.core.text import quoted
from classics.numerics.arrays import Array, Data, blocks, ratio
from classics.numerics.columns import means_and_sds


def weighted_cases(
    X: Array, y: Array, sample_weight: Data, classes: Array | None = None
) -> tuple[Array, Array, Array]:
    """X and y without the cases of weight 0, and weights that sum to 1."""
    weights = as_weights(sample_weight, len(y))
    if classes is not None and not (totals := np.bincount(y, weights)).all():
        raise ValueError(f"Every case of class {quoted(classes[totals.argmin()])} has weight 0.")
    kept = slice(None) if weights.all() else weights > 0
    return X[kept], y[kept], weights[kept] / weights.sum()


def design_matrix(X: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Z = [1, (X − means) / sds], and the means and sds (divisor n). A constant feature is 0."""
    (n, p), (means, sds) = X.shape, means_and_sds(X, weights, ddof=0)
    Z, scales = np.ones((n, 1 + p), order="F" if n > p else "C"), ratio(1.0, sds)
    for rows in blocks(n, p):  # a few at a time, to save memory
        Z[rows, 1:] = (X[rows] - means) * scales
    return Z, means, sds


def in_data_units(b: Array, means: Array, sds: Array) -> tuple[Array, Array]:
    """The coefficients and intercept for X that give the scores that b (..., 1 + p) gives for Z."""
    coef = ratio(b[..., 1:], sds)
    intercept = b[..., 0] - coef @ means
    if intercept.shape[-1] > 1:  # adding the same to every class changes no probability
        intercept -= intercept.mean(axis=-1, keepdims=True)
    return coef, intercept


def penalty_sizes(
    sds: Array, l1_ratio: float, standardize: bool, penalty_factors: Data
) -> tuple[Array, Array]:
    """l1 = α f and l2 = (1 − α) f for each column of Z, at λ = 1. The intercept's are 0."""
    alpha, p = check_number(l1_ratio, "l1_ratio", 0, 1), len(sds)
    f = np.ones(p)
    if penalty_factors is not None:
        f = as_numbers(penalty_factors, name="penalty_factors")
        if len(f) != p or (f < 0).any() or not f.any():
            raise ValueError(f"penalty_factors must be {p} numbers from 0 up, not all of them 0.")
    l1, l2 = alpha * f / f.mean(), (1 - alpha) * f / f.mean()
    if not standardize:  # Z is standardised all the same, so penalise b / sd in place of b
        l1, l2 = ratio(l1, sds), ratio(l2, sds**2)
    return np.append(0.0, l1), np.append(0.0, l2)
