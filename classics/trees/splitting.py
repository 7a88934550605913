"""The best split of every node of a level, on every feature that the node may use.

Sort a node's cases by a feature. Moving the cut one place moves one case from right to
left, so a running sum gives the class weights on the left of every cut at once.
A case that lacks the feature counts on neither side, and the gain is not scaled up for it.

Read `_cuts_by_sorting` first. A tally is a shortcut to the same cuts, and categories.py divides
levels. Within the search, weights and gains are in a small unit, of which each weight is a
whole number (segments.py).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.trees.categories import best_subsets
from classics.trees.impurity import Criterion
from classics.trees.ranks import FEW_VALUES, LearningSet
from classics.trees.rules import Rules, midpoints
from classics.trees.segments import FULL_WEIGHT, Segments, join, take

NEGLIGIBLE = 1e-12 * FULL_WEIGHT  # gains this close are tied, and a gain this small is none
BLOCK = 2**18  # elements searched at a time


class Amounts:
    """(K, members) whole numbers to add up from the left: weights by class, or counts of rows."""

    def __init__(self, values: Array, nodes: Segments) -> None:
        self.values, self.nodes = values, nodes
        self.sums = nodes.sums(values[:, None])
        self.totals = nodes.spread(self.sums.astype(float))

    def left_and_total(self, order: Array, observed: Array | None) -> tuple[Array, Array]:
        """(K, f, members): the running sums of the sorted amounts, and each node's totals."""
        ordered = self.values.take(order, axis=1, mode="wrap")  # quicker than checking each index
        sums, totals = self.sums, self.totals
        if observed is not None:
            ordered *= observed
            sums = self.nodes.sums(ordered)
            totals = self.nodes.spread(sums.astype(float))
        return self.nodes.running_sums(ordered, sums).astype(float), totals


class Candidates(NamedTuple):
    """(features, nodes): the best split of each node on each feature."""

    gain: Array
    below: Array  # the positions in X of the cases on either side of the cut
    above: Array
    sides: Array  # (features, nodes, levels), where the feature is categorical


@dataclass
class Search:
    """The members of some nodes, each with a label to separate, a weight and a count of rows.

    `features` is (f, nodes), the features open to each node, or (f, 1) if they are the same.
    """

    data: LearningSet
    nodes: Segments
    features: Array
    case: Array
    label: Array
    weight: Array
    copies: Array
    criterion: Criterion
    min_leaf: int

    def best(self, pick: Callable[[Array], Array], runners_up: bool = False) -> Rules:
        """(nodes, r) rules. `pick` is given the gains, and returns r rows of them for each node.

        Without `runners_up` it must pick a largest gain, since only those cuts are located.
        """
        self._units, unit = self.nodes.in_whole_units(self.weight)
        self._K = max(int(self.label.max()) + 1, 2)
        # The cuts of a category's codes are later replaced, so they must not set the standard.
        self._only_the_best = not (runners_up or self.data.levels)
        parts = blocks(len(self.features), self._K * len(self.case), BLOCK)
        found = join([self._candidates(self.features[some]) for some in parts])

        row, node = pick(found.gain), np.arange(self.nodes.count)[:, None]
        feature = self.features[row, node if self.features.shape[1] > 1 else 0]
        gain, below, above, sides = take(found, (row, node))
        threshold, bound = midpoints(self.data.X[below, feature], self.data.X[above, feature])
        if self.data.levels:
            by_level = self.data.is_categorical[feature]
            threshold[by_level] = bound[by_level] = np.nan
        feature[gain <= NEGLIGIBLE] = -1
        never_reversed = np.zeros(feature.shape, dtype=bool)
        return Rules(feature, gain * unit[:, None], threshold, bound, never_reversed, sides)

    def _candidates(self, features: Array) -> Candidates:
        data = self.data
        values = int(data.distinct[features].max()) if data.has_ties else data.n
        if values <= FEW_VALUES and values * self.nodes.count < len(self.case):  # a small table
            gain, below, above = self._cuts_by_tally(features, values)
        else:
            gain, below, above = self._cuts_by_sorting(features)

        sides = np.zeros((*gain.shape, data.most_levels), dtype=np.int8)
        if data.levels and data.is_categorical[features].any():
            wanted = np.broadcast_to(data.is_categorical[features], gain.shape)
            rows = wanted.any(axis=1)
            tally = self._tally(features[rows], data.most_levels, with_rows=True)
            tables = tally[:, :, wanted[rows]].mT
            gain[wanted], sides[wanted] = best_subsets(
                tables[:-1], tables[-1], self.criterion, self.min_leaf, NEGLIGIBLE
            )
        return Candidates(gain, below, above, sides)

    def _cuts_by_sorting(self, features: Array) -> tuple[Array, Array, Array]:
        order, ranks = self._sorted(features)  # (f, members)
        observed = ranks != self.data.missing if self.data.has_missing else None
        gains = self.criterion(*self._by_class.left_and_total(order, observed))
        if self.data.has_ties:  # no cut between equal values. A node's last gains 0 anyway
            gains *= ranks != np.concatenate([ranks[:, 1:], ranks[:, :1]], axis=1)
        if self.min_leaf > 1:
            (left,), (total,) = self._rows.left_and_total(order, observed)
            gains *= np.minimum(left, total - left) >= self.min_leaf
        gain = self.nodes.maxima(gains)
        sought = gain.max(axis=0) if self._only_the_best else gain
        cut = self.nodes.first_reaching(gains, sought - NEGLIGIBLE)
        below, above = self.case.take(order.take([cut, cut + 1], mode="clip"))
        return gain, below, above

    def _ranks(self, features: Array) -> Array:
        """(f, members)"""
        if features.shape[1] == 1:
            return self.data.ranks[features[:, 0]].take(self.case, axis=1)
        return self.data.ranks.take(self.nodes.spread(features * self.data.n) + self.case)

    def _sorted(self, features: Array) -> tuple[Array, Array]:
        """The members of each node in order of each feature, and their ranks."""
        if self.nodes.count == 1 and len(self.case) == self.data.n:
            # A root with every case: members are cases, and were sorted when they were ranked.
            return self.data.orders[features[:, 0]], self.data.ascending[features[:, 0]]
        return self._sorter(self._ranks(features))

    @cached_property
    def _sorter(self) -> Callable[[Array], tuple[Array, Array]]:
        return self.nodes.sorter(self.data.missing)

    @cached_property
    def _by_class(self) -> Amounts:
        return Amounts((self.label == np.arange(self._K)[:, None]) * self._units, self.nodes)

    @cached_property
    def _rows(self) -> Amounts:
        return Amounts(self.copies[None], self.nodes)

    def _cuts_by_tally(self, features: Array, values: int) -> tuple[Array, Array, Array]:
        """With few distinct values, counting the cases at each does the work of sorting them."""
        tally = self._tally(features, values, with_rows=self.min_leaf > 1)
        left = (np.tri(values) @ tally.reshape(len(tally), values, -1)).reshape(tally.shape)
        gains = self.criterion(left[: self._K], left[: self._K, -1:])  # (values, f, nodes)
        if self.min_leaf > 1:
            gains *= np.minimum(left[-1], left[-1, -1] - left[-1]) >= self.min_leaf
        gain = gains.max(axis=0)
        below = _first(gains >= gain - NEGLIGIBLE)
        above = _first((tally.max(axis=0) > 0) & (np.arange(values)[:, None, None] > below))
        return gain, self.data.examples[features, below], self.data.examples[features, above]

    def _tally(self, features: Array, values: int, with_rows: bool) -> Array:
        """(K, values, f, nodes): the weight of each class at each rank; then perhaps the rows."""
        ranks, count = self._ranks(features), self.nodes.count
        if self.data.has_missing or self.data.levels:
            ranks = ranks.clip(None, values)  # what is missing goes last, and is left out
        shape = (values + 1, len(ranks), count)
        cell = ranks * np.int32(len(ranks) * count)  # with the node, a position in that shape
        cell += np.arange(0, len(ranks) * count, count, dtype=np.int32)[:, None]

        def summed(label: Array | int, labels: int, amounts: Array) -> Array:
            cells, sums = (
                cell + (label * math.prod(shape) + self.nodes.node),
                np.zeros((labels, *shape)),
            )
            np.add.at(sums.ravel(), cells.ravel(), np.tile(amounts.astype(float), len(ranks)))
            return sums[:, :values]

        tally = summed(self.label, self._K, self._units)
        return np.vstack([tally, summed(0, 1, self.copies)]) if with_rows else tally


def _first(mask: Array) -> Array:
    """`mask.argmax(axis=0)`, which is slow along so short an axis; or the last place, if none."""
    countdown = np.arange(len(mask), dtype=np.uint8)[::-1, None, None]
    return len(mask) - 1 - (mask * countdown).max(axis=0)


def best_row(gains: Array, rng: np.random.Generator | None = None) -> Array:
    """(nodes, 1): the row of the largest gain. Ties go to the earliest, or with `rng` to any."""
    tied = gains >= gains.max(axis=0) - NEGLIGIBLE
    return (tied if rng is None else tied + rng.random(tied.shape)).argmax(axis=0)[:, None]
