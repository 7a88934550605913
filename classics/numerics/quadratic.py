"""Newton's method for a concave quadratic, within bounds and at a fixed sum."""

import numpy as np

from classics.numerics.arrays import Array


def climb_within_bounds(K: Array, gradient: Array, start: Array, low: Array, high: Array) -> Array:
    """`start + step`, where `K @ step = gradient − constant` and `step.sum() = 0`.

    An entry that meets a bound on the way to that maximum stays there, and the others aim again.

    >>> climb_within_bounds(np.eye(2), np.array([1.0, 0]), np.zeros(2), -np.ones(2), np.ones(2))
    array([ 0.5, -0.5])
    """
    x, moving, n = start.copy(), np.arange(len(start)), len(start)
    K = K + (1e-12 * np.abs(K.diagonal()).max() + 1e-150) * np.eye(n)  # it may be singular
    for _ in range(min(n - 1, 1 + 10**8 // n**3)):  # a large K is dear to solve
        gradient = gradient - gradient.sum() / len(moving)
        ascent, shift = np.linalg.solve(K, np.array([gradient, np.ones(len(moving))]).T).T
        step = ascent - shift * (ascent.sum() / shift.sum())
        step -= step.sum() / len(moving)  # what rounding left of the sum
        change = K @ step
        if step @ gradient <= 0 or step @ change <= 0:
            break
        bound = np.where(step > 0, high[moving], low[moving])
        reach = np.abs(bound - x[moving]) / (np.abs(step) + 1e-150)  # as a share of the step
        first = reach.argmin()
        x[moving] += min(reach[first], 1) * step
        if reach[first] >= 1:
            break
        x[moving[first]], others = bound[first], np.arange(len(moving)) != first
        moving, gradient = moving[others], (gradient - reach[first] * change)[others]
        K = K[others][:, others]
    return np.minimum(np.maximum(x, low), high)
