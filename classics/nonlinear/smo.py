"""The two-class support vector machine, by sequential minimal optimisation (SMO) of its dual.

With y = ±1, the primal is to minimise |w|² / 2 + Σ C_i ξ_i, with y_i (w·h(x_i) + b) ≥ 1 − ξ_i and
ξ_i ≥ 0. Give each margin a multiplier α_i. The Lagrangian is flat in w, b and ξ where
w = Σ α_i y_i h(x_i), Σ α_i y_i = 0 and α_i ≤ C_i. Put these back, with h(x)·h(z) = K(x, z), and
write a_i for α_i y_i. That leaves the dual:

    maximise   yᵀa − aᵀKa / 2     subject to   Σ a_i = 0,   0 ≤ y_i a_i ≤ C_i

Its gradient is g = y − Ka. To raise a_i and lower a_j by the same step keeps the sum, and gains
if g_i > g_j. At the maximum no such pair has room to move, which comes to the Karush–Kuhn–Tucker
conditions: y_i f(x_i) ≥ 1 where α_i = 0, = 1 where 0 < α_i < C_i, and ≤ 1 where α_i = C_i.
"""

from collections.abc import Iterator

import numpy as np

from classics.nonlinear.kernels import RowOfK
from classics.numerics.arrays import Array

TOLERANCE = 1e-7


class Dual:
    """The problem, and the `a` reached so far. `K(i)` is row i of the kernel matrix."""

    def __init__(self, K: RowOfK, y: Array, C: Array) -> None:
        self.K, self.y = K, y
        self.low, self.high = np.minimum(0, y * C), np.maximum(0, y * C)
        self.a, self.g = np.zeros(len(y)), y.astype(float)

    def smo(self, tolerance: float) -> Iterator[tuple[int, int]]:
        """Move one pair (i, j) after another. Run to its end, this solves the problem."""
        K, a, g, low, high = self.K, self.a, self.g, self.low, self.high
        # Added to g, these keep a case that is at a bound from being chosen to cross it.
        top_barrier = np.where(a < high, 0.0, -np.inf)
        bottom_barrier = np.where(a > low, 0.0, np.inf)
        while True:
            i = int((g + top_barrier).argmax())  # the greatest g_i of those that can rise
            j = int((g + bottom_barrier).argmin())  # the least g_j of those that can fall
            slope = g[i] - g[j]
            if slope <= tolerance:
                return

            # Along the pair the objective is a parabola. Go to its top, or to the first bound.
            difference = K(i) - K(j)
            curvature = max(difference[i] - difference[j], 1e-200)  # K_ii − 2 K_ij + K_jj
            step = min(slope / curvature, high[i] - a[i], a[j] - low[j])
            a[i] += step
            a[j] -= step
            g -= step * difference

            for moved in (i, j):
                top_barrier[moved] = 0.0 if a[moved] < high[moved] else -np.inf
                bottom_barrier[moved] = 0.0 if a[moved] > low[moved] else np.inf
            yield i, j

    def intercepts(self) -> tuple[float, float]:
        """The least and the greatest b that those conditions allow, once `a` is the maximum.

        A case strictly between its bounds is on its margin: (Ka)_i + b = y_i, so b = g_i. A case at
        a bound is on or to one side of its margin, which only bounds b.
        """
        return float(self.g[self.a < self.high].max()), float(self.g[self.a > self.low].min())

    def objective(self) -> float:
        """yᵀa − aᵀKa / 2"""
        Ka = self.y - self.g
        return float(self.y @ self.a - self.a @ Ka / 2)
