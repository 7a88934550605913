"""The length of each vector along the last axis."""

from collections.abc import Callable

import numpy as np

from classics.numerics.arrays import Array, squared_norms

type Norm = Callable[[Array], Array]  # (..., p) to (...). It ignores signs, and is in their units


def euclidean(vectors: Array) -> Array:
    """√Σ v_j², for (..., p) vectors.

    >>> euclidean(np.array([[3.0, -4.0], [0.0, 2.0]]))
    array([5., 2.])
    """
    return np.sqrt(squared_norms(vectors))


def manhattan(vectors: Array) -> Array:
    """Σ |v_j|, for (..., p) vectors.

    >>> manhattan(np.array([[3.0, -4.0], [0.0, 2.0]]))
    array([7., 2.])
    """
    return np.einsum("...j->...", np.abs(vectors))
