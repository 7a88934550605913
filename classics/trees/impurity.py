"""What a split gains: the fall in impurity, summed over the cases of the node.

    gain = n I(node) − n_left I(left) − n_right I(right)

Each function takes the weight of each class on the left of many splits, (K, ...), and in
their nodes, and returns their gains. A split with an empty side gains 0.
"""

from collections.abc import Callable

import numpy as np

from classics.numerics.arrays import Array

type Criterion = Callable[[Array, Array], Array]
TINY = 1e-200  # added to a divisor, it turns 0 / 0 into 0 and changes nothing else


def gini_gain(left: Array, total: Array) -> Array:
    """I = 1 − Σ p_k², the variance of the class indicators.

    The gain is therefore their sum of squares between the two sides. If the left has a
    share s of the node, and a surplus d_k of class k over that share, this is
    Σ d_k² / (n s (1 − s)), since the two sides' means differ by d_k / (n s (1 − s)), and
    a sum of squares between two groups is n s (1 − s) times their squared difference.
    """
    n_left = sum_classes(left)
    share = n_left / (sum_classes(total) + TINY)
    if len(left) == 2:  # one class's surplus is the other's deficit
        squares = 2 * (left[0] - share * total[0]) ** 2
    else:
        surplus = share * total
        np.subtract(left, surplus, out=surplus)
        squares = np.einsum("k...,k...->...", surplus, surplus)
    squares /= (1 - share) * n_left + TINY
    return squares


def entropy_gain(left: Array, total: Array) -> Array:
    """I = −Σ p_k log p_k"""

    def summed_entropy(counts: Array) -> Array:
        return -sum_classes(counts * np.log(counts / (sum_classes(counts) + TINY) + TINY))

    return summed_entropy(total) - summed_entropy(left) - summed_entropy(total - left)


def misclassification_gain(left: Array, total: Array) -> Array:
    """I = 1 − max p_k. It gains nothing unless the two sides vote differently."""
    return left.max(axis=0) + (total - left).max(axis=0) - total.max(axis=0)


def sum_classes(counts: Array) -> Array:
    """The sum over the first axis."""
    return counts[0] + counts[1] if len(counts) == 2 else counts.sum(axis=0)


CRITERIA: dict[str, Criterion] = {
    "gini": gini_gain,
    "entropy": entropy_gain,
    "misclassification": misclassification_gain,
}
