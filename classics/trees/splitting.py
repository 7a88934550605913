"""The best split of every node of a level, on every feature that the node may use.

Sort a node's cases by a feature. Moving the cut one place moves one case from right to
left, so a running sum gives the class weights on the left of every cut at once.
A case that lacks the feature counts on neither side, and the gain is not scaled up for it.

Read `_cuts_by_sorting` first. A tally is a shortcut to the same cuts, and categories.py divides
levels. Within the search, weights and gains are whole numbers of a small unit (segments.py).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array, blocks
from classics.trees.categories import best_subsets
from classics.trees.impurity import Criterion
from classics.trees.ranks import FEW_VALUES, LearningSet
from classics.trees.rules import Rules, midpoints
from classics.trees.segments import FULL_WEIGHT, Segments, join, take

NEGLIGIBLE = 1e-12 * FULL_WEIGHT  # gains this close are tied, and a gain this small is none
BLOCK = 2**17  # elements searched at a time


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

    def best(self, pick: Callable[[Array], Array]) -> Rules:
        """(nodes, r) rules. `pick` is given the gains, and returns r rows of them for each node."""
        self._units, unit = self.nodes.in_whole_units(self.weight)
        self._K = max(int(self.label.max()) + 1, 2)
        parts = blocks(len(self.features), self._K * len(self.case), BLOCK)
        found = join([self._candidates(self.features[some]) for some in parts])

        row, node = pick(found.gain), np.arange(self.nodes.count)[:, None]
        feature = self.features[row, node % self.features.shape[1]]
        gain, below, above, sides = take(found, (row, node))
        threshold, bound = midpoints(self.data.X[below, feature], self.data.X[above, feature])
        if self.data.levels:
            by_level = self.data.is_categorical[feature]
            threshold[by_level] = bound[by_level] = np.nan
        feature[gain <= NEGLIGIBLE] = -1
        never_reversed = np.zeros(feature.shape, dtype=bool)
        return Rules(feature, gain * unit[:, None], threshold, bound, never_reversed, sides)

    def _candidates(self, features: Array) -> Candidates:
        data, nodes = self.data, self.nodes
        if features.shape[1] == 1:
            ranks = data.ranks[features[:, 0]].take(self.case, axis=1)  # (f, members)
        else:
            ranks = data.ranks.take(nodes.spread(features * data.n) + self.case)
        values = int(data.distinct[features].max()) if data.has_ties else data.n
        if values <= FEW_VALUES and values * nodes.count < len(self.case):
            gain, below, above = self._cuts_by_tally(ranks, features, values)
        else:
            gain, below, above = self._cuts_by_sorting(ranks)

        sides = np.zeros((*gain.shape, data.most_levels), dtype=np.int8)
        if (
            data.levels
            and (wanted := np.broadcast_to(data.is_categorical[features], gain.shape)).any()
        ):
            rows = wanted.any(axis=1)
            tables = self._tally(ranks[rows], data.most_levels, with_rows=True)[
                :, :, wanted[rows]
            ].mT
            gain[wanted], sides[wanted] = best_subsets(
                tables[:-1], tables[-1], self.criterion, self.min_leaf, NEGLIGIBLE
            )
        return Candidates(gain, below, above, sides)

    def _cuts_by_sorting(self, ranks: Array) -> tuple[Array, Array, Array]:
        order, ranks = self.nodes.sort(ranks, self.data.missing)
        gains = self.criterion(*self._left_and_total(self._by_class, order, ranks))  # (f, members)
        if self.data.has_ties:  # no cut between equal values
            gains[:, :-1] *= ranks[:, :-1] != ranks[:, 1:]
        if self.min_leaf > 1:
            (left,), (total,) = self._left_and_total(self.copies[None], order, ranks)
            gains *= np.minimum(left, total - left) >= self.min_leaf
        gain, cut = self.nodes.first_maxima(gains, NEGLIGIBLE)
        return gain, self.case[order.take(cut)], self.case[order.take(cut + 1, mode="clip")]

    @cached_property
    def _by_class(self) -> Array:
        return (self.label == np.arange(self._K)[:, None]) * self._units  # (K, members)

    def _left_and_total(self, amounts: Array, order: Array, ranks: Array) -> tuple[Array, Array]:
        """(K, f, members): the amounts up to each sorted member, and in its whole node."""
        ordered = amounts.take(order, axis=1)
        if self.data.has_missing:
            ordered *= ranks != self.data.missing
        totals = self.nodes.sums(ordered if self.data.has_missing else amounts[:, None])
        left = self.nodes.running_sums(ordered, totals)
        return left.astype(float), self.nodes.spread(totals.astype(float))

    def _cuts_by_tally(
        self, ranks: Array, features: Array, values: int
    ) -> tuple[Array, Array, Array]:
        """With few distinct values, counting the cases at each does the work of sorting them."""
        tally, rank = (
            self._tally(ranks, values, self.min_leaf > 1),
            np.arange(values)[:, None, None],
        )
        left = (np.tri(values) @ tally.reshape(len(tally), values, -1)).reshape(tally.shape)
        gains = self.criterion(left[: self._K], left[: self._K, -1:])  # (values, f, nodes)
        if self.min_leaf > 1:
            gains *= np.minimum(left[-1], left[-1, -1] - left[-1]) >= self.min_leaf
        gain = gains.max(axis=0)
        below = (gains >= gain - NEGLIGIBLE).argmax(axis=0)
        above = (tally.any(axis=0) & (rank > below)).argmax(axis=0)
        return gain, self.data.examples[features, below], self.data.examples[features, above]

    def _tally(self, ranks: Array, values: int, with_rows: bool) -> Array:
        """(K, values, f, nodes): the weight of each class at each rank; then perhaps the rows."""
        pairs = len(ranks) * self.nodes.count
        cell = np.multiply(ranks.clip(None, values), pairs, dtype=int)  # what is missing goes last
        cell += np.arange(0, pairs, self.nodes.count)[:, None]

        def summed(place: Array, amounts: Array, count: int) -> Array:
            every = np.tile(amounts.astype(float), len(ranks))
            sums = np.bincount((cell + place).ravel(), every, count * (values + 1) * pairs)
            return sums.reshape(count, values + 1, len(ranks), -1)[:, :values]

        tally = summed(self.nodes.node + self.label * ((values + 1) * pairs), self._units, self._K)
        return np.vstack([tally, summed(self.nodes.node, self.copies, 1)]) if with_rows else tally


def best_row(gains: Array, rng: "np.random.Generator | None" = None) -> Array:
    """(nodes, 1): the row of the largest gain. Ties go to the earliest, or with `rng` to any."""
    tied = gains >= gains.max(axis=0) - NEGLIGIBLE
    return (tied if rng is None else tied + rng.random(tied.shape)).argmax(axis=0)[:, None]
