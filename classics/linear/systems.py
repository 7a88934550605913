"""Three ways to solve Newton's equations, H x = v. They differ only in what they cost."""

from collections.abc import Callable

import numpy as np

from classics.numerics.arrays import Array

JITTER = 1e-12  # on the diagonal, so that a singular system has a solution


def solve_directly(hessian: Array, free: Array, vector: Array) -> Array:
    """For the free coefficients, with the others held."""
    return np.linalg.solve(hessian if len(free) == len(hessian) else hessian[free][:, free], vector)


def solve_among_cases(root: Array, ridge: Array, free: Array, vector: Array) -> Array:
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


def conjugate_gradients(
    times_hessian: Callable[[Array], Array], diagonal: Array, vector: Array
) -> tuple[Array, bool]:
    """An x that leaves little of v, from products with H alone; and whether it got there.

    Far from the minimum, where v is large, a rough x is as useful as an exact one.
    Each direction is chosen not to undo the earlier ones. `diagonal` is a guess at H's.
    """
    x, rest = np.zeros_like(vector), vector
    direction = rest / diagonal
    size = rest @ direction
    enough = size * min(max(np.abs(vector).max(), 1e-6), 0.03)
    for _ in range(100):
        bent = times_hessian(direction)
        length = size / (direction @ bent)
        x, rest = x + length * direction, rest - length * bent
        before, size = size, rest @ (rest / diagonal)
        if size <= enough:
            return x, True
        direction = rest / diagonal + size / before * direction
    return x, False


def learn_curvature(hessian: Array, step: Array, change: Array) -> None:
    """Correct an old Hessian so that it explains the last change in the gradient (BFGS)."""
    expected = hessian @ step
    if min(change @ step, expected @ step) > 1e-8 * (step @ step):
        hessian += np.outer(change, change / (change @ step))
        hessian -= np.outer(expected, expected / (expected @ step))
