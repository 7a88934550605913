"""Recursive partitioning: find a node's best split, divide its cases, and treat each part alike.

No node needs anything from another, so all the nodes of one depth are split together, even those
of different trees. Python runs once a level, and the trees are those of the recursion.

Definition: tests/definitions/trees.py. Properties: tests/spec/test_trees.py.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.records import take
from classics.trees.candidates import NEGLIGIBLE, best_on_each_feature
from classics.trees.cases import LearningSet, Nodes, Sample, Settings, batches
from classics.trees.splits import NO_FEATURE, Splits, goes_right, reader
from classics.trees.structure import Level, Tree, assemble
from classics.trees.surrogates import best_surrogates

TINY = 1e-300  # added to a divisor, it turns 0 / 0 into 0 and changes nothing else


def grow_levels(nodes: Nodes, cases: LearningSet, settings: Settings) -> Iterator[Level]:
    """Each depth of the trees in turn, from these roots down."""
    for depth in count():
        y = cases.y[nodes.rows]
        sums = nodes.sums(settings.response.statistics(y, nodes.weights))  # (s, nodes)
        level = Level(nodes.tree, sums)

        # Stop: a node that is pure, too small or too deep stays a leaf.
        may_split = nodes.varies(y)
        if settings.min_split > 2:
            may_split &= nodes.sums(nodes.copies) >= settings.min_split
        if depth == settings.max_depth or not may_split.any():
            break
        nodes = nodes[may_split]

        # Search: so does a node in which no split gains.
        splits = best_splits(nodes, cases, settings)
        found = splits.feature != NO_FEATURE
        if not found.any():
            break
        nodes, splits = nodes[found], take(splits, found)
        surrogates = None if cases.is_plain else best_surrogates(nodes, splits, cases, settings)
        parents = may_split.nonzero()[0][found]
        yield level._replace(parents=parents, splits=splits, surrogates=surrogates)

        # Divide: the children are the next level.
        is_right = goes_right(splits, surrogates, nodes.labels(), nodes.rows, reader(cases.X))
        nodes = nodes.children(is_right)
    yield level


def best_splits(nodes: Nodes, cases: LearningSet, settings: Settings) -> Splits:
    """Each node's question "is x_j < c?" of greatest gain, which is

    n I(node) − n_left I(left) − n_right I(right).

    Ties go to the lowest threshold, and to the earliest feature or a random one.
    """
    response = settings.response

    def summed_impurity(sums: Array) -> Array:
        n = response.size(sums)
        return n * response.impurity(sums / (n + TINY))

    def impurity_after(left: Array, right: Array) -> Array:
        return summed_impurity(left) + summed_impurity(right)

    y, weights = cases.y[nodes.rows], nodes.weights
    statistics = response.for_splitting(response.statistics(y, weights))
    tolerance = NEGLIGIBLE * nodes.sums(weights)
    features = nodes.draw_features(cases.features, settings.max_features)  # all, but in a forest

    # The best threshold on each feature. A case that lacks the feature is on neither side.
    candidates = best_on_each_feature(
        nodes, features, cases, settings, statistics, impurity_after, tolerance, nodes.copies
    )
    gain = summed_impurity(candidates.total) - candidates.cost  # (features, nodes)

    # The best of the features.
    is_best = gain >= gain.max(axis=0) - tolerance
    best = nodes.draw_among(is_best) if settings.random_ties else is_best.argmax(axis=0)
    return candidates.chosen(best, np.where(gain > tolerance, gain, 0))


def grow(samples: Sequence[Sample], cases: LearningSet, settings: Settings) -> list[Tree]:
    """A full tree for each sample of the cases."""
    trees = []
    for batch in batches(len(samples), cases, settings):
        roots = Nodes.roots(cases.y, samples[batch], settings.response)
        trees += assemble(list(grow_levels(roots, cases, settings)), cases, settings.response)
    return trees
