"""The two-class support vector machine, by sequential minimal optimisation (SMO) of its dual.

With y = ±1, the primal is to minimise |w|² / 2 + Σ C_i ξ_i, with y_i (w·h(x_i) + b) ≥ 1 − ξ_i and
ξ_i ≥ 0. Give each margin a multiplier α_i. The Lagrangian is flat in w, b and ξ where
w = Σ α_i y_i h(x_i), Σ α_i y_i = 0 and α_i ≤ C_i. Put these back, with h(x)·h(z) = K(x, z), and
write a_i for α_i y_i. That leaves the dual:

    maximise   yᵀa − aᵀKa / 2     subject to   Σ a_i = 0,   0 ≤ y_i a_i ≤ C_i

Its gradient is g = y − Ka. To raise a_i and lower a_j by the same step keeps the sum, and gains
if g_i > g_j. At the maximum no such pair has room to move (the Karush–Kuhn–Tucker conditions).
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from classics.core.checks import warn
from classics.nonlinear.kernels import RowOfK
from classics.numerics.arrays import Array, blocks
from classics.numerics.quadratic import climb_within_bounds

TOLERANCE = 1e-7
MOST_ROUNDS = 5000
MOST_FREE = 2000  # a larger Newton system would take too much memory


class Machine(NamedTuple):
    """The solution: f(x) = Σ a_i K(x_i, x) + b."""

    support: Array  # which cases are the x_i: those with a_i ≠ 0
    a: Array
    b: float
    objective: float
    rounding: float  # a smaller |f| cannot be told from 0


class Dual:
    """The problem, and the `a` reached so far. `K(i)` is row i of the kernel matrix."""

    def __init__(self, K: RowOfK, y: Array, C: Array) -> None:
        self.K, self.y = K, y
        self.low, self.high = np.minimum(0, y * C), np.maximum(0, y * C)
        self.a, self.g = np.zeros(len(y)), y.copy()

    def smo(self, tolerance: float) -> Iterator[tuple[int, int]]:
        """Move one pair (i, j) after another, until no pair's slope is above the tolerance."""
        K, a, g, low, high = self.K, self.a, self.g, self.low, self.high
        cannot_rise = np.where(a < high, 0.0, -np.inf)  # added to g, these rule a case out
        cannot_fall = np.where(a > low, 0.0, np.inf)
        while True:
            i, j = int((g + cannot_rise).argmax()), int((g + cannot_fall).argmin())
            slope = g[i] - g[j]
            if slope <= tolerance:
                return
            # Along the pair the objective is a parabola. Go to its top, or to the first bound.
            difference = K(i) - K(j)
            curvature = max(difference[i] - difference[j], 1e-200)  # K_ii − 2 K_ij + K_jj
            step = min(slope / curvature, high[i] - a[i], a[j] - low[j])
            a[i], a[j] = a[i] + step, a[j] - step
            g -= step * difference
            cannot_rise[i], cannot_fall[i] = (0.0 if a[i] < high[i] else -np.inf), 0.0
            cannot_fall[j], cannot_rise[j] = (0.0 if a[j] > low[j] else np.inf), 0.0
            yield i, j

    def machine(self, cases: Array) -> Machine:
        """Solve the problem. `cases` are the numbers by which to name the support vectors."""
        least_b, greatest_b = self._maximise()
        a, Ka = self.a, self.y - self.g
        b, objective = (least_b + greatest_b) / 2, float(self.y @ a - a @ Ka / 2)
        unsolved = 2 * max(least_b - greatest_b, 0)  # f is this inexact, and by the rounding in Ka
        in_Ka = 1e-14 * (np.abs(self.K(0)) @ np.abs(a)) + 1e-9 * min(np.abs(Ka).max(), 1) + 1e-15
        return Machine(cases[a != 0], a[a != 0], b, objective, rounding=unsolved + float(in_Ka))

    def _maximise(self) -> tuple[float, float]:
        """Take `a` to the maximum, and return the range of the intercepts b that go with it.

        `smo(TOLERANCE)` alone gets there. It soon finds which a_i are free, strictly between their
        bounds, but settles them slowly. So, for speed, Newton's method follows some of its rounds.
        """
        a, g, low, high = self.a, self.g, self.low, self.high
        goal, length, since_newton = 0.003, len(a) // 3 + 20, 0
        for _ in range(MOST_ROUNDS):
            pairs = list(islice(self.smo(goal), length))
            is_close, since_newton = len(pairs) < length, since_newton + len(pairs)
            (free,) = np.nonzero((low < a) & (a < high))
            is_due = is_close or since_newton > len(free) ** 2 / 50  # Newton costs so many pairs
            if is_due and 1 < len(free) <= MOST_FREE:
                self._newton(free)
                since_newton = 0
            hair = 1e-12 * np.abs(a).max()  # what only rounding keeps off a bound goes on it
            a[:] = np.where(a <= low + hair, low, np.where(a >= high - hair, high, a))

            # A free case is on its margin: (Ka)_i + b = y_i, so b = g_i. The rest only bound b.
            least_b, greatest_b = g[a < high].max(), g[a > low].min()
            if least_b - greatest_b <= TOLERANCE:
                break
            goal = max(goal / 10, TOLERANCE) if is_close else goal
        else:
            warn("The SVM stopped short of its optimum. Standardise, or lower the cost.")
        return float(least_b), float(greatest_b)

    def _newton(self, free: Array) -> None:
        """Improve all the free a_i at once."""
        K, before = np.array([self.K(i)[free] for i in free.tolist()]), self.a[free]
        self.a[free] = climb_within_bounds(K, self.g[free], before, self.low[free], self.high[free])
        for some in blocks(len(free), len(self.g)):
            self.g -= (self.a[free] - before)[some] @ [self.K(i) for i in free[some].tolist()]
