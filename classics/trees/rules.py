"""The questions that nodes ask, and how they send a case left or right."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import EPSILON, Array

LEFT, RIGHT, UNKNOWN = 0, 1, 2
type Values = Callable[[Array, Array], Array]  # (cases, features) to the value of each pair


class Rules(NamedTuple):
    """Many splits, as arrays of one shape.

    A number below the threshold goes left, or right if the rule is reversed. A category
    goes where `sides` says, which is UNKNOWN if the node never saw it.
    """

    feature: Array  # −1 where there is no rule
    gain: Array  # of a surrogate: its adjusted agreement
    threshold: Array  # NaN for a categorical feature
    bound: Array  # the threshold less its rounding error, which is what cases are compared with
    reversed: Array
    sides: Array  # (..., levels)

    def side(self, which: tuple[Array, Array | int], case: Array, values: Values) -> Array:
        """LEFT, RIGHT or UNKNOWN for each case, by the rule at its (node, place) in `which`."""
        rule = which[0] * self.feature.shape[1] + which[1]
        feature, bound = self.feature.take(rule), self.bound.take(rule)
        x = values(case, feature)
        side = (x >= bound).astype(np.int8)
        known = (feature >= 0) & ~np.isnan(x)
        if self.sides.shape[-1]:
            by_level = known & np.isnan(bound)
            level = x[by_level].astype(int)
            side[by_level] = self.sides.take(rule[by_level] * self.sides.shape[-1] + level)
        side ^= self.reversed.take(rule) & (side != UNKNOWN)
        side[~known] = UNKNOWN
        return side


def no_rules(shape: tuple[int, ...], levels: int) -> Rules:
    """Rules that place no case."""
    return Rules(
        np.full(shape, -1),
        np.zeros(shape),
        np.zeros(shape),
        np.zeros(shape),
        np.zeros(shape, dtype=bool),
        np.zeros((*shape, levels), dtype=np.int8),
    )


def midpoints(low: Array, high: Array) -> tuple[Array, Array]:
    """The thresholds between neighbouring values, and their bounds.

    A case that lies on a threshold must go the same way in any units, so the bound allows
    for the rounding of both. It still separates two values that are adjacent floats.
    """
    threshold = (low + high) / 2
    bound = threshold - 4 * EPSILON * (np.abs(low) + np.abs(high))
    return threshold, np.where(bound > low, bound, high)


def route(rules: Rules, larger_side: Array, node: Array, case: Array, values: Values) -> Array:
    """LEFT or RIGHT for each case at its node.

    `rules` is (nodes, 1 + surrogates). A case follows the first rule that can place it, and
    failing all goes to the larger side. Without surrogates the cases must be complete numbers.
    """
    if rules.feature.shape[1] == 1:
        return values(case, rules.feature.take(node)) >= rules.bound.take(node)
    side = rules.side((node, 0), case, values)
    lost = (side == UNKNOWN).nonzero()[0]
    for surrogate in range(1, rules.feature.shape[1]):
        if len(lost) == 0:
            break
        side[lost] = rules.side((node[lost], surrogate), case[lost], values)
        lost = lost[side[lost] == UNKNOWN]
    side[lost] = larger_side[node[lost]]
    return side == RIGHT


def cells_of(X: Array) -> Values:
    """X[cases, features], for X in row-major order."""
    return lambda case, feature: X.take(case * X.shape[1] + feature)
