"""Limited-memory BFGS: gradient descent, with the direction bent as Newton's method would.

Gradient descent goes along −g, and crawls in a narrow valley. Newton's method goes along −H⁻¹ g,
but the Hessian H is dear. BFGS infers H⁻¹ from how the gradient changed over the latest steps.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.secants import InverseHessian

type Objective = Callable[[Array], tuple[float, Array]]  # its value and its gradient


class Evaluated(NamedTuple):
    """A point, and the objective there."""

    x: Array
    value: float
    gradient: Array


def bfgs(objective: Objective, start: Array, low_enough: float) -> Iterator[Evaluated]:
    """Steps downhill, until two in a row gain next to nothing or the value is low enough."""
    here, stalled = Evaluated(start, *objective(start)), 0
    inverse_hessian = InverseHessian(len(start), memory=100)
    while stalled < 2:
        direction = -inverse_hessian.times(here.gradient)
        there = line_search(objective, here, direction)
        yield there
        if there.value < low_enough:
            return
        inverse_hessian.update(s=there.x - here.x, y=there.gradient - here.gradient)
        gain = here.value - there.value
        stalled = stalled + 1 if gain <= 1e-8 * here.value else 0
        here = there


def line_search(objective: Objective, here: Evaluated, direction: Array) -> Evaluated:
    """A point along the direction that meets Wolfe's two conditions, or the best that is found."""
    slope, best = here.gradient @ direction, here
    too_short, length, too_long = 0.0, 1.0, np.inf
    for _ in range(40 if slope < 0 else 0):
        x = here.x + length * direction
        there = Evaluated(x, *objective(x))
        if there.value > here.value + 1e-4 * length * slope:  # it has not fallen enough
            too_long = length
        elif there.gradient @ direction < 0.9 * slope:  # it is still falling steeply
            too_short, best = length, there
        else:
            return there
        length = min(3 * length, (too_short + too_long) / 2)
    return best
