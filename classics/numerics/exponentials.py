"""Formulas in exp that neither overflow nor lose their digits."""

import numpy as np

from classics.numerics.arrays import Array, capped_exp


def logistic(x: Array) -> Array:
    """1 / (1 + exp(−x))

    >>> logistic(np.array([-1e9, 0, 1e9])).round(9)
    array([0. , 0.5, 1. ])
    """
    return 1 / (1 + capped_exp(-x, 700.0))


def log_sum_exp(x: Array) -> Array:
    """log Σ exp(x), down the first axis."""
    largest = x.max(axis=0)
    return largest + np.log(np.exp(x - largest).sum(axis=0))
