"""Growing a tree: find each node's best split, divide its cases, and treat the children alike.

The textbook recurses. But no node needs anything from another, so we loop over the depths and
split all the nodes of a depth together. `Nodes` keeps their cases end to end:

    depth 0   case_rows  [0 1 2 3 4 5 6]         one node
              is_right   [0 1 0 0 1 1 0]
    depth 1   case_rows  [0 2 3 6 | 1 4 5]       two nodes
              y          [a a b a | b b b]       nodes.varies(y) is [True, False]

Its attributes `case_...` have an entry for each case. `sums` and `varies` give one for each node.

Definition, by recursion: tests/definitions/trees.py. Properties: tests/spec/test_trees.py.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from classics.numerics.records import take
from classics.trees.candidates import Candidates
from classics.trees.cases import NEGLIGIBLE, LearningSet, Nodes, Sample, Settings, batches
from classics.trees.structure import NO_FEATURE, Level, Splits, Tree, goes_right, linked
from classics.trees.surrogates import best_surrogates


def best_splits(nodes: Nodes, cases: LearningSet, settings: Settings) -> Splits:
    """Each node's question "is x_j < c?" of greatest gain, where n is a weight of cases and

        gain = n I(node) − n_left I(left) − n_right I(right).

    For one node and one feature x, `cuts.left` is `counts[:, x.argsort()].cumsum(axis=1)` at each
    gap between two values of x. A case that lacks x is on neither side. `cuts` holds many such
    pairs of a node and a feature, and `spread` repeats each pair's value for each of its cuts.
    """
    response, y, w = settings.response, cases.y[nodes.case_rows], nodes.case_weights
    size, impurity = response.size, response.impurity
    counts = response.for_splitting(response.statistics(y, w))  # (K, cases), with w in row y
    tolerance = NEGLIGIBLE * nodes.sums(w)  # gains this close are tied

    # For each pair of a node and a feature, the lowest threshold of least cost.
    candidates = Candidates(nodes, cases, settings)
    for cuts in candidates.every_cut(counts, settings.min_leaf, nodes.case_copies):
        left, total = cuts.left, cuts.total  # class counts: (K, cuts) and (K, pairs)
        right = cuts.pairs.spread(total) - left
        n_left, n_right, n = size(left), size(right), size(total)  # never 0
        cost = n_left * impurity(left / n_left) + n_right * impurity(right / n_right)
        best, least_cost = cuts.least_in_each_pair(cost, tolerance)
        candidates.record(cuts, best, gain=n * impurity(total / n) - least_cost)

    # For each node, the feature of greatest gain: the earliest if they tie, or a random one.
    greatest = candidates.gain.max(axis=0)  # (features, nodes) to (nodes,)
    if np.isnan(greatest).any():
        raise ValueError("The impurity gave NaN. It must allow for class proportions of 0 and 1.")
    is_best = candidates.gain >= greatest - tolerance
    row = nodes.draw_among(is_best) if settings.random_ties else is_best.argmax(axis=0)
    return candidates.splits(row, tolerance)


def grow_levels(nodes: Nodes, cases: LearningSet, settings: Settings) -> Iterator[Level]:
    """The nodes of each depth in turn, from these roots down."""
    for depth in count():
        y = cases.y[nodes.case_rows]
        sums = nodes.sums(settings.response.statistics(y, nodes.case_weights))  # (K, nodes)
        tree_of_node = nodes.tree

        # Stop: a node that is too deep, pure or too small stays a leaf.
        if depth == settings.max_depth:
            break
        may_split = nodes.varies(y) & (nodes.sums(nodes.case_copies) >= settings.min_split)
        if not may_split.any():
            break
        nodes = nodes.only(may_split)

        # Search: so does a node in which no split gains, even if a second one would, as in XOR.
        splits = best_splits(nodes, cases, settings)
        found = splits.feature != NO_FEATURE
        if not found.any():
            break
        nodes, splits = nodes.only(found), take(splits, found)
        surrogates = None if cases.is_plain else best_surrogates(nodes, splits, cases, settings)
        yield Level(tree_of_node, sums, may_split.nonzero()[0][found], splits, surrogates)

        # Divide: the children are the next level.
        is_right = goes_right(splits, surrogates, nodes.owners(), cases.X, nodes.case_rows)
        nodes = nodes.children(is_right)
    yield Level(tree_of_node, sums)  # all leaves


def grow(samples: Sequence[Sample], cases: LearningSet, settings: Settings) -> list[Tree]:
    """A full tree for each sample of the cases. A depth may hold the nodes of several trees."""
    trees = []
    for batch in batches(len(samples), cases, settings):
        roots = Nodes.roots(cases.y, samples[batch], settings.response)
        levels = list(grow_levels(roots, cases, settings))
        trees += linked(levels, settings.response, cases.coding.most_levels, not cases.is_plain)
    return trees
