"""The two-class support vector machine, by sequential minimal optimisation (SMO) of its dual.

With labels y = ±1, and each multiplier α_i given its label's sign as β_i = y_i α_i:

    maximise   yᵀβ − βᵀKβ / 2     subject to   Σ β_i = 0,   0 ≤ y_i β_i ≤ cost_i

The gradient is g = y − Kβ. To raise β_i and lower β_j by the same step keeps the sum, and gains
if g_i > g_j. At the maximum no such pair has room to move (the Karush–Kuhn–Tucker conditions).

Read each vector as (n,) and K as (n, n). Given a leading axis, the same lines fit many small
machines at once.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from classics.core.checks import warn
from classics.numerics.arrays import Array
from classics.numerics.gram import Matrix
from classics.numerics.quadratic import climb_within_bounds
from classics.numerics.stacks import Bounded, Position, larger, smaller

TOLERANCE = 1e-7
LEAST_CURVATURE = 1e-200  # between equal cases there is none, and the step runs to a bound
MOST_ROUNDS = 5000
MOST_FREE = 2000  # a larger Newton system would take too much memory


class Dual:
    """The problem, and the β reached so far."""

    def __init__(self, K: Matrix, y: Array, costs: Array) -> None:
        self.K, self.y = K, y
        self.beta = Bounded(low=np.minimum(0, y * costs), high=np.maximum(0, y * costs))
        self.gradient = y.copy()  # since β starts at 0

    def working_pair(self) -> tuple[Position, Position]:
        """The steepest pair: the largest g_i of a β that may rise, the least g_j that may fall."""
        i = self.beta.argmax_that_can_rise(self.gradient)
        j = self.beta.argmin_that_can_fall(self.gradient)
        return i, j

    def slope(self) -> Array:
        """g_i − g_j for that pair. At the maximum it is at most 0."""
        i, j = self.working_pair()
        return self.gradient[i] - self.gradient[j]

    def intercept(self) -> Array:
        """At the maximum, any b between that pair's gradients is optimal. Take the middle."""
        i, j = self.working_pair()
        return (self.gradient[i] + self.gradient[j]) / 2

    def objective(self) -> Array:
        """yᵀβ − βᵀKβ / 2"""
        return np.vecdot(self.beta.values, self.y + self.gradient) / 2

    def rounding_of_f(self) -> Array:
        """How small an f cannot be told from 0: by the slope that is left, or by rounding in Kβ."""
        i, _ = self.working_pair()
        terms = np.vecdot(np.abs(self.K[i]), np.abs(self.beta.values))
        sums = smaller(np.abs(self.y - self.gradient).max(axis=-1), 1)
        return 2 * larger(self.slope(), 0) + 1e-14 * terms + 1e-9 * sums + 1e-15


class PairStep(NamedTuple):
    """β_i rose by `step` and β_j fell by as much. The pair's gradients had differed by `slope`."""

    i: Position
    j: Position
    step: Array
    slope: float


def smo(dual: Dual) -> Iterator[PairStep]:
    """Improve `dual.beta` a pair at a time, until no pair can gain."""
    K, beta, gradient = dual.K, dual.beta, dual.gradient
    while True:
        i, j = dual.working_pair()
        slope = gradient[i] - gradient[j]
        steepest = slope.max()  # among the machines
        if steepest <= TOLERANCE:
            return

        # Along the pair the objective is a parabola. Go to its top, or to the first bound.
        difference = K[i] - K[j]
        curvature = larger(difference[i] - difference[j], LEAST_CURVATURE)  # Kii − 2Kij + Kjj
        room = smaller(beta.high[i] - beta.values[i], beta.values[j] - beta.low[j])
        step = smaller(larger(slope, 0) / curvature, room)

        beta.add(i, step)
        beta.add(j, -step)
        gradient -= step[..., None] * difference
        yield PairStep(i, j, step, steepest)


def two_class_machine(K: Matrix, y: Array, costs: Array) -> Dual:
    """The dual at its maximum."""
    dual = Dual(K, y, costs)
    round_length = y.shape[-1] // 3 + 20
    steps = with_newton_steps(smo(dual), dual, round_length)
    if y.ndim == 1:
        deque(islice(steps, MOST_ROUNDS * round_length), maxlen=0)  # run them
        if dual.slope() > TOLERANCE:
            warn("The SVM stopped short of its optimum. Standardise, or lower the cost.")
    else:  # a stack of machines: the few that are slow to converge are fitted alone
        deque(islice(steps, 4 * round_length), maxlen=0)
        for slow in np.flatnonzero(dual.slope() > TOLERANCE):
            alone = two_class_machine(K[slow], y[slow], costs[slow])
            dual.beta.values[slow], dual.gradient[slow] = alone.beta.values, alone.gradient
    dual.beta.assign(dual.beta.values)  # a β within rounding of 0 is no support vector
    return dual


def with_newton_steps(steps: Iterator[PairStep], dual: Dual, every: int) -> Iterator[PairStep]:
    """A shortcut to the same maximum, which a first reading can skip.

    SMO soon finds which β are free, strictly between their bounds, but settles them slowly.
    So Newton's method settles them all at once, whenever the slope has fallen tenfold or the
    steps since its last turn have cost as much as it does: about f² / 50 steps for f free β.
    """
    goal, spent = 0.03, 0
    for step in steps:
        yield step
        spent += 1
        is_close = step.slope <= goal
        if is_close or spent % every == 0:
            free = dual.beta.is_free().sum(axis=-1).max()
            if free <= MOST_FREE and (is_close or spent > free**2 / 50):
                climb_within_bounds(dual.K, dual.beta, dual.gradient)
                spent = 0
            if is_close:
                goal /= 10
