"""Limited-memory BFGS: Newton's method, with the Hessian H inferred from the latest steps."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array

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
        yield (there := line_search(objective, here, direction))
        if there.value < low_enough:
            return
        inverse_hessian.update(s=there.x - here.x, y=there.gradient - here.gradient)
        stalled = stalled + 1 if here.value - there.value <= 1e-8 * here.value else 0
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


class InverseHessian:
    """H⁻¹ starts as scale × I. Each recent step s, over which the gradient changed by y, does

        H⁻¹ ← (I − s yᵀ / sᵀy) H⁻¹ (I − y sᵀ / sᵀy) + s sᵀ / sᵀy

    The code is only a quick form of that (Byrd, Nocedal and Schnabel, 1994). S and Y have the s
    and y as rows; R[i, j] is s_i · y_j, or 0 if step i is later than step j; D is its diagonal.
    """

    def __init__(self, size: int, memory: int) -> None:
        self.S, self.Y = np.zeros((2, memory, size))
        self.D, self.R_inverse = np.zeros(memory), np.zeros((memory, memory))
        self.count, self.scale = 0, 1.0

    def update(self, s: Array, y: Array) -> None:
        """Take this step in the place of the oldest; if it shows no convexity, forget them all."""
        i, curvature = self.count % len(self.D), s @ y
        if curvature <= 1e-10 * (y @ y):
            self.R_inverse[:], self.count = 0.0, 0
            return
        self.R_inverse[i] = self.R_inverse[:, i] = 0.0
        self.S[i], self.Y[i], self.D[i] = s, y, curvature
        self.R_inverse[:, i] = self.R_inverse @ (self.S @ y) / -curvature
        self.R_inverse[i, i] = 1 / curvature
        self.count, self.scale = self.count + 1, curvature / (y @ y)

    def times(self, gradient: Array) -> Array:
        """H⁻¹ gradient. With no step to go by, the gradient itself, cut to a length of 1."""
        if self.count == 0:
            return gradient / max(np.sqrt(gradient @ gradient), 1.0)
        a = self.R_inverse @ (self.S @ gradient)
        q = self.scale * (gradient - a @ self.Y)
        return q + (self.D * a - self.Y @ q) @ self.R_inverse @ self.S
