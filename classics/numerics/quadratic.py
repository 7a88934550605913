"""Newton's method for a concave quadratic, within bounds and at a fixed sum.

The quadratic has the Hessian −K. Vectors are (n,) and K is (n, n), or all are stacks of such.
"""

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.gram import Matrix
from classics.numerics.stacks import Bounded, in_each_row


def climb_within_bounds(K: Matrix, x: Bounded, gradient: Array) -> None:
    """Move the free entries of x towards the maximum at the same Σ x, and update the gradient.

    >>> x = Bounded(low=np.array([-1.0, -1, 0]), high=np.ones(3))
    >>> climb_within_bounds(np.eye(3), x, gradient=np.array([1.0, 0, 9]))
    >>> x.values.round(6)
    array([ 0.5, -0.5,  0. ])
    """
    count = x.is_free().sum(axis=-1).max()
    if count < 2:
        return
    columns = np.argsort(~x.is_free(), kind="stable")[..., :count]
    free, values = in_each_row(columns, gradient), x.values.copy()
    parts = [
        in_each_row(columns[..., some], gradient) for some in blocks(count, values.size, 2**18)
    ]
    among_free = np.concatenate([K[some].mT[free] for some in parts], axis=-1)
    values[free] = _walk(among_free, values[free], gradient[free], x.low[free], x.high[free])
    for some in parts:
        gradient -= np.vecmat(values[some] - x.values[some], K[some])
    x.assign(values)


def _walk(K: Array, x: Array, gradient: Array, low: Array, high: Array) -> Array:
    """Aim at the maximum, walk until an entry meets a bound, and aim again without it."""
    n, moving = x.shape[-1], (low < x) & (x < high)
    diagonal = np.einsum("...ii->...i", K)
    diagonal += 1e-12 * np.abs(diagonal).max(axis=-1, keepdims=True) + 1e-150
    for _ in range(min(n - 1, 1 + 10**8 // (K.size * n))):  # a large K is dear to solve
        step = _newton_step(K, gradient, moving)
        bent = np.matvec(K, step)
        moving &= (np.minimum(np.vecdot(step, gradient), np.vecdot(step, bent)) > 0)[..., None]
        step *= moving
        bound = np.where(step > 0, high, low)
        reach = np.where(moving, np.abs(bound - x) / (np.abs(step) + 1e-150), np.inf)
        length = reach.min(axis=-1, keepdims=True, initial=1)
        x, gradient = np.where(reach == length, bound, x + length * step), gradient - length * bent
        moving &= (reach > length) & (length < 1)
        if not moving.any():
            break
    return x


def _newton_step(K: Array, gradient: Array, moving: Array) -> Array:
    """The step to the maximum, among those that sum to 0 and change only the moving entries."""
    shares = moving / np.maximum(moving.sum(axis=-1, keepdims=True), 1)
    sides = np.array([moving * (gradient - np.vecdot(shares, gradient)[..., None]), shares])
    if not moving.all():
        K = np.where(moving[..., None] & moving[..., None, :], K, np.eye(K.shape[-1]))
    solved = np.linalg.solve(K, sides.swapaxes(0, -2).mT)
    ascent, shift, sums = solved[..., 0], solved[..., 1], solved.sum(axis=-2)
    step = ascent - shift * (sums[..., :1] / (sums[..., 1:] + 1e-300))
    return step - shares * step.sum(axis=-1, keepdims=True)
