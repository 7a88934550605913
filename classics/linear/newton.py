"""One solver for every family and penalty: Newton's method with the signs held fixed.

    minimise   loss(b) + Σ l1 |b| + Σ l2 b² / 2

While no coefficient changes sign, |b| is linear, and Newton's method applies. What remains
is to find which coefficients are not 0. With g the gradient of the smooth terms, b is the
minimum exactly when

    g + l1 sign(b) = 0  where b ≠ 0,        |g| ≤ l1  where b = 0.

So admit the zeros that break this most, step, and pin at 0 whatever would cross it.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array
from classics.linear.families import Family, Fit

MOST_STEPS = 500
JITTER = 1e-12  # on the diagonal, so that a singular system has a solution


class Minimum(NamedTuple):
    """Where Newton's method stopped."""

    coefficients: Array
    fit: Fit
    converged: bool
    last_step: Array


class Newton:
    """The solver for some features, the rows of Z. Coefficients are (features × outputs,)."""

    def __init__(self, Z: Array, family: Family) -> None:
        self.Z, self.family = Z, family
        self.feature, self.output = np.divmod(np.arange(len(Z) * family.outputs), family.outputs)
        self._is_tall = Z.shape[1] >= max(3 * len(Z), 300)
        self._hessian: Array | None = None

    def minimise(self, b: Array, l1: Array, l2: Array, tolerance: float) -> Minimum:
        """From b, until the conditions for a minimum hold to within the tolerance."""
        fit, objective = self._evaluate(b, l1, l2)
        step, before = np.zeros_like(b), np.inf
        of_loss = step
        for _ in range(MOST_STEPS):
            of_loss, earlier = (self.Z @ fit.slope.T).ravel(), of_loss
            if self._hessian is not None and step.any():
                learn_curvature(self._hessian, step, of_loss - earlier)
            gradient = of_loss + l2 * b
            sign = np.sign(b)
            excess = np.abs(gradient + l1 * sign) - l1 * (b == 0)
            worst = excess.max()
            if worst <= tolerance or _is_nearly_there(step, worst, before, tolerance):
                return Minimum(b, fit, True, step)
            if worst > before / 10:
                self._hessian = None
            before = worst

            entering = _worst_zeros(excess * (b == 0), tolerance, int(np.count_nonzero(b)))
            sign[entering] = -np.sign(gradient[entering])
            active = ((sign != 0) | (l1 == 0)).nonzero()[0]
            solve = self._system(active, fit, l2[active] + JITTER)
            step = np.zeros_like(b)
            step[active] = step_within_signs(
                solve, (gradient + l1 * sign)[active], b[active], (sign * l1)[active]
            )

            for _ in range(60):  # halve the step until it lowers the objective
                fit, reached = self._evaluate(b + step, l1, l2)
                if reached <= objective + 1e-14 * self.family.scale**2:
                    break
                step /= 2
            b, objective = b + step, reached
        return Minimum(b, fit, False, step)

    def scores(self, b: Array) -> Array:
        """(M, n)"""
        return b.reshape(len(self.Z), -1).T @ self.Z

    def _evaluate(self, b: Array, l1: Array, l2: Array) -> tuple[Fit, float]:
        fit = self.family.at(self.scores(b))
        return fit, fit.loss + l1 @ np.abs(b) + (l2 * b) @ b / 2

    def _system(self, active: Array, fit: Fit, ridge: Array) -> Callable[[Array, Array], Array]:
        """A function that solves Newton's equations for some of the active coefficients.

        On tall data the Hessian is the dearest part, so it is kept for as long as each step
        still gains tenfold. An old Hessian slows the descent but cannot change its end.
        """
        if self._is_tall:
            if self._hessian is None:
                Z = self.Z if self.family.outputs == 1 else self.Z[self.feature]
                self._hessian = self.family.hessian(Z, self.output, fit)
            hessian = self._hessian[active][:, active]
        else:
            Z, output = self.Z[self.feature[active]], self.output[active]
            if np.count_nonzero(ridge > JITTER) > 1.3 * fit.slope.size:
                return partial(_solve_among_cases, self.family.root(Z, output, fit), ridge)
            hessian = self.family.hessian(Z, output, fit)
        hessian.flat[:: len(hessian) + 1] += ridge
        return partial(_solve_directly, hessian)


def learn_curvature(hessian: Array, step: Array, change: Array) -> None:
    """Correct an old Hessian so that it explains the last change in the gradient (BFGS)."""
    expected = hessian @ step
    if min(change @ step, expected @ step) > 1e-8 * (step @ step):
        hessian += np.outer(change, change / (change @ step))
        hessian -= np.outer(expected, expected / (expected @ step))


def step_within_signs(
    solve: Callable[[Array, Array], Array], gradient: Array, b: Array, sign: Array
) -> Array:
    """Walk towards Newton's solution. At the first crossing of 0, pin there and aim again."""
    end, free = b.copy(), np.arange(len(b))
    while len(free):
        direction = -solve(free, gradient[free])
        start = end[free]
        crossing = ((start + direction) * sign[free] < 0).nonzero()[0]
        if len(crossing) == 0:
            end[free] = start + direction
            break
        reach = -start[crossing] / direction[crossing]
        end[free] = start + reach.min() * direction
        gradient = gradient * (1 - reach.min())  # the quadratic model's, further along the way
        pinned = crossing[reach == reach.min()]
        end[free[pinned]] = 0.0
        free = np.delete(free, pinned)
    return end - b


def _is_nearly_there(step: Array, worst: float, before: float, tolerance: float) -> bool:
    """The next step would be smaller than the last by worst / before. Is it too small to take?"""
    is_small = worst <= 30 * tolerance and before < np.inf
    return bool(is_small and np.abs(step).max() * worst / before <= 300 * tolerance)


def _worst_zeros(excess: Array, tolerance: float, active: int) -> Array:
    """Admitting all at once would make a large system, most of which is pinned again."""
    breaking = (excess > tolerance).nonzero()[0]
    most = max(10, active // 4)
    return breaking if len(breaking) <= most else breaking[np.argsort(excess[breaking])[-most:]]


def _solve_directly(hessian: Array, free: Array, vector: Array) -> Array:
    return np.linalg.solve(hessian if len(free) == len(hessian) else hessian[free][:, free], vector)


def _solve_among_cases(root: Array, ridge: Array, free: Array, vector: Array) -> Array:
    """(R Rᵀ + D) x = v, with more coefficients than cases: Woodbury's identity.

    Put u = Rᵀx, which has one number a case. Where D is not 0, x = (v − R u) / D. That leaves
    a small system in u and the few coefficients without a ridge, such as the intercept.
    """
    R, D = root[free], ridge[free]
    bare, n = D <= JITTER, R.shape[1]
    inverse = np.where(bare, 0.0, 1 / D)
    scaled = R * np.sqrt(inverse)[:, None]
    system = np.diag(np.append(np.ones(n), D[bare]))
    system[:n, :n] += scaled.T @ scaled
    system[n:, :n], system[:n, n:] = R[bare], -R[bare].T
    solution = np.linalg.solve(system, np.append((vector * inverse) @ R, vector[bare]))
    x = (vector - R @ solution[:n]) * inverse
    x[bare] = solution[n:]
    return x
