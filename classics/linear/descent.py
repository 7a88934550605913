"""Down the path: the penalised fit at each of a falling sequence of λ.

Two things make a whole path cost little more than its last fit. Each fit starts near its
answer, from the fits before it. And most of the lasso's coefficients stay 0, so Newton's
method sees only a working set of features, which grows if one outside it should enter.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classics.linear.families import Family
from classics.linear.newton import newton_steps
from classics.linear.penalties import ElasticNet, Penalty, Ridge
from classics.numerics.arrays import Array, ratio
from classics.numerics.hessians import Hessian
from classics.numerics.screening import Screen


class PathStep(NamedTuple):
    """The minimum at one λ. Each step's `columns` start with those of the step before."""

    lam: float
    columns: Array  # of Z: the working set
    b: Array  # (M, columns)
    loss: float


def path_steps(
    Z: Array, family: Family, l1: Array, l2: Array, lambdas: Array, null: PathStep, accuracy: float
) -> Iterator[PathStep]:
    """The minimum at each λ. `l1` and `l2` are for λ = 1, and `null` is the fit at λ = ∞."""
    working = WorkingSet(Z, l1, null.columns)
    steps = [null]
    for lam in lambdas.tolist():
        b = warm_start(steps[-3:], lam, l1)
        # Gradients are compared with λ, so a tiny λ needs a finer tolerance.
        tolerance = accuracy * min(max(1e5 * lam / family.scale, 1e-4), 1)
        while True:
            columns = working.columns
            b = padded(b, len(columns))
            penalty = elastic_net(lam * l1[columns], lam * l2[columns])
            iterates = newton_steps(working.Z, family, b, penalty, tolerance, working.hessian)
            (fit,) = deque(iterates, maxlen=1)  # the last
            b = fit.b
            if working.is_complete or not working.admit(family.slope(fit.eta), lam):
                break
        steps.append(PathStep(lam, columns, b, fit.loss))
        yield steps[-1]


def elastic_net(l1: Array, l2: Array) -> Penalty:
    """The penalty of these sizes. Without a lasso it needs no active set."""
    return ElasticNet(l1, l2) if np.count_nonzero(l1) else Ridge(l2)


class WorkingSet:
    """The `columns` that may have a coefficient. At first, those that the lasso leaves alone."""

    def __init__(self, Z: Array, l1: Array, free: Array) -> None:
        self._whole, self._screen = Z, Screen(Z, scales=ratio(1.0, l1))
        self._use(np.append(free, np.setdiff1d(np.flatnonzero(l1 == 0), free)))

    def admit(self, slope: Array, lam: float) -> bool:
        """Whether any feature outside has |gradient| > λ l1. If so, the set grows."""
        violators, _ = self._screen.above(slope, lam, besides=self.columns)
        if len(violators) == 0:
            return False
        # Growing copies Z, so take also those that will enter soon, but at most double.
        near, sizes = self._screen.above(slope, 0.8 * lam, besides=self.columns)
        largest_first = near[np.argsort(-sizes)]
        self._use(np.append(self.columns, largest_first[: max(30, len(self.columns))]))
        return True

    def _use(self, columns: Array) -> None:
        self.columns, self.Z = columns, self._whole[:, columns]
        self.is_complete = len(columns) == self._whole.shape[1]
        self.hessian = Hessian(self.Z)


def warm_start(last: list[PathStep], lam: float, l1: Array) -> Array:
    """The last fit; or, if log λ falls in short even steps, the parabola through the last three."""
    newest = last[-1]
    if len(last) < 3 or last[0].lam == np.inf:
        return newest.b
    falls = [last[0].lam / last[1].lam, last[1].lam / newest.lam, newest.lam / lam]
    if max(falls) > 1.5 or max(falls) - 1 > 1.2 * (min(falls) - 1):
        return newest.b
    oldest, middle = (padded(step.b, len(newest.columns)) for step in last[:2])
    guess = 3 * (newest.b - middle) + oldest
    keeps_sign = (guess * newest.b > 0) | (l1[newest.columns] == 0)
    return guess * keeps_sign


def padded(b: Array, width: int) -> Array:
    """b, with 0 for the columns that have joined the working set since."""
    missing = width - b.shape[1]
    return np.hstack([b, np.zeros((len(b), missing))]) if missing else b
