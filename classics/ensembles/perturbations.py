"""Three ways to make a new learning set that resembles the one at hand.

Each is made once from the data, and called with a seed to give a Perturbed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from classics.core.splits import generator
from classics.core.table import Table
from classics.numerics.arrays import Array, blocks
from classics.numerics.keyed_random import integers_below

type Perturbation = Callable[[int], Perturbed]


class Perturbed(NamedTuple):
    """A learning set, and how often each original case went into it."""

    X: Table
    y: Array
    copies: Array
    source: Array  # the case that each new one comes from


def bootstrap_copies(unit: Array, seeds: Sequence[int]) -> Array:
    """(seeds, n): how often each case comes up, in as many draws with replacement as there are
    units. A unit is a case, or a group of cases."""
    n, copies = unit.max() + 1, []
    for some in blocks(len(seeds), len(unit)):
        drawn = integers_below(n, np.array(seeds[some])[:, None], np.arange(1, n + 1))
        copies += [np.bincount(draws, minlength=n).astype(np.uint8) for draws in drawn]
    return np.take(copies, unit, axis=1)


class Bootstrap:
    """Cases drawn with replacement. About 1/e of them, 37%, are left out of the bag."""

    def __init__(self, X: Table, y: Array, unit: Array) -> None:
        self.X, self.y, self.unit = X, y, unit

    def __call__(self, seed: int) -> Perturbed:
        (copies,) = bootstrap_copies(self.unit, [seed])
        rows = np.arange(len(self.y)).repeat(copies)
        return Perturbed(self.X[rows], self.y[rows], copies, rows)


class Parametric:
    """Each class drawn afresh from a Gaussian with its mean and covariance.

    If the residuals are QR, the covariance is RᵀR / (n_k − 1), and R has at most n_k rows.
    So standard normals times R have that covariance, singular or not, without a p × p matrix.
    Every case shapes every sample, so none is out of the bag.
    """

    def __init__(self, X: Table, y: Array) -> None:
        self.names, self.y, self.means, self.roots = X.names, y, [], []
        for k in range(y.max() + 1):
            cases = np.asarray(X)[y == k]
            self.means.append(cases[0] + (cases - cases[0]).mean(axis=0))
            root = np.linalg.qr(cases - self.means[k], mode="r")
            self.roots.append(root / np.sqrt(max(len(cases) - 1, 1)))

    def __call__(self, seed: int) -> Perturbed:
        n, rng = len(self.y), generator(seed)
        X = np.empty((n, len(self.means[0])))
        for k, (mean, root) in enumerate(zip(self.means, self.roots, strict=True)):
            X[self.y == k] = mean + rng.normal(size=(np.sum(self.y == k), len(root))) @ root
        return Perturbed(Table(X, self.names), self.y, np.ones(n, np.uint8), np.arange(n))


class Convex:
    """Breiman's convex pseudo-data: a random case, moved part of the way to another.

    It keeps its class. The part is uniform from 0 to `mixing`. Both cases count as in the
    bag, which leaves about 1/e², 14%, out.
    """

    def __init__(self, X: Table, y: Array, mixing: float) -> None:
        self.names, self.X, self.y, self.mixing = X.names, np.asarray(X), y, mixing

    def __call__(self, seed: int) -> Perturbed:
        n, rng = len(self.y), generator(seed)
        first, second = drawn = rng.integers(n, size=(2, n))
        part = rng.uniform(0, self.mixing, (n, 1))
        X = self.X[first] + part * (self.X[second] - self.X[first])
        copies = np.bincount(drawn.ravel(), minlength=n).astype(np.uint8)
        return Perturbed(Table(X, self.names), self.y[first], copies, first)
