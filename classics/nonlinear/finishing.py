"""Speed and rounding for the SVM's dual. A first reading can skip this file.

`solve(dual)` gives what `for _ in dual.smo(TOLERANCE): pass` does. SMO soon finds which a_i are
free, strictly between their bounds, but settles them slowly. Newton's method settles them at once.
"""

from itertools import islice

import numpy as np

from classics.core.checks import warn
from classics.nonlinear.smo import TOLERANCE, Dual
from classics.numerics.arrays import Array, blocks
from classics.numerics.quadratic import climb_within_bounds

MOST_ROUNDS = 5000
MOST_FREE = 2000  # a larger Newton system would take too much memory


def solve(dual: Dual) -> None:
    """Take `dual.a` to the maximum, by rounds of SMO towards ever finer goals."""
    a, low, high = dual.a, dual.low, dual.high
    goal, length, since_newton = 0.003, len(a) // 3 + 20, 0  # these were set by timing
    for _ in range(MOST_ROUNDS):
        pairs = len(list(islice(dual.smo(goal), length)))
        is_close, since_newton = pairs < length, since_newton + pairs
        (free,) = np.nonzero((low < a) & (a < high))
        is_due = is_close or since_newton > len(free) ** 2 / 50  # Newton costs so many pairs
        if is_due and 1 < len(free) <= MOST_FREE:
            _newton(dual, free)
            since_newton = 0
        hair = 1e-12 * np.abs(a).max()  # what only rounding keeps off a bound goes on it
        a[:] = np.where(a <= low + hair, low, np.where(a >= high - hair, high, a))
        least_b, greatest_b = dual.intercepts()
        if least_b - greatest_b <= TOLERANCE:
            return
        goal = max(goal / 10, TOLERANCE) if is_close else goal
    warn("The SVM stopped short of its optimum. Standardise, or lower the cost.")


def _newton(dual: Dual, free: Array) -> None:
    """Improve all the free a_i at once."""
    K, before = np.array([dual.K(i)[free] for i in free.tolist()]), dual.a[free]
    dual.a[free] = climb_within_bounds(K, dual.g[free], before, dual.low[free], dual.high[free])
    for some in blocks(len(free), len(dual.g)):
        dual.g -= (dual.a[free] - before)[some] @ [dual.K(i) for i in free[some].tolist()]


def rounding_in_f(dual: Dual) -> float:
    """How far from 0 a score may be that is truly 0: by what is unsolved, and by rounding in Ka."""
    least_b, greatest_b = dual.intercepts()
    unsolved = 2 * max(least_b - greatest_b, 0)
    terms, total = np.abs(dual.K(0)) @ np.abs(dual.a), np.abs(dual.y - dual.g).max()
    rounding = unsolved + 1e-14 * terms + 1e-9 * min(total, 1) + 1e-15
    return float(min(rounding, 1e-5))  # beyond that, a score is better than a tie
