"""The dual problem of a two-class support vector machine.

With labels y = ±1 and β_i = y_i α_i:

    maximise   yᵀβ − βᵀKβ / 2     subject to   Σ β_i = 0,   0 ≤ y_i β_i ≤ cost

The gradient is g = y − Kβ. Raising one β and lowering another keeps the sum, and gains
whenever the first has the larger gradient. At the maximum no such pair is left.

Sequential minimal optimisation takes those steps, on the pair whose gradients differ most.
It soon finds which β are free, strictly between their bounds, but settles them slowly. So now
and then they are solved for all at once.
"""

import numpy as np

from classics.nonlinear.kernels import LazyRows
from classics.numerics.arrays import Array, blocks

TOLERANCE = 1e-7
MOST_ROUNDS = 5000
MOST_FREE = 2000  # a larger system would take too much memory


class Dual:
    """The problem for a kernel matrix K, and the β reached so far."""

    def __init__(self, K: Array | LazyRows, y: Array, cost: float) -> None:
        self.K, self.y = K, y
        self.low, self.high = np.minimum(0, cost * y), np.maximum(0, cost * y)
        self.beta, self.gradient = np.zeros(len(y)), y.astype(float)
        self._flat = 1e-12 * float(np.abs(K.diagonal()).max() or 1)  # counts as no curvature

    def solve(self) -> bool:
        """Whether the maximum was reached. Sets `intercept`: a free case's gradient."""
        goal = 0.005  # by then the free β are usually known
        steps, spent = len(self.y) // 3 + 20, 0
        for _ in range(MOST_ROUNDS):
            reached, spent = self._step_in_pairs(goal, steps), spent + steps
            free = ((self.low < self.beta) & (self.beta < self.high)).nonzero()[0]
            # Solving for f free β takes about as long as f² / 50 steps.
            if 1 < len(free) <= MOST_FREE and (reached or spent > len(free) ** 2 / 50):
                self._settle(free)
                spent = 0
            highest, lowest = self._extremes()
            self.intercept = (highest + lowest) / 2
            if highest - lowest <= TOLERANCE:
                return True
            if reached:
                goal = max(goal / 10, TOLERANCE)
        return False

    @property
    def objective(self) -> float:
        """yᵀβ − βᵀKβ / 2"""
        return float(self.beta @ (self.y + self.gradient) / 2)

    def _extremes(self) -> tuple[float, float]:
        """The largest gradient of a β that may rise, and the least of one that may fall."""
        slack = 1e-12 * np.abs(self.beta).max()
        may_rise, may_fall = self.beta < self.high - slack, self.beta > self.low + slack
        return self.gradient[may_rise].max(), self.gradient[may_fall].min()

    def _step_in_pairs(self, goal: float, steps: int) -> bool:
        """Whether the gradients of every useful pair came within `goal` of each other."""
        # Two copies of the gradient: one is −∞ where β cannot rise, one +∞ where it cannot fall.
        rising = np.where(self.beta < self.high, self.gradient, -np.inf)
        falling = np.where(self.beta > self.low, self.gradient, np.inf)
        beta, low, high = self.beta.tolist(), self.low.tolist(), self.high.tolist()
        for _ in range(steps):
            i, j = int(rising.argmax()), int(falling.argmin())
            slope = rising.item(i) - falling.item(j)
            if slope <= goal:
                break
            # Along the pair the objective is a parabola. Go to its top, or to the first bound.
            change = self.K[i] - self.K[j]
            curvature = max(change.item(i) - change.item(j), self._flat)
            room_i, room_j = high[i] - beta[i], beta[j] - low[j]
            step = min(slope / curvature, room_i, room_j)
            change *= step
            rising -= change
            falling -= change
            beta[i], falling[i] = beta[i] + step, rising[i]
            beta[j], rising[j] = beta[j] - step, falling[j]
            if step == room_i:
                beta[i], rising[i] = high[i], -np.inf
            if step == room_j:
                beta[j], falling[j] = low[j], np.inf
        self.beta, self.gradient = np.array(beta), np.where(rising > -np.inf, rising, falling)
        return slope <= goal

    def _settle(self, free: Array) -> None:
        parts = list(blocks(len(free), len(self.y), 2**17))
        among_free = np.vstack([self.K[free[some]].take(free, axis=1) for some in parts])
        among_free.flat[:: len(free) + 1] += self._flat
        low, high = self.low[free], self.high[free]
        beta = newton_within_bounds(among_free, self.gradient[free], self.beta[free], low, high)
        for some in parts:
            self.gradient -= (beta[some] - self.beta[free[some]]) @ self.K[free[some]]
        self.beta[free] = beta


def newton_within_bounds(K: Array, gradient: Array, start: Array, low: Array, high: Array) -> Array:
    """Walk towards the maximum at the same Σ β. A β that meets a bound stays, and we aim again."""
    beta, moving = start.copy(), np.arange(len(start))
    for _ in range(min(len(beta) - 1, 1 + 10**8 // len(beta) ** 3)):  # a large K is dear to solve
        gradient = gradient - gradient.sum() / len(moving)
        ascent, shift = np.linalg.solve(K, np.array([gradient, np.ones(len(moving))]).T).T
        step = ascent - shift * (ascent.sum() / shift.sum())  # so that it sums to 0
        step -= step.sum() / len(moving)
        bent = K @ step
        if step @ gradient <= 0 or step @ bent <= 0:
            break
        bound = np.where(step > 0, high[moving], low[moving])
        reach = np.abs(bound - beta[moving]) / (np.abs(step) + 1e-150)
        first = reach.argmin()
        beta[moving] += min(reach[first], 1) * step
        if reach[first] >= 1:
            break
        beta[moving[first]], others = bound[first], np.arange(len(moving)) != first
        moving, gradient = moving[others], (gradient - reach[first] * bent)[others]
        K = K[others][:, others]
    return np.minimum(np.maximum(beta, low), high)
