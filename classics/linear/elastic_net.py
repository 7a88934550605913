"""Ridge, lasso and elastic net by proximal Newton steps, with Z, b and η as in newton.py.

    minimise   family.loss(b Zᵀ) + Σ l1_j |b_j| + Σ l2_j b_j² / 2

Each step stands a parabola in for all but the lasso's term, and moves towards the minimum of
parabola + Σ l1 |b|. glmnet finds that by coordinate descent, soft-thresholding one b_j at a
time, which is far too slow as a Python loop. We use feature-sign search, an active-set method
akin to LARS that moves all the b_j at once. The minimum is the same: tests/definitions/linear.py
has the coordinate descent, and tests/spec/test_linear.py compares the two.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from classics.core.checks import warn
from classics.linear.families import Family
from classics.linear.newton import MOST_STEPS, ROUNDING, TOLERANCE, newton
from classics.linear.shortcuts import Fit, needs_shortcuts, path_by_shortcuts
from classics.numerics.arrays import Array, ratio
from classics.numerics.hessians import NewtonEquations


def penalised_fit(Z: Array, family: Family, l1: Array, l2: Array) -> Array:
    """The b (M, 1 + p) at the minimum. l1 and l2 are (1 + p,), and 0 for the intercept."""
    start = fit_of_free_columns(Z, family, is_free=l1 + l2 == 0)
    if not needs_shortcuts(Z, l1, l2):
        return proximal_newton(Z, family, l1, l2, start).b
    # Large or repetitive data: the same function, on a smaller problem with the same minimum.
    is_used, (b,), _ = path_by_shortcuts(proximal_newton, Z, family, l1, l2, start, np.ones(1))
    whole = np.zeros(start.shape)
    whole[:, is_used] = b
    return whole


def proximal_newton(
    Z: Array,
    family: Family,
    l1: Array,
    l2: Array,
    start: Array,
    tolerance: float = TOLERANCE,
    equations: NewtonEquations | None = None,  # of this Z: a path passes them on, to save time
) -> Fit:
    """The fit at which `proximal_steps` end."""
    steps = proximal_steps(Z, family, l1, l2, start, tolerance, equations or NewtonEquations(Z))
    for count, fit in enumerate(steps):  # noqa: B007  (the last is the answer)
        if count == MOST_STEPS:
            warn(f"The fit stopped short, after {MOST_STEPS} steps.")
            break
    return fit


def proximal_steps(
    Z: Array,
    family: Family,
    l1: Array,
    l2: Array,
    start: Array,
    tolerance: float,
    equations: NewtonEquations,
) -> Iterator[Fit]:
    """The start and each step, until the lasso's term balances the gradient g of the rest:

    g + l1 sign(b) = 0  where b ≠ 0,        |g| ≤ l1  where b = 0.
    """

    def fit_at(b: Array) -> Fit:
        eta = b @ Z.T
        loss, penalty = family.loss(eta), (np.abs(b) @ l1 + b**2 @ l2 / 2).sum()
        return Fit(b, loss, loss + penalty, *family.derivatives(eta))

    fit = fit_at(start)
    has_lasso, tolerance = l1.any(), tolerance * family.scale
    while True:
        yield fit
        b, slope, W = fit.b, fit.slope, fit.W  # for two classes, w (μ − y) and w μ (1 − μ)
        gradient = slope @ Z + l2 * b
        unbalanced = np.abs(gradient + l1 * np.sign(b)) - l1 * (b == 0)
        if unbalanced.max() <= tolerance:
            return

        solve = partial(equations.solve, W, l2)  # solve(v) is H⁻¹ v, for H = Zᵀ W Z + diag(l2)
        if has_lasso:
            entering = _worst_zeros(b, unbalanced, tolerance)
            step = active_set_step(b, gradient, l1, entering, solve)
        else:
            step = -solve(gradient)  # ridge: an ordinary Newton step
        at_most = fit.objective + ROUNDING * family.scale**2
        while (fit := fit_at(b + step)).objective > at_most:  # a whole step may overshoot
            step = step / 2


def active_set_step(
    b: Array, gradient: Array, l1: Array, entering: Array, solve: Callable[[Array, Array], Array]
) -> Array:
    """The step to the minimum of parabola + Σ l1 |b| over the active set, with no change of sign.

    While no sign changes, |b| is the straight line sign × b, so one linear system gives it.
    """
    # 1. The active set: the b that are not 0, and the entering zeros, with the downhill sign.
    is_free = l1 == 0  # as the intercept is: always active, and of either sign
    signs = np.where(entering, -np.sign(gradient), np.sign(b)) * ~is_free
    point, slope = b, gradient + l1 * signs  # the slope of parabola + penalty at the point

    while True:  # each turn but the last drops a coefficient, so this ends
        # 2. Aim at the minimum, moving only the active coefficients.
        is_active = (signs != 0) | is_free
        aim = -solve(slope, is_active)
        crosses = (point + aim) * signs < 0
        if np.count_nonzero(crosses) == 0:
            return point + aim - b

        # 3. Some would cross 0. Go only until the first reaches it, and drop that one.
        share_to_zero = np.where(crosses, ratio(point, -aim), np.inf)
        share = share_to_zero.min()
        leaving = share_to_zero == share
        point = np.where(leaving, 0.0, point + share * aim)
        signs[leaving] = 0
        slope = (1 - share) * slope  # slope + H (share × aim), since H aim = −slope where active


def _worst_zeros(b: Array, unbalanced: Array, tolerance: float) -> Array:
    """A mask of the zeros with |g| > l1: the worst ten, or a quarter as many as are active.

    Were all to enter at once, most would have to leave again, one at a time.
    """
    entering = (b == 0) & (unbalanced > tolerance)
    most = max(10, int(np.count_nonzero(b)) // 4)
    if np.count_nonzero(entering) > most:
        entering &= unbalanced >= np.sort(unbalanced[entering])[-most]
    return entering


def fit_of_free_columns(Z: Array, family: Family, is_free: Array) -> Array:
    """The b at λ = ∞: maximum likelihood on the columns without a penalty, and 0 elsewhere."""
    b = np.zeros((family.outputs, Z.shape[1]))
    b[:, is_free], is_separable = newton(Z[:, is_free], family)
    if is_separable:
        warn("The features without a penalty separate the classes: no finite estimate exists.")
    return b
