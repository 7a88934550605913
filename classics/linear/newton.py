"""One solver for every family and penalty: Newton's method with the signs held fixed.

    minimise   loss(b) + Σ l1 |b| + Σ l2 b² / 2

While no coefficient changes sign, |b| is linear, and Newton's method applies. What remains
is to find which coefficients are not 0. With g the gradient of the smooth terms, b is the
minimum exactly when

    g + l1 sign(b) = 0  where b ≠ 0,        |g| ≤ l1  where b = 0.

So admit the zeros that break this most, step, and pin at 0 whatever would cross it.
Without a lasso there is nothing to admit or pin, and this is iteratively reweighted least squares.

All that concerns `_hessian`, `_is_nearly_there` and the choice in `_system` only saves time:
their thresholds were measured, and move no standardised coefficient of a fit by 1e-6.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from classics.linear.families import Family, Fit
from classics.linear.systems import (
    JITTER,
    conjugate_gradients,
    learn_curvature,
    solve_among_cases,
    solve_directly,
)
from classics.numerics.arrays import Array, squared_norms

MOST_STEPS = 500
MOST_HALVINGS = 60  # by then a step is lost in rounding


class Minimum(NamedTuple):
    """Where Newton's method stopped."""

    coefficients: Array
    fit: Fit
    converged: bool
    last_step: Array


class Newton:
    """The solver for some features, the rows of Z. Coefficients are (features × outputs,)."""

    def __init__(self, Z: Array, family: Family) -> None:
        self.Z, self.family = Z, family
        self.feature, self.output = np.divmod(np.arange(len(Z) * family.outputs), family.outputs)
        # With so many cases a Hessian costs more than the extra steps that an old one needs.
        self._is_tall = Z.shape[1] >= max(3 * len(Z), 300)
        # For a large system; and only until conjugate gradients once fail to settle it.
        self._iterates = len(self.feature) > (150 if family.outputs == 1 else 60)
        self._hessian: Array | None = None
        self._gradient: Array = np.zeros(len(self.feature))

    def minimise(self, b: Array, l1: Array, l2: Array, tolerance: float) -> Minimum:
        """From b, until the conditions for a minimum hold to within the tolerance."""
        fit, objective = self._evaluate(b, l1, l2)
        step, before = np.zeros(len(b)), np.inf
        is_ridge = bool(np.count_nonzero(l2) and not np.count_nonzero(l1))
        for _ in range(MOST_STEPS):
            gradient = self._gradient_after(step, fit) + l2 * b
            sign, is_zero = np.sign(b), b == 0
            excess = np.abs(gradient + l1 * sign) - l1 * is_zero
            worst = excess.max()
            if worst <= tolerance or _is_nearly_there(step, worst, before, tolerance):
                return Minimum(b, fit, True, step)
            if worst > before / 4:  # a kept Hessian has gone stale
                self._hessian = None
            before = worst

            entering = _worst_zeros(excess * is_zero, tolerance, int(np.count_nonzero(b)))
            sign[entering] = -np.sign(gradient[entering])
            active = ((sign != 0) | (l1 == 0)).nonzero()[0]
            solve = self._system(active, fit, l2[active] + JITTER, is_ridge)
            step, pull = np.zeros(len(b)), (l1 * sign)[active]
            step[active] = step_within_signs(solve, gradient[active] + pull, b[active], pull)

            if self.family.outputs > 1:
                without_common_part(step, l1 + l2 == 0, self.family.outputs)

            for _ in range(MOST_HALVINGS):  # halve the step until it lowers the objective
                fit, reached = self._evaluate(b + step, l1, l2)
                if reached <= objective + 1e-14 * self.family.scale**2:
                    break
                step /= 2
            b, objective = b + step, reached
        return Minimum(b, fit, False, step)

    def scores(self, b: Array) -> Array:
        """(M, n)"""
        return b.reshape(len(self.Z), -1).T @ self.Z

    def _gradient_after(self, step: Array, fit: Fit) -> Array:
        """That of the loss. A Hessian that is being kept learns from how the step changed it."""
        gradient = self._by_coefficient(fit.slope)
        if self._hessian is not None and step.any():
            learn_curvature(self._hessian, step, gradient - self._gradient)
        self._gradient = gradient
        return gradient

    def _by_coefficient(self, by_score: Array) -> Array:
        """The chain rule: from derivatives by the scores to derivatives by the coefficients."""
        return (by_score @ self.Z.T).T.ravel()

    def _evaluate(self, b: Array, l1: Array, l2: Array) -> tuple[Fit, float]:
        fit = self.family.at(self.scores(b))
        return fit, fit.loss + l1 @ np.abs(b) + (l2 * b) @ b / 2

    def _system(
        self, active: Array, fit: Fit, ridge: Array, is_ridge: bool
    ) -> Callable[[Array, Array], Array]:
        """A function that solves Newton's equations for some of the active coefficients.

        On tall data the Hessian is the dearest part, so it is kept for as long as each step
        still gains fourfold. An old Hessian slows the descent but cannot change its end.
        """
        if is_ridge and self._iterates:
            return partial(self._solve_iteratively, fit, ridge)
        if self._is_tall:
            if self._hessian is None:
                every = slice(None) if self.family.outputs == 1 else self.feature
                self._hessian = self.family.hessian(self.Z, self.output, fit, every)
            hessian = self._hessian[active][:, active]
        else:
            Z, output = self.Z.take(self.feature[active], axis=0), self.output[active]
            if np.count_nonzero(ridge > JITTER) > 1.3 * fit.slope.size:  # clearly fewer cases
                return partial(solve_among_cases, self.family.root(Z, output, fit), ridge)
            hessian = self.family.hessian(Z, output, fit)
        hessian.flat[:: len(hessian) + 1] += ridge
        return partial(solve_directly, hessian)

    def _solve_iteratively(self, fit: Fit, ridge: Array, free: Array, vector: Array) -> Array:
        """A ridge leaves every coefficient free, and usually makes the system easy."""
        family = self.family

        def times_hessian(v: Array) -> Array:
            return self._by_coefficient(family.change_in_slope(self.scores(v), fit)) + ridge * v

        curvature = family.change_in_slope(np.eye(family.outputs)[:, :1], fit)[0].mean()
        diagonal = self._squares[self.feature] * curvature + ridge
        x, self._iterates = conjugate_gradients(times_hessian, diagonal, vector)
        return x

    @cached_property
    def _squares(self) -> Array:
        return squared_norms(self.Z)


def step_within_signs(
    solve: Callable[[Array, Array], Array], gradient: Array, b: Array, pull: Array
) -> Array:
    """Walk towards Newton's solution. At the first crossing of 0, pin there and aim again.

    `pull` is l1 sign(b). Where it is 0, b may cross.
    """
    end, free = b.copy(), np.arange(len(b))
    while len(free):
        direction = -solve(free, gradient[free])
        start = end[free]
        crossing = ((start + direction) * pull[free] < 0).nonzero()[0]
        if len(crossing) == 0:
            end[free] = start + direction
            break
        reach = -start[crossing] / direction[crossing]
        end[free] = start + reach.min() * direction
        gradient = gradient * (1 - reach.min())  # the quadratic model's, further along the way
        pinned = crossing[reach == reach.min()]
        end[free[pinned]] = 0.0
        free = np.delete(free, pinned)
    return end - b


def without_common_part(step: Array, is_free: Array, K: int) -> None:
    """Centre the step of each feature that has no penalty, in place.

    Adding the same to every class changes no probability. So nothing else stops such a feature
    from drifting that way, until its size drowns the differences between the classes.
    """
    by_feature = step.reshape(-1, K)
    by_feature -= by_feature.sum(axis=1, keepdims=True) / K * is_free[::K, None]


def _is_nearly_there(step: Array, worst: float, before: float, tolerance: float) -> bool:
    """The next step would be smaller than the last by worst / before. Is it too small to take?

    At the usual tolerance, it is if it would move no standardised coefficient by 3e-7.
    """
    is_small = worst <= 30 * tolerance and before < np.inf
    return bool(is_small and np.abs(step).max() * worst / before <= 300 * tolerance)


def _worst_zeros(excess: Array, tolerance: float, active: int) -> Array:
    """Admitting all at once would make a large system, most of which is pinned again."""
    breaking = (excess > tolerance).nonzero()[0]
    most = max(10, active // 4)
    return breaking if len(breaking) <= most else breaking[np.argsort(excess[breaking])[-most:]]
