"""Limited-memory BFGS: Newton's method, with the Hessian inferred from the last few steps."""

from collections.abc import Callable

import numpy as np

from classics.numerics.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]  # its value and its gradient
MEMORY = 100  # steps


def minimise(
    objective: Objective, x: Array, most_steps: int, low_enough: float
) -> tuple[Array, float, int]:
    """A local minimum from x, its value, and the steps taken: all, if it was not reached."""
    value, gradient = objective(x)
    memory, stalled = Memory(len(x)), 0
    for taken in range(1, most_steps + 1):
        direction = -memory.solve(gradient)
        step, reached, new_gradient = line_search(objective, x, value, gradient, direction)
        stalled = stalled + 1 if value - reached <= 1e-8 * value else 0
        change = new_gradient - gradient
        if step @ change > 1e-10 * (change @ change):
            memory.add(step, change)
        else:  # the objective is not convex along this step, so start afresh
            memory = Memory(len(x))
        x, value, gradient = x + step, reached, new_gradient
        if stalled == 2 or value < low_enough:
            return x, value, taken
    return x, value, most_steps


class Memory:
    """The latest steps s and the changes y in the gradient on them, from which BFGS builds H.

    BFGS starts from H⁻¹ = scale × I, and corrects it for each step in turn so that H⁻¹ y = s.
    With the steps and changes as the rows of S and Y, all the corrections add up to

        H⁻¹ g = q + Sᵀ R⁻ᵀ (D a − Y q),      a = R⁻¹ S g,      q = scale × (g − Yᵀ a)

    R[i, j] is s_i · y_j, or 0 if step i is later than step j, and
    D is its diagonal. R is triangular, so to forget the oldest step is to clear its row and
    column of R⁻¹, and to add a step is to fill one column.
    """

    def __init__(self, size: int) -> None:
        self.steps, self.changes = np.zeros((2, MEMORY, size))
        self.curvatures, self.inverse = np.zeros(MEMORY), np.zeros((MEMORY, MEMORY))
        self.count, self.scale = 0, 1.0

    def add(self, step: Array, change: Array) -> None:
        """In the place of the oldest."""
        i, curvature = self.count % MEMORY, step @ change
        self.inverse[i] = self.inverse[:, i] = 0.0
        self.steps[i], self.changes[i], self.curvatures[i] = step, change, curvature
        self.inverse[:, i] = self.inverse @ (self.steps @ change) / -curvature
        self.inverse[i, i] = 1 / curvature
        self.count, self.scale = self.count + 1, curvature / (change @ change)

    def solve(self, gradient: Array) -> Array:
        """H⁻¹ gradient"""
        if self.count == 0:
            return gradient / max(np.sqrt(gradient @ gradient), 1.0)
        a = self.inverse @ (self.steps @ gradient)
        q = self.scale * (gradient - a @ self.changes)
        return q + (self.curvatures * a - self.changes @ q) @ self.inverse @ self.steps


def line_search(
    objective: Objective, x: Array, value: float, gradient: Array, direction: Array
) -> tuple[Array, float, Array]:
    """A step that lowers the value and flattens the slope enough (Wolfe's conditions)."""
    slope, too_short, too_long, length = gradient @ direction, 0.0, np.inf, 1.0
    found = (0 * direction, value, gradient)
    for _ in range(40 if slope < 0 else 0):
        reached, there = objective(x + length * direction)
        if reached > value + 1e-4 * length * slope:
            too_long = length
        else:
            found, too_short = (length * direction, reached, there), length
            if there @ direction >= 0.9 * slope:
                break
        length = min(3 * length, (too_short + too_long) / 2)
    return found
