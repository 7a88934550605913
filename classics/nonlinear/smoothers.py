"""What the smoothers share in choosing their stiffness by leave-one-out.

A case that is left out must take its copies with it. Otherwise they would predict it, and the
choice would be to interpolate.
"""

import numpy as np

from classics.core.checks import as_vector, encode
from classics.core.choice import choose
from classics.numerics.arrays import TIE, Array, Data

MOST_FEATURES = 40


def leaving_together(X: Array, y: Array, groups: Data) -> Array:
    """(n,): a number for each case, shared by those of one group, or else by copies."""
    if groups is None:
        return _copies(X, y)
    names, group_id = encode(as_vector(groups, len(y), "groups"))
    if len(names) < 2:
        raise ValueError("groups has only one value, so no group can be left out.")
    return group_id


def _copies(X: Array, y: Array) -> Array:
    """Equal cases count as copies unless chance, or a response without noise, can explain them."""
    n, y_id = len(y), encode(y)[1]
    if y_id.max() + 1 > 0.9 * n:  # too few repeats to matter
        return np.arange(n)
    x_id = np.unique(X, axis=0, return_inverse=True)[1]
    distinct, case_id = encode(x_id * n + y_id)
    chance = _equal_pairs(y_id) / (n * (n - 1) / 2)  # that any two cases have the same y
    beyond_chance = _equal_pairs(case_id) >= min(10 * chance, 1) * _equal_pairs(x_id)
    return case_id if beyond_chance and np.sqrt(n) < len(distinct) <= 0.9 * n else np.arange(n)


def _equal_pairs(ids: Array) -> float:
    counts = np.bincount(ids)
    return float(counts @ (counts - 1) / 2)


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
