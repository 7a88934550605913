"""Leave-one-out for kNN, without refitting: each case searches among the others."""

import numpy as np

from classics.core.decision import normalised
from classics.neighbors.knn import KNN
from classics.numerics.arrays import Array


def knn(model: KNN, X: Array, y: Array) -> tuple[Array, Array]:
    """Each case's (n, K) shares of the vote without it, and whether refitting gives the same.

    It does not if the case had a part in choosing k, or in the weights that priors give.
    """
    n, k = len(y), model.k_
    votes = np.zeros((n, len(model.classes_)))
    is_exact = np.ndim(model.k) == 0 and model.priors is None and k < n
    if is_exact:
        for near in model._search(model._X, k, groups=np.arange(n)):
            votes[near.rows] = model._votes(near, k)
    return normalised(votes), np.full(n, is_exact)
