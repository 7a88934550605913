"""The penalties, and how each changes a step of Newton's method.

    minimise   loss(b) + Σ l1_j |b_j| + Σ l2_j b_j² / 2

l1 = λ α is the lasso's part and l2 = λ (1 − α) is the ridge's. Both are 0 for the intercept.
Newton's method (newton.py) stands a parabola in for the loss, and asks the penalty for the
step to the minimum of parabola + penalty. For the lasso that takes an active set.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.numerics.hessians import Hessian

ROUNDING = 1e-8  # a gradient must exceed its penalty by this share of it


class Penalty(Protocol):
    """What Newton's method asks of a penalty. `gradient` and `hessian` are the loss's, at b."""

    def value(self, b: Array) -> float:
        """What is added to the loss."""

    def steepest_slope(self, b: Array, gradient: Array) -> float:
        """How fast loss + penalty can fall along any one coefficient: 0 at the minimum."""

    def newton_step(self, b: Array, gradient: Array, hessian: Hessian) -> Array:
        """From b to the minimum of parabola + penalty."""


class NoPenalty:
    """Maximum likelihood."""

    def value(self, b: Array) -> float:
        return 0.0

    def steepest_slope(self, b: Array, gradient: Array) -> float:
        return float(np.abs(gradient).max())

    def newton_step(self, b: Array, gradient: Array, hessian: Hessian) -> Array:
        return -hessian.solve(gradient)


NO_PENALTY = NoPenalty()


@dataclass
class Ridge:
    """It adds l2 b to the gradient, and l2 to the diagonal of the Hessian."""

    l2: Array

    def value(self, b: Array) -> float:
        return float(np.vdot(self.l2 * b, b) / 2)

    def steepest_slope(self, b: Array, gradient: Array) -> float:
        return float(np.abs(gradient + self.l2 * b).max())

    def newton_step(self, b: Array, gradient: Array, hessian: Hessian) -> Array:
        return -hessian.solve(gradient + self.l2 * b, plus_diagonal=self.l2)


@dataclass
class ElasticNet:
    """The lasso, with a ridge unless l2 is 0.

    With g the gradient of all but the lasso's term, b is the minimum exactly when

        g + l1 sign(b) = 0  where b ≠ 0,        |g| ≤ l1  where b = 0.
    """

    l1: Array
    l2: Array

    def value(self, b: Array) -> float:
        return float(np.vdot(self.l1 * np.sign(b) + self.l2 * b / 2, b))

    def steepest_slope(self, b: Array, gradient: Array) -> float:
        slopes = np.abs(gradient + self.l2 * b + self.l1 * np.sign(b))
        return float((slopes - self.l1 * (b == 0)).max())

    def newton_step(self, b: Array, gradient: Array, hessian: Hessian) -> Array:
        *_, minimum = self.active_set_steps(b, gradient, hessian)
        return minimum - b

    def active_set_steps(self, b: Array, gradient: Array, hessian: Hessian) -> Iterator[Array]:
        """The coefficients, on their way to the minimum of parabola + penalty.

        While no sign changes, |b| is the straight line sign × b, and one linear system gives
        the minimum. So only the signs must be found. The active set is where they are not 0.
        """
        l1, l2 = self.l1, self.l2
        is_free = l1 == 0  # as the intercept is: always active, and of any sign
        signs = np.sign(l1 * b)
        for _ in range(100 + 10 * b.size):
            # 1. Aim at the minimum over the active set, with the signs held fixed.
            active = (signs != 0) | is_free
            step = -hessian.solve(gradient + l2 * b + l1 * signs, plus_diagonal=l2, among=active)

            # 2. If a coefficient would cross 0 on the way, stop there, drop it, and aim again.
            crosses = (b + step) * signs < 0
            if someone_leaves := crosses.any():
                share_to_zero = np.where(crosses, ratio(b, -step), 1.0)
                leaving = crosses & (share_to_zero == share_to_zero.min())
                step = np.where(leaving, -b, share_to_zero.min() * step)
                signs[leaving] = 0
            b, gradient = b + step, gradient + hessian @ step  # the parabola's gradient
            yield b
            if someone_leaves:
                continue

            # 3. Admit the zeros whose gradient outweighs their penalty. If none does, it is done.
            violates = ~active & (np.abs(gradient) > l1 * (1 + ROUNDING))
            if not violates.any():
                return
            entering = violates & _among_worst(violates * (np.abs(gradient) - l1), active)
            signs[entering] = -np.sign(gradient[entering])


def _among_worst(excess: Array, active: Array) -> Array:
    """Ten, or a quarter as many as are active. If all entered, most would only leave again."""
    most = min(max(10, int(active.sum()) // 4), excess.size)
    return excess >= np.partition(excess, -most, axis=None)[-most]
