"""Recursive partitioning, taken breadth first.

The definition of a tree is a recursion: find the node's best split, divide its cases, and
treat each part alike. No node needs anything from another, so all the nodes at one depth
can be split together, even those of different trees. Python then runs once a level, and
NumPy does the rest. The trees are the same as the recursion's.

Definition: tests/definitions/trees.py. Properties: tests/spec/test_trees.py.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.trees.impurity import Criterion
from classics.trees.ranks import LearningSet
from classics.trees.rules import Rules, cells_of, route
from classics.trees.segments import Segments, take
from classics.trees.splitting import Search, best_row
from classics.trees.structure import Level, Trees, assemble
from classics.trees.surrogates import with_surrogates

BATCH = 2**18  # cases × classes, in all the trees that grow together


@dataclass(frozen=True)
class Settings:
    """The checked arguments of a ClassificationTree."""

    criterion: Criterion
    max_depth: int | None
    min_split: int
    min_leaf: int
    max_features: int
    random_ties: bool
    priors: Array | None
    loss: Array | None


class Members(NamedTuple):
    """The cases in the nodes of one level, in order of node."""

    node: Array
    case: Array
    copies: Array  # how many times the case is in its tree's learning set
    weight: Array

    def of(self, kept: Array) -> Members:
        """Those of the nodes in a mask, which are numbered from 0 again."""
        if kept.all():
            return self
        node, *rest = take(self, kept.take(self.node).nonzero()[0])
        return Members((kept.cumsum() - 1).take(node), *rest)

    def in_children(self, goes_right: Array) -> Members:
        """One level down, where all the left children come before all the right ones."""
        child = self.node + goes_right * (self.node[-1] + 1)
        order = np.concatenate([(~goes_right).nonzero()[0], goes_right.nonzero()[0]])
        return take(Members(child, *self[1:]), order)


def grow(
    data: LearningSet,
    copies: Array,
    weights: Array,
    settings: Settings,
    rng: np.random.Generator,
    surrogates: bool,
) -> Trees:
    """One tree for each row of `copies`, which says how often the tree gets each case."""
    root, case = (copies * weights).nonzero()
    members = Members(root, case, copies[root, case], copies[root, case] * weights[case])
    tree = np.arange(len(copies))  # the tree that each node of the level is in
    counts = [class_weights(data, members, len(tree))]
    for_priors, for_splitting = class_factors(counts[0], settings)
    levels = []

    for depth in count():
        # Stop: a node that is pure or too small stays a leaf.
        is_open = may_split(members, counts[-1], settings)
        if depth == settings.max_depth or not is_open.any():
            break
        members, parents = members.of(is_open), is_open.nonzero()[0]

        # Search: so does a node in which no split gains.
        factors = None if for_splitting is None else for_splitting[tree[parents]]
        rules, larger_side = best_splits(data, members, factors, settings, rng, surrogates)
        found = rules.feature[:, 0] >= 0
        if not found.any():
            break
        if not found.all():
            members, rules = members.of(found), take(rules, found)
            parents, larger_side = parents[found], larger_side[found]
        levels.append(Level(parents, rules, larger_side))

        # Divide: the children are the next level.
        goes_right = route(rules, larger_side, members.node, members.case, cells_of(data.X))
        members, tree = members.in_children(goes_right), np.concatenate([tree[parents]] * 2)
        counts.append(class_weights(data, members, len(tree)))

    return assemble(counts, levels, for_priors, settings.loss, data.most_levels, surrogates)


def class_weights(data: LearningSet, members: Members, nodes: int) -> Array:
    """(K, nodes): the weight of each class in each node."""
    K = len(data.classes)
    cell = data.y.take(members.case) * nodes + members.node
    return np.bincount(cell, members.weight, K * nodes).reshape(K, nodes)


def may_split(members: Members, counts: Array, settings: Settings) -> Array:
    """Whether each node has two classes and enough cases."""
    is_mixed = (counts > 0).sum(axis=0) > 1
    fewest = max(settings.min_split, 2 * settings.min_leaf)
    if fewest > 2:
        return is_mixed & (np.bincount(members.node, members.copies) >= fewest)
    return is_mixed


def best_splits(
    data: LearningSet,
    members: Members,
    factors: Array | None,
    settings: Settings,
    rng: np.random.Generator,
    surrogates: bool,
) -> tuple[Rules, Array]:
    """Each node's rules, and the side for a case that none of them can place."""
    nodes, label = Segments(members.node), data.y.take(members.case)
    features = draw_features(data.varying, settings.max_features, nodes.count, rng)
    weight = members.weight if factors is None else members.weight * factors[members.node, label]
    search = Search(
        data,
        nodes,
        features,
        members.case,
        label,
        weight,
        members.copies,
        settings.criterion,
        settings.min_leaf,
    )
    primary = search.best(partial(best_row, rng=rng if settings.random_ties else None))
    if surrogates:
        return with_surrogates(primary, search, members.weight)
    return primary, np.zeros(nodes.count, dtype=np.int8)


def class_factors(counts: Array, settings: Settings) -> tuple[Array | None, Array | None]:
    """(trees, K): what a case's weight is multiplied by, for the risk and for splitting.

    Priors π rescale each class to its prior. Impurity has no place for a loss L, so splitting
    uses the altered priors, in proportion to π_i Σ_j L[i, j].
    """
    counts = counts.T

    def keeping_total(factors: Array) -> Array:
        return factors * ratio(counts.sum(axis=1), (factors * counts).sum(axis=1))[:, None]

    priors = None if settings.priors is None else keeping_total(ratio(settings.priors, counts))
    if settings.loss is None:
        return priors, priors
    return priors, keeping_total((counts > 0) @ settings.loss.T * (1 if priors is None else priors))


def draw_features(features: Array, wanted: int, nodes: int, rng: np.random.Generator) -> Array:
    """(wanted, nodes) features, drawn without replacement for each node; or (p, 1), all of them.

    This is Floyd's method, whose cost does not grow with p: draw from a range that widens
    by one each time, and on a repeat take the newly added number.
    """
    if wanted >= len(features):
        return features[:, None]
    newest = np.arange(len(features) - wanted, len(features))
    drawn = (rng.random((wanted, nodes)) * (newest[:, None] + 1)).astype(np.int32)
    for i in range(1, wanted):
        drawn[i, (drawn[:i] == drawn[i]).any(axis=0)] = newest[i]
    return features[drawn]
