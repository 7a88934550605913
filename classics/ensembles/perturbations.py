"""Three ways to make a new learning set that resembles the one at hand.

Each is made once from the data, and called with a random generator to give a Perturbed.
"""

from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array


class Perturbed(NamedTuple):
    """A learning set, and how often each original case went into it."""

    X: Array
    y: Array
    copies: Array
    source: Array  # the case that each new one comes from


def bootstrap_copies(n: int, rng: np.random.Generator, samples: int = 1) -> Array:
    """(samples, n): how often each case comes up in n draws with replacement."""
    drawn = rng.integers(n, size=(samples, n)) + np.arange(0, samples * n, n)[:, None]
    return np.bincount(drawn.ravel(), minlength=samples * n).reshape(samples, n)


class Bootstrap:
    """Cases drawn with replacement. About 1/e of them, 37%, are left out of the bag."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y

    def __call__(self, rng: np.random.Generator) -> Perturbed:
        copies = bootstrap_copies(len(self.y), rng)[0]
        return Perturbed(
            self.X.repeat(copies, axis=0),
            self.y.repeat(copies),
            copies,
            np.arange(len(copies)).repeat(copies),
        )


class Parametric:
    """Each class drawn afresh from a Gaussian with its mean and covariance.

    If the residuals are QR, the covariance is RᵀR / (n_k − 1), and R has at most n_k rows.
    So standard normals times R have that covariance, singular or not, without a p × p matrix.
    Every case shapes every sample, so none is out of the bag.
    """

    def __init__(self, X: Array, y: Array) -> None:
        self.y, self.means, self.roots = y, [], []
        for k in range(y.max() + 1):
            cases = X[y == k]
            self.means.append(cases[0] + (cases - cases[0]).mean(axis=0))
            root = np.linalg.qr(cases - self.means[k], mode="r")
            self.roots.append(root / np.sqrt(max(len(cases) - 1, 1)))

    def __call__(self, rng: np.random.Generator) -> Perturbed:
        X = np.empty((len(self.y), len(self.means[0])))
        for k, (mean, root) in enumerate(zip(self.means, self.roots, strict=True)):
            X[self.y == k] = mean + rng.normal(size=(np.sum(self.y == k), len(root))) @ root
        return Perturbed(X, self.y, np.ones(len(X), dtype=int), np.arange(len(X)))


class Convex:
    """Breiman's convex pseudo-data: a random case, moved part of the way to another.

    It keeps its class. The part is uniform from 0 to `mixing`. Both cases count as in the
    bag, which leaves about 1/e², 14%, out.
    """

    def __init__(self, X: Array, y: Array, mixing: float) -> None:
        self.X, self.y, self.mixing = X, y, mixing

    def __call__(self, rng: np.random.Generator) -> Perturbed:
        n = len(self.y)
        first, second = drawn = rng.integers(n, size=(2, n))
        part = rng.uniform(0, self.mixing, (n, 1))
        X = self.X[first] + part * (self.X[second] - self.X[first])
        return Perturbed(X, self.y[first], np.bincount(drawn.ravel(), minlength=n), first)
