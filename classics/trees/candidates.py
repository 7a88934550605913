"""The score sheet of the search in growing.py: the best cut of each node on each feature."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.cuts import Cuts, Thresholds, threshold_cuts
from classics.numerics.ranks import midpoints
from classics.trees.cases import LearningSet, Nodes, Settings
from classics.trees.categories import Subsets, subset_cuts
from classics.trees.structure import NO_FEATURE, Splits


class Candidates:
    """`gain` has a row for each feature that the nodes may use, and a column for each node."""

    def __init__(self, nodes: Nodes, cases: LearningSet, settings: Settings) -> None:
        self.nodes, self.cases, self.response = nodes, cases, settings.response
        self.features = nodes.draw_features(cases.features, settings.max_features)
        self.gain = np.zeros((len(self.features), len(nodes)))
        self._below, self._above = np.zeros((2, self.gain.size), dtype=int)  # ranks
        self._sides = np.zeros((self.gain.size, cases.coding.most_levels), dtype=np.int8)

    def every_cut(self, statistics: Array, min_leaf: int, copies: Array) -> Iterator[Cuts]:
        """Every threshold, then every subset of a category, for a few features at a time.
        Those that leave fewer than `min_leaf` copies of cases on a side are barred."""
        nodes, coding, s = self.nodes, self.cases.coding, len(statistics)
        amounts = np.vstack([statistics, copies]) if min_leaf > 1 else statistics
        data = (self.cases.ranked, nodes.case_rows, nodes, self.features, amounts)
        subsets = subset_cuts(*data, coding, self.response, s) if coding.levels else ()
        for cuts in chain(threshold_cuts(*data), subsets):
            if min_leaf > 1:
                n_left, n = cuts.left[s], cuts.pairs.spread(cuts.total[s])
                cuts.is_barred = np.minimum(n_left, n - n_left) < min_leaf
                cuts.left, cuts.total = cuts.left[:s], cuts.total[:s]
            yield cuts

    def record(self, cuts: Cuts, best: Array, gain: Array) -> None:
        """Enter the best of these cuts. For a category, a subset overwrites the threshold."""
        self.gain.ravel()[cuts.pair] = gain
        if isinstance(cuts, Subsets):
            self._sides[cuts.pair] = cuts.sides(best)
        elif isinstance(cuts, Thresholds):
            self._below[cuts.pair], self._above[cuts.pair] = cuts.ranks_around(best)

    def splits(self, row: Array, tolerance: Array | float) -> Splits:
        """For each node, the split in its `row` of the table; or none if that gains nothing."""
        pair, X = row * len(self.nodes) + np.arange(len(self.nodes)), self.cases.ranked
        feature = self.features.take(pair if self.features.shape[1] > 1 else row)
        low, high = X.value(feature, self._below[pair]), X.value(feature, self._above[pair])
        threshold, bound = midpoints(low, high)
        bound[self.cases.coding.is_categorical[feature]] = np.nan
        gain, flipped = self.gain.take(pair), np.zeros(row.shape, dtype=bool)
        feature[gain <= tolerance] = NO_FEATURE
        return Splits(feature, threshold, gain, bound, high - low, self._sides[pair], flipped)
