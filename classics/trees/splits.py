"""The questions that nodes ask, and how they send a case left or right."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.records import take

LEFT, RIGHT, UNKNOWN = 0, 1, 2
NO_FEATURE = -1
MOST_SURROGATES = 5
type Reader = Callable[[Array, Array], Array]  # (cases, features) to the value of each pair


class Splits(NamedTuple):
    """Many questions "is x_j < threshold?", as arrays of one shape. Yes goes left."""

    feature: Array  # NO_FEATURE where there is no split
    gain: Array  # of a surrogate: its adjusted agreement
    threshold: Array  # NaN for a category
    bound: Array  # the threshold less its rounding error, so that a case on it goes right
    gap: Array  # between the values on either side of the threshold
    sides: Array  # (..., levels): where each level of a category goes; UNKNOWN if never seen
    flipped: Array  # a surrogate may send yes to the right

    @classmethod
    def blank(cls, shape: tuple[int, ...], levels: int) -> Splits:
        """No splits."""
        numbers = (np.zeros(shape) for _ in range(4))
        sides = np.zeros((*shape, levels), dtype=np.int8)
        return cls._make([np.full(shape, NO_FEATURE), *numbers, sides, np.zeros(shape, dtype=bool)])

    def side(self, at: Array, case: Array, read: Reader) -> Array:
        """LEFT, RIGHT or UNKNOWN for each case, by the split that `at` indexes for it."""
        feature, bound = self.feature[at], self.bound[at]
        x = read(case, feature)
        side = (x >= bound).astype(np.int8)
        is_known = (feature != NO_FEATURE) & ~np.isnan(x)
        if self.sides.size:
            by_level = is_known & np.isnan(bound)
            side[by_level] = self.sides[at[by_level], x[by_level].astype(int)]
        side ^= self.flipped[at] & (side != UNKNOWN)
        side[~is_known] = UNKNOWN
        return side


class Surrogates(NamedTuple):
    """What each node does with a case that its own split cannot place."""

    splits: Splits  # (nodes, MOST_SURROGATES), the best first
    larger_side: Array  # the last resort

    @classmethod
    def blank(cls, nodes: int, levels: int) -> Surrogates:
        """No surrogates."""
        return cls(Splits.blank((nodes, MOST_SURROGATES), levels), np.zeros(nodes, dtype=np.int8))


def goes_right(
    splits: Splits, surrogates: Surrogates | None, node: Array, case: Array, read: Reader
) -> Array:
    """Whether each case goes right at its node. It follows the first split that can place it."""
    if surrogates is None:  # the cases are complete numbers
        return read(case, splits.feature.take(node)) >= splits.bound.take(node)

    side = splits.side(node, case, read)
    lost = (side == UNKNOWN).nonzero()[0]
    lost = lost[splits.feature[node[lost]] != NO_FEATURE]
    for s in range(MOST_SURROGATES):
        if len(lost) == 0:
            break
        side[lost] = take(surrogates.splits, np.s_[:, s]).side(node[lost], case[lost], read)
        lost = lost[side[lost] == UNKNOWN]
    side[lost] = surrogates.larger_side[node[lost]]
    return side == RIGHT


def reader(X: Array) -> Reader:
    """The function X[cases, features], for X in row-major order."""
    return lambda case, feature: X.take(case * X.shape[1] + feature)
