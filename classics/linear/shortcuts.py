"""Two smaller problems that have the same answer as a large one. They only save time."""

from copy import copy

import numpy as np

from classics.linear.families import Gaussian
from classics.numerics.arrays import Array, ratio
from classics.numerics.spans import row_space, weighted_gram


def is_wide_ridge(Z: Array, l1: Array, l2: Array) -> bool:
    """Whether `fewer_features` applies. It does not if one feature would swamp the others."""
    sizes = l2[l2 > 0]
    return not l1.any() and len(sizes) > len(Z) and bool(sizes.max() < 1e6 * sizes.min())


def fewer_features(Z: Array, l2: Array) -> tuple[Array, Array, Array]:
    """A new Z and l2, and the `basis` that turns their coefficients into those of the old.

    A coefficient vector outside the span of the n cases would change no score, and only add
    to a ridge penalty. So n combinations of the penalised features stand for them all.
    """
    free, scales = np.flatnonzero(l2 == 0), ratio(1.0, np.sqrt(l2))
    combinations, axes = row_space(Z * scales)  # scaled so that every l2 is 1
    axes *= scales
    basis = np.vstack([free[:, None] == np.arange(len(l2)), axes])
    new_l2 = np.append(np.zeros(len(free)), np.ones(len(axes)))
    return np.hstack([Z[:, free], combinations]), new_l2, basis


def fewer_cases(Z: Array, family: Gaussian) -> tuple[Array, Gaussian]:
    """Least squares depends only on the cross-products of Z and y, which p + 2 cases can supply."""
    products = weighted_gram(np.vstack([Z.T, family.y / family.scale]).T, family.weights)
    squares, axes = np.linalg.eigh(products)
    cases = (axes * np.sqrt(np.maximum(squares, 0))).T  # casesᵀ cases = products
    fewer = copy(family)
    fewer.y, fewer.weights = cases[None, :, -1] * family.scale, np.ones(len(cases))
    return cases[:, :-1], fewer
