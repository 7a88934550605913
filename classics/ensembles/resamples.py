"""What one member is fitted to, and three alternatives to the plain bootstrap."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from classics.core.checks import check_number
from classics.core.splits import generator, seeds
from classics.numerics.arrays import Array


class Resample(NamedTuple):
    """The learning set X[rows], y[rows]."""

    rows: Array
    weights: Array | None = None  # (n,): one for each original case
    made_up_X: Callable[[], Array] | None = None  # replaces X[rows]; called late to save memory
    also_used: Array | None = None  # other rows that went into `made_up_X`

    def copies(self, n: int) -> Array:
        """(n,): how often each case went into it."""
        used = self.rows if self.also_used is None else np.append(self.rows, self.also_used)
        return np.bincount(used, minlength=n).astype(np.int32)


def whole_groups(group: Array, rng: np.random.Generator) -> Resample:
    """The bootstrap of groups: each that is drawn brings all its cases."""
    G = group.max() + 1
    times_drawn = np.bincount(rng.integers(G, size=G), minlength=G)
    return Resample(np.arange(len(group)).repeat(times_drawn[group]))


def parametric(X: Array, y: Array, B: int, rng: np.random.Generator) -> list[Resample]:
    """Each class drawn afresh from a Gaussian with its mean and covariance, B times.

    If a class's residuals are QR, its covariance is RᵀR / (n_k − 1). So standard normals times
    R / √(n_k − 1) have that covariance, singular or not. No case is out of the bag.
    """
    gaussians, rows = [], np.arange(len(y))
    for cases in (X[y == k] for k in range(y.max() + 1)):
        mean = cases[0] + (cases - cases[0]).mean(axis=0)  # exact for a constant column
        R = np.linalg.qr(cases - mean, mode="r")
        gaussians.append((mean, R / np.sqrt(max(len(cases) - 1, 1))))
    return [Resample(rows, made_up_X=partial(_drawn, gaussians, y, s)) for s in seeds(rng, B)]


def _drawn(gaussians: list[tuple[Array, Array]], y: Array, seed: int) -> Array:
    X, rng = np.empty((len(y), len(gaussians[0][0]))), generator(seed)
    for k, (mean, root) in enumerate(gaussians):
        X[y == k] = mean + rng.normal(size=(np.sum(y == k), len(root))) @ root
    return X


def convex(X: Array, mixing: float, rng: np.random.Generator) -> Resample:
    """Breiman's convex pseudo-data: a random case keeps its class, and moves towards another by
    a part of the way, uniform from 0 to `mixing`. Both are in the bag, which leaves 1/e² out."""
    first, second = rng.integers(len(X), size=(2, len(X)))
    part = rng.uniform(0, check_number(mixing, "mixing", 0, 1), (len(X), 1))
    return Resample(first, made_up_X=partial(_moved, X, first, second, part), also_used=second)


def _moved(X: Array, first: Array, second: Array, part: Array) -> Array:
    return X[first] + part * (X[second] - X[first])
