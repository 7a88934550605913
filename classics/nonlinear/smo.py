"""The dual problem of a two-class support vector machine.

With labels y = ±1 and β_i = y_i α_i:

    maximise   yᵀβ − βᵀKβ / 2     subject to   Σ β_i = 0,   0 ≤ y_i β_i ≤ cost

The gradient is g = y − Kβ. Raising one β and lowering another keeps the sum, and gains
whenever the first has the larger gradient. At the maximum no such pair is left.

Sequential minimal optimisation takes those steps. It soon finds which β lie strictly between
their bounds, but settles them slowly, so now and then they are solved for all at once.
"""

from collections.abc import Callable

import numpy as np

from classics.core.arrays import Array

TOLERANCE = 1e-7
MOST_ROUNDS = 2000
MOST_FREE = 2000  # a larger system would take too much memory


class Dual:
    """`row(i)` gives a row of the kernel matrix."""

    def __init__(self, row: Callable[[int], Array], diagonal: Array, y: Array, cost: float) -> None:
        self.row, self.diagonal, self.y = row, diagonal, y
        self.low, self.high = np.minimum(0, cost * y), np.maximum(0, cost * y)
        self.beta, self.gradient = np.zeros(len(y)), y.astype(float)
        self._flat = 1e-12 * (np.abs(diagonal).max() or 1.0)  # a curvature that counts as none

    def solve(self) -> bool:
        """Whether the maximum was reached."""
        goal = 0.03
        for _ in range(MOST_ROUNDS):
            if self._step_in_pairs(goal, steps=max(len(self.y), 100)):
                goal = max(goal / 10, TOLERANCE)
            self._settle_the_free()
            if np.subtract(*self._extremes()) <= TOLERANCE:
                return True
        return False

    @property
    def objective(self) -> float:
        """yᵀβ − βᵀKβ / 2"""
        return float(self.beta @ (self.y + self.gradient) / 2)

    @property
    def intercept(self) -> float:
        """A free case lies on its margin, so its gradient is the intercept."""
        return float(np.mean(self._extremes()))

    def _extremes(self) -> tuple[float, float]:
        """The largest gradient of a β that may rise, and the least of one that may fall."""
        slack = 1e-12 * np.abs(self.beta).max()
        may_rise, may_fall = self.beta < self.high - slack, self.beta > self.low + slack
        return self.gradient[may_rise].max(), self.gradient[may_fall].min()

    def _step_in_pairs(self, goal: float, steps: int) -> bool:
        """Whether the gradients of every useful pair came within `goal` of each other."""
        beta, gradient, low, high = self.beta, self.gradient, self.low, self.high
        cannot_rise = np.where(beta < high, 0, np.inf)
        may_fall, half_diagonal = 1.0 * (beta > low), self.diagonal / 2 + self._flat
        for _ in range(steps):
            i = int((gradient - cannot_rise).argmax())
            row = self.row(i)
            # Along the pair (i, j) the objective is a parabola: take the j with the highest top.
            slopes = (gradient[i] - gradient) * may_fall
            curvatures = np.abs(half_diagonal - row + half_diagonal[i])  # half of each
            j = int((slopes * np.abs(slopes) / curvatures).argmax())
            if slopes[j] <= goal and slopes.max() <= goal:
                return True
            room_i, room_j = high[i] - beta[i], beta[j] - low[j]
            step = min(slopes[j] / (2 * curvatures[j]), room_i, room_j)
            beta[i] = high[i] if step == room_i else beta[i] + step
            beta[j] = low[j] if step == room_j else beta[j] - step
            gradient -= step * (row - self.row(j))
            cannot_rise[i], cannot_rise[j] = 0 if step < room_i else np.inf, 0
            may_fall[i], may_fall[j] = 1, step < room_j
        return False

    def _settle_the_free(self) -> None:
        """Newton's step for the β between their bounds. One that meets a bound stays there."""
        free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
        if not 1 < len(free) <= MOST_FREE:
            return
        kernel = np.array([self.row(i).take(free) for i in free.tolist()])
        beta, gradient, low, high = (
            v[free] for v in (self.beta, self.gradient, self.low, self.high)
        )
        moving = np.arange(len(free))
        for _ in range(max(min(len(free), 10**8 // len(free) ** 3), 1)):
            system = kernel[moving][:, moving] + self._flat * np.eye(len(moving))
            sides = np.column_stack(
                [gradient[moving] - gradient[moving].mean(), np.ones(len(moving))]
            )
            ascent, shift = np.linalg.solve(system, sides).T
            step = ascent - shift * ascent.sum() / shift.sum()  # the sum must stay 0
            step -= step.mean()
            if step @ gradient[moving] <= 0 or step @ system @ step <= 0:
                break
            bound = np.where(step > 0, high[moving], low[moving])
            reach = np.abs(bound - beta[moving]) / (np.abs(step) + 1e-150)
            first = reach.argmin()
            step *= min(reach[first], 1)
            beta[moving] += step
            gradient -= step @ kernel[moving]
            if reach[first] >= 1:
                break
            beta[moving[first]], moving = bound[first], np.delete(moving, first)
        beta = np.clip(beta, low, high)
        for i, change in zip(free.tolist(), (beta - self.beta[free]).tolist(), strict=True):
            self.gradient -= change * self.row(i)
        self.beta[free] = beta
