"""Surrogate splits place the cases that a node's own split cannot. A first reading can skip this.

A surrogate is the split on another feature that agrees most with the primary one. So it is
found by the same search, with the side that the primary chose as the class. It must send
at least two cases each way, and beat sending every case to the larger side:

    adjusted agreement = (agreeing − larger side) / (all − larger side) > 0

where all is the weight of the cases that the primary places. Nothing is imputed.
"""

from collections.abc import Sequence

import numpy as np

from classics.numerics.arrays import TIE, Array, ratio
from classics.numerics.records import put, take
from classics.trees.candidates import NEGLIGIBLE, best_on_each_feature
from classics.trees.cases import LearningSet, Nodes, Sample, Settings, batches
from classics.trees.response import Classes, gini
from classics.trees.splits import (
    MOST_SURROGATES,
    UNKNOWN,
    Splits,
    Surrogates,
    goes_right,
    reader,
)
from classics.trees.structure import Tree, stacked

TWO_SIDES = Settings(Classes(2, gini), min_leaf=2)


def best_surrogates(
    nodes: Nodes, primary: Splits, cases: LearningSet, settings: Settings
) -> Surrogates:
    """The surrogates of each node's split, from among the features that the node may use."""
    side = primary.side(nodes.labels(), nodes.rows, reader(cases.X))
    weights = nodes.weights_without_priors * (side != UNKNOWN)
    left, right = nodes.sums(TWO_SIDES.response.statistics(side, weights))
    larger_side = (right > left * (1 + TIE)).astype(np.int8)
    tolerance = NEGLIGIBLE * (left + right)

    # Class 1 is the larger side, since a level that is evenly divided joins class 1.
    statistics = TWO_SIDES.response.statistics(side == nodes.spread(larger_side), weights)
    copies = np.where(weights == weights.round(), weights, nodes.copies)  # a weight of 2 is 2 cases
    features = nodes.draw_features(cases.features, settings.max_features)
    candidates = best_on_each_feature(
        nodes, features, cases, TWO_SIDES, statistics, _minus_agreement, tolerance, copies
    )
    agreeing = np.where(features == primary.feature, 0, np.maximum(-candidates.cost, 0))
    adjusted = ratio(agreeing - np.maximum(left, right), np.minimum(left, right))
    best = _best_rows(agreeing, tolerance)  # (surrogates, nodes)
    splits = candidates.chosen(best, np.where(adjusted > TIE, adjusted, 0))

    # The search does not say in which direction a split agrees, so try each on the cases.
    surrogates = Surrogates.blank(len(nodes), cases.coding.most_levels)
    for s in range(len(best)):
        split = take(splits, s)
        said = split.side(nodes.labels(), nodes.rows, reader(cases.X))
        split.flipped[:] = nodes.sums(weights * (said == 1 - side)) > nodes.sums(
            weights * (said == side)
        )
        put(surrogates.splits, np.s_[:, s], split)
    return surrogates._replace(larger_side=larger_side)


def _minus_agreement(left: Array, right: Array) -> Array:
    """The weight that a split sends the primary's way, read in its better direction; negated."""
    return -np.maximum(left[0] + right[1], left[1] + right[0])


def _best_rows(agreeing: Array, tolerance: Array) -> Array:
    """The rows of the largest few values in each column, the earliest first if they tie."""
    remaining, rows = agreeing.copy(), []
    for _ in range(min(MOST_SURROGATES, len(agreeing))):
        rows.append((remaining >= remaining.max(axis=0) - tolerance).argmax(axis=0))
        remaining[rows[-1], np.arange(len(tolerance))] = -np.inf
    return np.array(rows)


def with_surrogates(
    trees: Sequence[Tree], samples: Sequence[Sample], cases: LearningSet, settings: Settings
) -> list[Tree]:
    """The same trees, with surrogates found by sending their samples down them.

    That costs more than growing them, and complete numbers need none, so it waits until they do.
    """
    completed = []
    for batch in batches(len(trees), cases, settings):
        tree, parts = stacked(trees[batch])
        surrogates = Surrogates.blank(len(tree.depth), levels=0)
        nodes, t = Nodes.roots(cases.y, samples[batch], settings.response), parts.starts
        while (is_split := tree.children[t, 0] != t).any():
            nodes, t = nodes[is_split], t[is_split]
            splits = take(tree.splits, t)
            put(surrogates, t, best_surrogates(nodes, splits, cases, settings))
            is_right = goes_right(splits, None, nodes.labels(), nodes.rows, reader(cases.X))
            nodes, t = nodes.children(is_right), tree.children[t].T.ravel()
        for each, part in zip(trees[batch], parts.slices(), strict=True):
            completed.append(each._replace(surrogates=take(surrogates, part)))
    return completed
