"""From a design and a family to coefficients: without a penalty, or at each λ of a path."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classics.core.checks import collected_warnings, warn
from classics.linear.descent import PathStep, padded, path_steps
from classics.linear.design import DesignMatrix
from classics.linear.families import Family, Gaussian, class_scores
from classics.linear.newton import Iterate, newton_steps, null_coefficients
from classics.linear.shortcuts import fewer_cases, fewer_features, is_wide_ridge
from classics.numerics.arrays import Array, Data, ratio, squared_norms
from classics.numerics.spans import row_space

ACCURACY = 1e-8  # the gradient that may be left, in the units of y


class Fits(NamedTuple):
    """The fit at each of L values of λ, in the data's units."""

    lambdas: Array  # (L,)
    is_used: Array  # (p,): any other feature has the coefficient 0 throughout
    slopes: Array  # (L, M, used features)
    intercept: Array  # (L, M)
    deviance_explained: Array  # (L,)
    is_determined: bool = True  # False if the fit at λ = 0 is not finite, or not unique

    @property
    def coef(self) -> Array:
        """(L, M, p)"""
        if self.is_used.all():
            return self.slopes
        coef = np.zeros((*self.intercept.shape, len(self.is_used)))
        coef[..., self.is_used] = self.slopes
        return coef


def maximum_likelihood(design: DesignMatrix, family: Family) -> Fits:
    """The fit at λ = 0. Of equally good fits it takes the shortest."""
    # Principal components of unit variance fit as the features do, and are never collinear.
    components, axes = row_space(design.Z[:, 1:])
    sds = np.sqrt(squared_norms(components.T) / len(components))
    components /= sds
    Z = np.hstack([design.Z[:, :1], components])

    steps = newton_steps(Z, family, null_coefficients(Z, family))
    fit, is_separable = _run_to_the_end(steps, family)

    rank, varying = len(axes), np.count_nonzero(design.sds)
    if is_separable:
        warn("The classes are separable, so no finite estimate exists. Set lam above 0.")
    elif rank < varying:
        warn(
            f"The {varying} features have rank {rank}, so no unique estimate exists. "
            "Drop some, or set lam above 0."
        )
    b = np.hstack([fit.b[:, :1], fit.b[:, 1:] / sds @ axes])  # from components to features
    fits = _reported(design, family, [0.0], b[None], np.arange(b.shape[1]), [fit.loss])
    return fits._replace(is_determined=rank == len(design.sds) and not is_separable)


def penalised_fits(
    design: DesignMatrix, family: Family, lambdas: Array | None, accuracy: float = ACCURACY
) -> Fits:
    """The fits at falling λ above 0. None means `default_lambdas`, until the fit levels off."""
    null, null_slope = _fit_without_penalised_features(design, family)
    grid = default_lambdas(design, family, null_slope) if lambdas is None else lambdas

    # A wide ridge and tall least squares can each be swapped for a smaller problem.
    Z, l1, l2, responses, basis = design.Z, design.l1, design.l2, family, None
    if is_wide_ridge(Z, l1, l2):
        Z, l2, basis = fewer_features(Z, l2)
        l1, null = np.zeros(len(l2)), null._replace(columns=np.arange(len(null.columns)))
    elif isinstance(family, Gaussian) and len(Z) > 2 * Z.shape[1]:
        Z, responses = fewer_cases(Z, family)

    steps, null_loss = [], _null_loss(family)
    for step in path_steps(Z, responses, l1, l2, grid, null, accuracy):
        steps.append(step)
        if lambdas is None and _has_levelled_off(steps, null_loss, family):
            break

    columns = steps[-1].columns
    b = np.array([padded(step.b, len(columns)) for step in steps])  # (L, M, columns)
    if basis is not None:  # from the fewer features back to all
        b = (b.reshape(-1, len(columns)) @ basis).reshape(*b.shape[:2], -1)
        columns = np.arange(b.shape[-1])
    return _reported(design, family, grid[: len(b)], b, columns, [step.loss for step in steps])


def fits_at(
    design: DesignMatrix, family: Family, lambdas: Array | None, accuracy: float = ACCURACY
) -> Fits:
    """The fits at falling λ, of which the last may be 0."""
    if lambdas is None or lambdas[-1] > 0:
        return penalised_fits(design, family, lambdas, accuracy)
    last = maximum_likelihood(design, family)
    if len(lambdas) == 1:
        return last
    others = penalised_fits(design, family, lambdas[:-1], accuracy)
    return Fits(
        lambdas,
        np.ones_like(last.is_used),
        np.concatenate([others.coef, last.coef]),
        np.concatenate([others.intercept, last.intercept]),
        np.concatenate([others.deviance_explained, last.deviance_explained]),
    )


def default_lambdas(design: DesignMatrix, family: Family, null_slope: Array) -> Array:
    """glmnet's: 100 values, from the least λ at which the lasso keeps nothing."""
    gradients = np.abs(null_slope @ design.Z).max(axis=0)
    largest = ratio(gradients, design.factors).max() / max(design.alpha, 0.001)
    if gradients[design.factors > 0].max(initial=0) < 1e-9 * family.scale:
        largest = family.scale  # no feature is related to y at all
    is_wide = len(design.Z) < len(design.sds)
    return largest * np.geomspace(1, 0.01 if is_wide else 1e-4, 100)


def _fit_without_penalised_features(design: DesignMatrix, family: Family) -> tuple[PathStep, Array]:
    """The fit at λ = ∞, and the slope of its loss."""
    free = np.flatnonzero(design.factors == 0)
    Z = design.Z[:, free]
    steps = newton_steps(Z, family, null_coefficients(Z, family))
    fit, is_separable = _run_to_the_end(steps, family)
    if is_separable:
        warn("The features without a penalty separate the classes: no finite estimate exists.")
    return PathStep(np.inf, free, fit.b, fit.loss), family.slope(fit.eta)


def _run_to_the_end(steps: Iterator[Iterate], family: Family) -> tuple[Iterate, bool]:
    """The last iterate, and whether the classes are separable, so that there is no minimum.

    Near a true minimum Newton's steps vanish. On the way to infinity the gradient vanishes,
    but each step still moves some log odds by about 1.
    """
    with collected_warnings() as stopped_short:
        last_two = deque(steps, maxlen=2)
    before, fit = last_two[0], last_two[-1]
    if not isinstance(family, Gaussian):
        moved = np.ptp(class_scores((fit.eta - before.eta).T), axis=1).max()
        is_all_right = np.abs(family.mean(fit.eta) - family.y).max() < 0.499
        if is_all_right or moved > 0.3:
            return fit, True
    for message in stopped_short:
        warn(message)
    return fit, False


def _has_levelled_off(steps: list[PathStep], null_loss: float, family: Family) -> bool:
    """glmnet's rule: nearly all the deviance is explained, or the last λ added next to nothing."""
    if len(steps) < 5:
        return False
    before, now = steps[-2].loss, steps[-1].loss
    yardstick = null_loss - now if isinstance(family, Gaussian) else null_loss
    return now <= 0.001 * null_loss or before - now <= 1e-5 * yardstick


def _null_loss(family: Family) -> float:
    return family.loss(family.null_scores()[:, None] + np.zeros(family.y.shape))


def _reported(
    design: DesignMatrix,
    family: Family,
    lambdas: Data,
    b: Array,
    columns: Array,
    losses: list[float],
) -> Fits:
    is_used, slopes, intercept = design.in_data_units(b, columns)
    if family.outputs > 1:  # adding the same to every class would change no probability
        intercept -= intercept.mean(axis=1, keepdims=True)
    null_loss = _null_loss(family)
    explained = np.clip(ratio(null_loss - np.array(losses), null_loss), 0, 1)
    return Fits(np.array(lambdas), is_used, slopes, intercept + family.offset, explained)
