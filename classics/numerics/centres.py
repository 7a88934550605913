"""Functions of the differences between rows and centres, without lost digits."""

from collections.abc import Callable

import numpy as np

from classics.numerics.arrays import Array

HARMLESS = 1e4  # terms of this size cancel with an error of about 1e-12


@np.errstate(over="ignore", invalid="ignore")
def recentred(f: Callable[[Array, Array], Array], X: Array, centres: Array) -> Array:
    """`f(X, centres)`, (n, K), plus a constant in each row. The rest only avoids rounding.

    Moving X and the centres together must change f by no more than such a constant.

    >>> centres = np.array([[1e9], [1e9 + 2]])
    >>> recentred(lambda X, C: X @ C.T - C.T**2 / 2, np.array([[1e9]]), centres)
    array([[ 0., -2.]])
    """
    scores = f(X - centres[0], centres - centres[0])
    if scores.max() > HARMLESS or scores[0, 0] == -np.inf:  # so centre 0 may be far from the best
        best = scores.argmax(axis=1)
        for k in np.unique(best[best > 0]):
            scores[best == k] = f(X[best == k] - centres[k], centres - centres[k])
    if not scores.max() < np.inf:
        raise ValueError("A case is so far from every class that its scores overflow.")
    return scores
