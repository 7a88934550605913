"""The best split of each node on each feature, for any cost of the sums on its two sides."""

from dataclasses import dataclass

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.cuts import Cost, cheapest_cuts
from classics.numerics.ranks import midpoints
from classics.trees.cases import LearningSet, Nodes, Settings
from classics.trees.categories import best_subsets
from classics.trees.splits import NO_FEATURE, Splits

NEGLIGIBLE = 1e-12  # of a node's weight: gains this close are tied, and a gain this small is none


@dataclass
class Candidates:
    """One split for each of f features in each node."""

    cases: LearningSet
    feature: Array  # (f, nodes), or (f, 1) if all nodes have the same
    cost: Array  # (f, nodes); infinite where the feature allows no split
    below: Array  # (f, nodes): the ranks of the values on either side of the threshold
    above: Array
    total: Array  # (s, f or 1, nodes): the sums over the cases that have the feature
    sides: Array  # (f, nodes, levels): where each level of a category goes

    def chosen(self, best: Array, gain: Array) -> Splits:
        """The splits in the rows `best`, (..., nodes). One whose gain is 0 is no split."""
        at = (best, np.arange(best.shape[-1]))
        feature, X = self.feature[at if self.feature.shape[1] > 1 else (best, 0)], self.cases.ranked
        low, high = X.value(feature, self.below[at]), X.value(feature, self.above[at])
        threshold, bound = midpoints(low, high)
        gap, gain = high - low, gain[at]
        no_threshold = self.cases.coding.is_categorical[feature] | (gain == 0)
        threshold[no_threshold] = bound[no_threshold] = gap[no_threshold] = np.nan
        feature[gain == 0] = NO_FEATURE
        never_flipped = np.zeros(best.shape, dtype=bool)
        return Splits(feature, gain, threshold, bound, gap, self.sides[at], never_flipped)


def best_on_each_feature(
    nodes: Nodes,
    features: Array,
    cases: LearningSet,
    settings: Settings,
    statistics: Array,
    cost: Cost,
    tolerance: Array,
    copies: Array,
) -> Candidates:
    """The splits of least cost(left sums, right sums) that leave `min_leaf` copies on each side."""
    s, amounts, allowed_cost = len(statistics), statistics, cost
    if settings.min_leaf > 1:
        amounts = np.vstack([statistics, copies])  # the copies are summed as one more statistic

        def allowed_cost(left: Array, right: Array) -> Array:
            is_allowed = np.minimum(left[s], right[s]) >= settings.min_leaf
            return np.where(is_allowed, cost(left[:s], right[:s]), np.inf)

    def level_scores(sums: Array) -> Array:
        return settings.response.level_scores(sums[:s])

    cuts = cheapest_cuts(
        cases.ranked, nodes.rows, nodes, features, amounts, allowed_cost, tolerance
    )
    sides = np.zeros((*cuts.cost.shape, cases.coding.most_levels), dtype=np.int8)
    if cases.coding.levels:  # for a category, the best subset of levels replaces the threshold
        subsets = best_subsets(
            nodes, features, cases, amounts, allowed_cost, level_scores, tolerance
        )
        for row, node, least, level_sides in subsets:
            cuts.cost[row, node], sides[row, node] = least, level_sides
    return Candidates(cases, features, cuts.cost, cuts.below, cuts.above, cuts.total[:s], sides)
