"""Following the solution as λ falls: each fit starts where the last ones point."""

import numpy as np

from classics.linear.families import Family
from classics.linear.newton import Minimum, Newton
from classics.numerics.arrays import Array, ratio, squared_norms

NEAR = 0.8  # a feature joins the working set once its gradient is this near to its penalty


class Continuation:
    """Solves on a working set of rows of Z, and widens it until no other row could enter.

    It starts at λ = ∞, with only the rows that have no penalty.
    """

    def __init__(self, Z: Array, family: Family, l1: Array, l2: Array) -> None:
        self.Z, self.family, self.l1, self.l2 = Z, family, l1, l2
        self.rows, self.b = np.zeros(0, dtype=int), np.zeros(0)
        self.lam = np.inf
        self._trend = self._bend = self.b  # how b last changed with log λ, and how that changed
        self._per_penalty = ratio(1.0, l1)  # 0 for the rows in the working set
        self._reach = float(np.max(np.sqrt(squared_norms(Z)) * self._per_penalty))
        self._widen(np.flatnonzero((l1 == 0) & (l2 == 0)))
        self.b[: family.outputs] = family.null_scores()
        self.null = self._newton.minimise(self.b, self._l1, self._l2, 1e-11 * family.scale)
        self.is_unbounded = has_no_minimum(self._newton, self.null)
        self.b = self.null.coefficients
        self._widen(np.flatnonzero((l1 == 0) & (l2 > 0)))
        self.entry = float(self._pulls(self.null.fit.slope).max())  # the λ at which a row enters

    def solve(self, lam: float, tolerance: float) -> Minimum:
        """The minimum at a λ below the last one."""
        fall = np.log(self.lam / lam) if self.lam < np.inf else 0.0
        b = self.b + (self._trend + self._bend) * min(fall, 1.0)
        b[b * self.b * self._l1 < 0] = 0.0
        while True:
            result = self._newton.minimise(b, lam * self._l1, lam * self._l2, tolerance)
            b = result.coefficients
            if self._others_stay_out(result.fit.slope, lam):
                break
            pulls = self._pulls(result.fit.slope)
            # Widening copies rows, so wait until one is well past NEAR, and then take all that are.
            if (strongest := pulls.max()) > lam * (1 + NEAR) / 2:
                self._widen(np.flatnonzero(pulls > NEAR * lam))
                b, self._largest_pull = self._padded(b), NEAR * lam
            if strongest <= lam:
                break
        trend = (b - self.b) * (b != 0) / fall if fall > 1e-6 else 0 * b
        self._trend, self._bend = trend, trend - self._trend
        self.b, self.lam = b, lam
        return result._replace(coefficients=b)

    def _pulls(self, slope: Array) -> Array:
        """For each row outside the working set, the λ below which it would enter."""
        pulls = np.abs(slope @ self.Z.T).max(axis=0) * self._per_penalty
        self._checked, self._largest_pull = slope, pulls.max()
        return pulls

    def _others_stay_out(self, slope: Array, lam: float) -> bool:
        """Whether that is certain without a pass over all the features.

        Write the slope as c times the one last checked, plus a rest. By Cauchy–Schwarz no
        gradient exceeds |c| times the largest then, plus the lengths of its row and the rest.
        """
        if len(self.rows) == len(self.Z):
            return True
        c = np.vdot(slope, self._checked) / (np.vdot(self._checked, self._checked) or 1.0)
        rest = np.sqrt(squared_norms(slope - c * self._checked).max())
        return bool(abs(c) * self._largest_pull + self._reach * rest <= lam)

    def _widen(self, rows: Array) -> None:
        if len(rows) == 0:
            return
        self.rows = np.append(self.rows, rows)
        self._per_penalty[rows] = 0.0
        is_whole = np.array_equal(self.rows, np.arange(len(self.Z)))
        self._newton = Newton(self.Z if is_whole else self.Z[self.rows], self.family)
        self._l1, self._l2 = (p[self.rows].repeat(self.family.outputs) for p in (self.l1, self.l2))
        self.b, self._trend, self._bend = map(self._padded, (self.b, self._trend, self._bend))

    def _padded(self, b: Array) -> Array:
        return np.append(b, np.zeros(len(self._l1) - len(b)))


def has_no_minimum(newton: Newton, result: Minimum) -> bool:
    """Whether unpenalised coefficients separate classes, so that larger ones would fit better.

    Near a true minimum Newton's steps vanish. On the way to infinity the gradient vanishes,
    but each step still moves some log odds by about 1.
    """
    if newton.family.y.dtype.kind == "f":
        return False
    moved = newton.scores(result.last_step)
    spread = np.abs(moved) if len(moved) == 1 else np.ptp(moved, axis=0)
    all_right = np.abs(result.fit.slope / newton.family.weights).max() < 0.499
    return bool(all_right or spread.max() > 0.3)
