"""The best split of every node of a level, on every feature that the node may use.

Sort a node's cases by a feature. Moving the cut one place moves one case from right to
left, so a running sum gives the class weights on the left of every cut at once.
A case that lacks the feature counts on neither side, and the gain is not scaled up for it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array, blocks
from classics.trees.categories import best_subsets
from classics.trees.impurity import Criterion
from classics.trees.ranks import LearningSet
from classics.trees.rules import Rules, midpoints
from classics.trees.segments import FULL_WEIGHT, Segments, join, take

NEGLIGIBLE = 1e-12 * FULL_WEIGHT  # gains this close are tied, and a gain this small is none
BLOCK = 2**17  # elements searched at a time


class Candidates(NamedTuple):
    """(features, nodes): the best split of each node on each feature."""

    gain: Array
    below: Array  # the cases on either side of the cut
    above: Array
    sides: Array  # (features, nodes, levels), where the feature is categorical


class Search:
    """The members of some nodes, each with a label to separate, a weight and a count of rows.

    `features` is (f, nodes), the features open to each node, or (f, 1) if they are the same.
    """

    def __init__(
        self, data: LearningSet, nodes: Segments, case: Array, copies: Array, features: Array
    ) -> None:
        self.data, self.nodes, self.case, self.copies = data, nodes, case, copies
        self.features = features

    def best(
        self,
        label: Array,
        weight: Array,
        criterion: Criterion,
        min_leaf: int,
        pick: Callable[[Array], Array],
    ) -> Rules:
        """(nodes, r) rules. `pick` is given the gains, and returns r rows of them for each node."""
        units, unit = self.nodes.in_whole_units(weight)
        by_class = (label == np.arange(max(label.max() + 1, 2))[:, None]) * units  # (K, members)
        found = join(
            [
                self._candidates(self.features[some], by_class, criterion, min_leaf)
                for some in blocks(len(self.features), by_class.size, BLOCK)
            ]
        )
        node = np.arange(self.nodes.count)[:, None]
        row = pick(found.gain)
        feature = self.features[row, node % self.features.shape[1]]
        gain, below, above, sides = take(found, (row, node))
        threshold, bound = midpoints(self.data.X[below, feature], self.data.X[above, feature])
        if self.data.levels:
            by_level = self.data.is_categorical[feature]
            threshold[by_level] = bound[by_level] = np.nan
        feature[gain <= NEGLIGIBLE] = -1
        return Rules(feature, gain * unit[:, None], threshold, bound, feature < -1, sides)

    def _candidates(
        self, features: Array, by_class: Array, criterion: Criterion, min_leaf: int
    ) -> Candidates:
        data, nodes = self.data, self.nodes
        if features.shape[1] == 1:
            ranks = data.ranks[features[:, 0]].take(self.case, axis=1)  # (f, members)
        else:
            ranks = data.ranks.take(nodes.spread(features * data.n) + self.case)
        found = self._best_cuts(ranks, by_class, criterion, min_leaf)
        if data.levels:
            wanted = np.broadcast_to(data.is_categorical[features], found.gain.shape)
            tables = self._cross_tables(ranks, wanted, np.vstack([by_class, self.copies]))
            found.gain[wanted], found.sides[wanted] = best_subsets(
                tables[:-1], tables[-1], criterion, min_leaf, NEGLIGIBLE
            )
        return found

    def _best_cuts(
        self, ranks: Array, by_class: Array, criterion: Criterion, min_leaf: int
    ) -> Candidates:
        order, ranks = self.nodes.sort(ranks, self.data.missing)
        gains = criterion(*self._left_and_total(by_class, order, ranks))  # (f, members)
        if self.data.has_ties:  # no cut between equal values
            gains[:, :-1] *= ranks[:, :-1] != ranks[:, 1:]
        if min_leaf > 1:
            (left,), (total,) = self._left_and_total(self.copies[None], order, ranks)
            gains *= (left >= min_leaf) & (left <= total - min_leaf)
        gain, cut = self.nodes.first_maxima(gains, NEGLIGIBLE)
        below, above = self.case[order.take(cut)], self.case[order.take(cut + 1, mode="clip")]
        return Candidates(gain, below, above, np.zeros((*gain.shape, self.data.most_levels), "i1"))

    def _left_and_total(self, amounts: Array, order: Array, ranks: Array) -> tuple[Array, Array]:
        """(K, f, members): the amounts up to each sorted member, and in its whole node."""
        ordered = amounts.take(order, axis=1)
        if self.data.has_missing:
            ordered *= ranks != self.data.missing
        totals = self.nodes.sums(ordered if self.data.has_missing else amounts[:, None])
        left = self.nodes.running_sums(ordered, totals)
        return left.astype(float), self.nodes.spread(totals.astype(float))

    def _cross_tables(self, codes: Array, wanted: Array, amounts: Array) -> Array:
        """(K, wanted, levels): the amounts at each level, for the wanted (feature, node) pairs."""
        row, member = (self.nodes.spread(wanted) & (codes != self.data.missing)).nonzero()
        pair = wanted.cumsum().reshape(wanted.shape)[row, self.nodes.node[member]] - 1
        shape = (np.count_nonzero(wanted), self.data.most_levels)
        cell = pair * shape[1] + codes[row, member]
        tables = [np.bincount(cell, each[member], shape[0] * shape[1]) for each in amounts]
        return np.reshape(tables, (len(amounts), *shape))


def best_row(gains: Array, rng: "np.random.Generator | None" = None) -> Array:
    """(nodes, 1): the row of the largest gain. Ties go to the earliest, or with `rng` to any."""
    tied = gains >= gains.max(axis=0) - NEGLIGIBLE
    return (tied if rng is None else tied + rng.random(tied.shape)).argmax(axis=0)[:, None]
