"""What the smoothers share in choosing their stiffness by leave-one-out."""

import numpy as np

from classics.core.checks import as_vector, encode
from classics.numerics.arrays import TIE, Array, Data

SUMMARY = "{}\nEffective degrees of freedom: {:.2f}\nLeave-one-out mean squared error: {:.4g}"


def group_numbers(groups: Data, n: int) -> Array:
    """(n,): 0, 1, … for the groups. Without any, each case is a group by itself."""
    if groups is None:
        return np.arange(n)
    names, numbers = encode(as_vector(groups, n, "groups"))
    if len(names) < 2:
        raise ValueError("groups has only one value, so no group can be left out.")
    return numbers


def first_least(errors: Array, y: Array) -> int:
    """`errors.argmin()`, but of errors that differ by rounding alone, the first."""
    return int(np.argmax(errors <= max(errors.min(), TIE**2 * y.var()) * (1 + TIE)))


def check_few_features(X: Array, owner: str) -> None:
    """Smoothing needs neighbours, and in many dimensions there are none."""
    if X.shape[1] > 40:
        raise ValueError(f"{owner} takes 40 columns at most, not {X.shape[1]:,}.")
