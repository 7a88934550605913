"""The fits at a falling sequence of λ. Each is `proximal_newton`, started from those before."""

from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from classics.linear.design import design_matrix, in_data_units, penalty_sizes
from classics.linear.elastic_net import fit_of_free_columns, proximal_newton
from classics.linear.families import Family, Gaussian
from classics.linear.newton import maximum_likelihood
from classics.linear.shortcuts import ACCURACY, path_by_shortcuts
from classics.numerics.arrays import Array, ratio


class Fits(NamedTuple):
    """The fit at each of L values of λ, in the data's units."""

    lambdas: Array  # (L,)
    is_used: Array  # (p,): any other feature has the coefficient 0 throughout
    coef: Array  # (L, M, used features)
    intercept: Array  # (L, M)
    deviance_explained: Array  # (L,)


class PathSolver:
    """One learning set and one kind of penalty, given as the arguments of `penalty_sizes`."""

    def __init__(self, X: Array, family: Family, penalty: dict[str, Any]) -> None:
        self.family, self.penalty = family, deepcopy(penalty)
        self.Z, self.means, self.sds = design_matrix(X, family.weights)

    def fits_at(self, lambdas: Array | None, accuracy: float = ACCURACY) -> Fits:
        """The last λ may be 0. None means the default ones, until the fit levels off."""
        Z, family = self.Z, self.family
        l1, l2 = penalty_sizes(self.sds, **self.penalty)
        grid, is_used = np.zeros(1), np.zeros(len(l1), dtype=bool)  # if the only λ is 0
        b, losses = np.zeros((0, family.outputs, 0)), list[float]()
        if lambdas is None or lambdas[0] > 0:
            start = fit_of_free_columns(Z, family, is_free=l1 + l2 == 0)
            grid = self._default_lambdas(start) if lambdas is None else lambdas
            is_enough = partial(_has_levelled_off, family) if lambdas is None else lambda _: False
            is_used, b, losses = path_by_shortcuts(
                proximal_newton, Z, family, l1, l2, start, grid[grid > 0], accuracy, is_enough
            )
        if grid[-1] == 0:
            last, _ = maximum_likelihood(Z, family)
            b = np.concatenate([with_zeros(b, is_used), last[None]])
            is_used, losses = np.ones_like(is_used), [*losses, family.loss(last @ Z.T)]
        is_used = is_used[1:]  # of the features, without the column of ones
        coef, intercept = in_data_units(b, self.means[is_used], self.sds[is_used])
        explained = family.deviance_explained(np.array(losses))
        return Fits(grid[: len(b)], is_used, coef, intercept + family.offset, explained)

    def _default_lambdas(self, start: Array) -> Array:
        """glmnet's: 100 values, from the least λ at which the lasso keeps nothing."""
        slope, _ = self.family.derivatives(start @ self.Z.T)
        gradients = np.abs(slope @ self.Z).max(axis=0)
        alpha = max(self.penalty["l1_ratio"], 0.001)  # a pure ridge has no such λ
        with_lasso: dict[str, Any] = self.penalty | {"l1_ratio": alpha}
        l1, _ = penalty_sizes(self.sds, **with_lasso)
        largest = ratio(gradients, l1).max()
        if gradients[l1 > 0].max(initial=0) < 1e-9 * self.family.scale:
            largest = self.family.scale  # no feature is related to y at all
        return largest * np.geomspace(1, 0.01 if len(self.Z) < len(self.sds) else 1e-4, 100)


def with_zeros(values: Array, is_used: Array) -> Array:
    """(..., p) from the (..., used) values, with 0 elsewhere."""
    if is_used.all():
        return values
    whole = np.zeros((*values.shape[:-1], len(is_used)))
    whole[..., is_used] = values
    return whole


def _has_levelled_off(family: Family, losses: list[float]) -> bool:
    """glmnet's rule: nearly all the deviance is explained, or the last λ added next to nothing."""
    if len(losses) < 5:
        return False
    (before, now), null = losses[-2:], family.null_loss
    yardstick = null - now if isinstance(family, Gaussian) else null
    return now <= 0.001 * null or before - now <= 1e-5 * yardstick
