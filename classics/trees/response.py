"""What a tree needs to know about the thing that it predicts.

Each case contributes a few statistics, and a node is known by their sums. For classes these are
the weight of each class. A numeric response would sum w, w y and w y². Growing and pruning see
nothing else. In every array of sums the first axis is the statistic, and any others list nodes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from classics.core.decision import bayes_decision, normalised
from classics.numerics.arrays import Array, ratio
from classics.numerics.first_axis import sum_of, sum_of_squares


def gini(p: Array) -> Array:
    """1 − Σ p_k², for (K, ...) class proportions."""
    return 1 - sum_of_squares(p)


def entropy(p: Array) -> Array:
    """−Σ p_k log p_k, where 0 log 0 = 0."""
    return -sum_of(p * np.log(p + (p == 0)))


def misclassification(p: Array) -> Array:
    """1 − max p_k"""
    return 1 - p.max(axis=0)


CRITERIA = {"gini": gini, "entropy": entropy, "misclassification": misclassification}


class Response:
    """The base of every kind of response."""

    def statistics(self, y: Array, weights: Array) -> Array:
        """(s, cases): what each case adds to the sums of its node."""
        raise NotImplementedError

    def size(self, sums: Array) -> Array:
        """The weight of the node's cases."""
        raise NotImplementedError

    def impurity(self, means: Array) -> Array:
        """I(node), from its sums over its size. It should be of the order of 1 at the root."""
        raise NotImplementedError

    def prediction(self, sums: Array) -> Array:
        """What the node says as a leaf."""
        raise NotImplementedError

    def risk(self, sums: Array) -> Array:
        """The summed loss of the node's cases under that prediction."""
        raise NotImplementedError

    def loss(self, y: Array, prediction: Array) -> Array:
        """The loss of each held-out case."""
        raise NotImplementedError

    def level_scores(self, sums: Array) -> Array:
        """(orders, ...): numbers by which to order the levels of a category (categories.py)."""
        raise NotImplementedError

    def under_priors(self, y: Array, weights: Array) -> Array:
        """(trees, n) case weights, as priors change them (priors.py)."""
        return weights

    def for_splitting(self, statistics: Array) -> Array:
        """The statistics as a loss changes them in the search for a split (priors.py)."""
        return statistics


@dataclass
class Classes(Response):
    """K classes. The sums are (K, ...) counts, so the means are proportions. A mistake costs 1."""

    K: int
    criterion: Callable[[Array], Array]

    def statistics(self, y: Array, weights: Array) -> Array:
        return weights * (y == np.arange(self.K)[:, None])

    def size(self, sums: Array) -> Array:
        return sum_of(sums)

    def impurity(self, means: Array) -> Array:
        return self.criterion(means)

    def prediction(self, sums: Array) -> Array:
        return bayes_decision(normalised(sums.T))

    def risk(self, sums: Array) -> Array:
        return sum_of(sums) - sums.max(axis=0)

    def loss(self, y: Array, prediction: Array) -> Array:
        return 1.0 * (prediction != y)

    def level_scores(self, sums: Array) -> Array:
        p = ratio(sums, self.size(sums))
        return p[1:] if self.K == 2 else p
