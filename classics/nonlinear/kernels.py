"""Kernels: inner products in a space of features that is never written out."""

from dataclasses import dataclass

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.gram import Points, whole_power

KERNELS = ("linear", "polynomial", "rbf", "precomputed")


@dataclass(frozen=True)
class Kernel:
    """A kernel and its settings. To add one, name it in KERNELS and give it a case below."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, X: Points, Z: Points) -> Array:
        """K(x, z), with a row for each x and a column for each z."""
        match self.name:
            case "linear":
                return X.products(Z)
            case "polynomial":
                base = self.gamma * X.products(Z) + self.coef0
                if np.abs(base).max() > 10 ** (150 / self.degree):
                    raise ValueError("The kernel overflows. Standardise, or lower gamma or degree.")
                return whole_power(base, self.degree)
            case "rbf":
                return np.exp(-self.gamma * X.squared_distances(Z))
        raise ValueError(f"The {self.name} kernel has no formula.")
