"""Impurities, and the class of a leaf: all that a tree knows about what it predicts.

An impurity takes (K, m) class proportions p, and gives (m,). Each column sums to 1, and may hold 0.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from classics.core.decision import normalised
from classics.numerics.arrays import Array, ratio

type Impurity = Callable[[Array], Array]


def gini(p: Array) -> Array:
    """1 − Σ p_k²"""
    return 1 - over_classes(p**2)


def entropy(p: Array) -> Array:
    """−Σ p_k log p_k, where 0 log 0 = 0."""
    return -over_classes(p * np.log(p + (p == 0)))


def misclassification(p: Array) -> Array:
    """1 − max p_k"""
    return 1 - p.max(axis=0)


CRITERIA = {"gini": gini, "entropy": entropy, "misclassification": misclassification}


def over_classes(x: Array) -> Array:
    """x.sum(axis=0), which for two classes is quicker written out."""
    return x[0] + x[1] if len(x) == 2 else x.sum(axis=0)


@dataclass
class Classes:
    """K classes, where a mistake costs 1. A node is known by the sums of its cases' statistics,
    which are its (K, ...) class counts. A numeric response would sum w, w y and w y² instead."""

    K: int
    impurity: Impurity

    def statistics(self, y: Array, weights: Array) -> Array:
        """(K, cases): each case's weight in the row of its class, and 0 in the others."""
        return weights * (y == np.arange(self.K)[:, None])

    def size(self, sums: Array) -> Array:
        """The weight of a node's cases."""
        return over_classes(sums)

    def prediction(self, sums: Array) -> Array:
        """A leaf's class is its commonest."""
        return normalised(sums.T).argmax(axis=-1)

    def risk(self, sums: Array) -> Array:
        """The weight of the cases that a leaf gets wrong."""
        return sums.sum(axis=0) - sums.max(axis=0)

    def loss(self, y: Array, prediction: Array) -> Array:
        """The loss of each held-out case."""
        return 1.0 * (prediction != y)

    def level_scores(self, sums: Array) -> Array:
        """(orders, ...): numbers by which categories.py orders the levels of a category."""
        p = ratio(sums, self.size(sums))
        return p[1:] if self.K == 2 else p

    def under_priors(self, y: Array, weights: Array) -> Array:
        """The (trees, n) weights as they are. Priors change them: see priors.py."""
        return weights

    def for_splitting(self, statistics: Array) -> Array:
        """The statistics as they are. A loss matrix changes them: see priors.py."""
        return statistics
