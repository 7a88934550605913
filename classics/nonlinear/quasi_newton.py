"""Limited-memory BFGS: Newton's method, with the Hessian inferred from the last few steps."""

from collections.abc import Callable

import numpy as np

from classics.core.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]  # its value and its gradient
MEMORY = 30


def minimise(
    objective: Objective, x: Array, most_steps: int, low_enough: float
) -> tuple[Array, float, int]:
    """A local minimum from x, its value, and the steps taken: all, if it was not reached."""
    value, gradient = objective(x)
    steps = changes = np.empty((0, len(x)))
    stalled = 0
    for taken in range(1, most_steps + 1):
        step, reached, new_gradient = line_search(
            objective, x, value, gradient, -newton_direction(gradient, steps, changes)
        )
        stalled = stalled + 1 if value - reached <= 1e-8 * value else 0
        if step @ (change := new_gradient - gradient) > 1e-10 * (change @ change):
            steps = np.concatenate([steps[1 - MEMORY :], step[None]])
            changes = np.concatenate([changes[1 - MEMORY :], change[None]])
        else:
            steps = changes = steps[:0]
        x, value, gradient = x + step, reached, new_gradient
        if stalled == 2 or value < low_enough:
            return x, value, taken
    return x, value, most_steps


def newton_direction(gradient: Array, steps: Array, changes: Array) -> Array:
    """H⁻¹ g, for the H that BFGS builds from these steps and the changes in gradient on them.

    The usual two loops over the memory are products with one small triangular matrix's inverse.
    """
    if len(steps) == 0:
        return gradient / max(np.sqrt(gradient @ gradient), 1.0)
    products = np.triu(steps @ changes.T)
    inverse = np.linalg.inv(products)
    parts = inverse @ (steps @ gradient)
    guess = (gradient - parts @ changes) * (products[-1, -1] / (changes[-1] @ changes[-1]))
    return guess + (products.diagonal() * parts - changes @ guess) @ inverse @ steps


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
