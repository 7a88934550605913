"""What linear smoothers share: the fitted values are S y, for a matrix S that depends only on X.

The trace of S is the effective degrees of freedom. Leaving case i out changes its residual
to (y_i − fitted_i) / (1 − S_ii), so leave-one-out needs no refitting. That holds the penalty
fixed, or each point's radius.
"""

import numpy as np

from classics.core.choice import choose
from classics.numerics.arrays import TIE, Array

MOST_FEATURES = 40


def leave_one_out_squares(residuals: Array, leverages: Array) -> Array:
    """Summed over the cases, the first axis. Infinite if some case is fitted by itself alone."""
    squares = ((residuals / np.maximum(1 - leverages, 1e-7)) ** 2).sum(axis=0)
    return np.where(leverages.max(axis=0) < 1 - 1e-7, squares, np.inf)


def stiffest_best(errors: Array, y: Array) -> int:
    """The first of the least errors, where any that is mere rounding counts as 0."""
    return choose(np.maximum(errors, TIE**2 * y.var()), np.zeros(len(errors)), "min")


def check_few_features(X: Array, owner: str) -> None:
    """Smoothing needs neighbours, and in many dimensions there are none."""
    if X.shape[1] > MOST_FEATURES:
        raise ValueError(f"{owner} takes {MOST_FEATURES} columns at most, not {X.shape[1]:,}.")


def describe_smoothness(df: float, loo_error: float) -> str:
    """Two lines of a summary."""
    return (
        f"Effective degrees of freedom: {df:.2f}\nLeave-one-out mean squared error: {loo_error:.4g}"
    )
