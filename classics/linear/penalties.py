"""The penalties, and how each changes a step of Newton's method.

    minimise   loss(b) + Σ l1_j |b_j| + Σ l2_j b_j² / 2

l1 = λ α is the lasso's part and l2 = λ (1 − α) is the ridge's. Both are 0 for the intercept.
Newton's method (newton.py) stands a parabola in for the loss, and asks the penalty for the
step towards the minimum of parabola + penalty. For the lasso that takes an active set.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.numerics.hessians import Hessian

ROUNDING = 1e-8  # a gradient must exceed its penalty by this share of it

type Penalty = NoPenalty | Ridge | ElasticNet


class NoPenalty:
    """Maximum likelihood. Each penalty has these methods, and is given the loss's derivatives."""

    def value(self, b: Array) -> float:
        """What is added to the loss."""
        return 0.0

    def steepest_slope(self, b: Array, gradient: Array) -> float:
        """How fast loss + penalty can fall along any one coefficient: 0 at the minimum."""
        return float(np.abs(gradient).max())

    def newton_step(self, b: Array, gradient: Array, hessian: Hessian) -> Array:
        """From b towards the minimum of parabola + penalty."""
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
        *_, end = self.active_set_steps(b, gradient, hessian)
        return end - b

    def active_set_steps(self, b: Array, gradient: Array, hessian: Hessian) -> Iterator[Array]:
        """The coefficients, on their way to the minimum over an active set.

        While no sign changes, |b| is the straight line sign × b, and one linear system gives the
        minimum. So only the signs must be found. The active set is where they are not 0.
        Newton's method comes back here until no zero is left that should enter.
        """
        l1, l2 = self.l1, self.l2
        is_free = l1 == 0  # as the intercept is: always active, and of either sign
        signs = np.sign(b) * ~is_free

        # 1. Admit the zeros whose gradient outweighs their penalty, each with the downhill sign.
        violates = (b == 0) & (np.abs(gradient) > l1 * (1 + ROUNDING))
        if np.count_nonzero(violates):
            excess = np.where(violates & ~is_free, np.abs(gradient) - l1, 0.0)
            entering = _worst(excess, np.count_nonzero(b))
            signs[entering] = -np.sign(gradient[entering])
        slope = gradient + l2 * b + l1 * signs  # of parabola + penalty

        while True:  # each turn but the last drops a coefficient, so this ends
            # 2. Aim at the minimum over the active set, with the signs held fixed.
            step = -hessian.solve(slope, plus_diagonal=l2, among=(signs != 0) | is_free)
            crosses = (b + step) * signs < 0
            if np.count_nonzero(crosses) == 0:
                yield b + step
                return

            # 3. Some would cross 0. Go as far as the first, drop it, and aim again.
            share_to_zero = np.where(crosses, ratio(b, -step), np.inf)
            share = share_to_zero.min()
            leaving = share_to_zero == share
            b = np.where(leaving, 0.0, b + share * step)
            signs[leaving] = 0
            slope = (1 - share) * slope  # a parabola's slope falls evenly towards its minimum
            yield b


def _worst(excess: Array, active: int | np.integer) -> Array:
    """Where the ten largest are, or a quarter as many as are active. More would mostly leave."""
    most = min(max(10, int(active) // 4), excess.size)
    return (excess > 0) & (excess >= np.partition(excess, -most, axis=None)[-most])
