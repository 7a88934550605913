"""Fitted trees, as arrays with a row for each node. nodes.py shows them as linked nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.core.decision import bayes_decision, loss_matrix, normalised
from classics.numerics.arrays import Array
from classics.trees.rules import Rules, Values, no_rules, route
from classics.trees.segments import join, take
from classics.trees.surrogates import MOST_SURROGATES

PAIRS = 2**15  # of a tree and a case, sent down at a time


class Level(NamedTuple):
    """The nodes of one depth that were split."""

    parents: Array  # their positions among the nodes of that depth
    rules: Rules
    larger_side: Array


@dataclass
class Trees:
    """One or more trees. A parent comes before its children. A leaf is its own child."""

    children: Array  # (nodes, 2)
    parent: Array  # a root is its own parent
    counts: Array  # (nodes, K): the weight of each class
    masses: Array  # the same, rescaled to the priors
    rules: Rules  # (nodes, 1 + surrogates)
    larger_side: Array
    loss: Array | None
    depth: int  # no leaf is deeper

    @cached_property
    def roots(self) -> Array:
        """The first node of each tree."""
        return np.flatnonzero(self.parent == np.arange(len(self.parent)))

    @cached_property
    def is_split(self) -> Array:
        """Whether each node has children."""
        return self.rules.feature[:, 0] >= 0

    @cached_property
    def decisions(self) -> Array:
        """The class of least expected loss in each node."""
        return bayes_decision(normalised(self.masses), self.loss)

    @cached_property
    def risks(self) -> Array:
        """The summed loss of each node's cases, if it were a leaf."""
        return (self.masses @ loss_matrix(self.loss, self.masses.shape[1])).min(axis=1)

    @cached_property
    def root_of(self) -> Array:
        """Each node's root: the earliest of its ancestors."""
        return self.least_on_path(np.arange(len(self.parent)))

    def least_on_path(self, values: Array) -> Array:
        """The least value from each node up to its root. Each pass doubles the distance covered."""
        ancestor = self.parent
        for _ in range(self.depth.bit_length()):
            values, ancestor = np.minimum(values, values[ancestor]), ancestor[ancestor]
        return values

    def levels(self, roots: Array, is_split: Array) -> list[Array]:
        """The nodes at each depth below some roots, going on from those in the mask."""
        levels = [roots]
        while len(parents := levels[-1][is_split[levels[-1]]]):
            levels.append(self.children[parents].T.ravel())
        return levels

    def descend(self, node: Array, case: Array, values: Values) -> Array:
        """The leaf that each case reaches from its node."""
        leaf, moving = np.empty_like(node), np.arange(len(node))
        for depth in range(1, self.depth + 1):
            goes_right = route(self.rules, self.larger_side, node, case, values)
            node = self.children.take(2 * node + goes_right)
            if depth % 4 == 0 and depth < self.depth:  # set aside those that have arrived
                leaf[moving] = node
                still = self.is_split.take(node).nonzero()[0]
                node, case, moving = node.take(still), case.take(still), moving.take(still)
                if len(still) == 0:
                    break
        leaf[moving] = node
        return leaf

    def part(self, roots: Array, is_split: Array) -> Trees:
        """Some of the trees, cut back so that only nodes in the mask keep their children."""
        levels = self.levels(roots, is_split)
        kept = np.concatenate(levels)
        position = np.empty(len(self.parent), dtype=int)
        position[kept] = np.arange(len(kept))
        children = np.where(is_split[kept, None], self.children[kept], kept[:, None])
        rules = take(self.rules, kept)
        rules.feature[~is_split[kept]] = -1
        return Trees(
            position[children],
            position[self.parent[kept]],
            self.counts[kept],
            self.masses[kept],
            rules,
            self.larger_side[kept],
            self.loss,
            len(levels) - 1,
        )

    def summed_gains(self, p: int, surrogates: bool) -> Array:
        """Each feature's gains as primary and, times its adjusted agreement, as surrogate."""
        feature, gain = self.rules.feature, self.rules.gain
        credit = gain[:, :1] * np.where(np.arange(gain.shape[1]) == 0, 1, gain * surrogates)
        return np.bincount(feature[feature >= 0], credit[feature >= 0], p).astype(float)


def assemble(
    counts: list[Array],
    levels: list[Level],
    for_priors: Array | None,
    loss: Array | None,
    most_levels: int,
    surrogates: bool,
) -> Trees:
    """Number the nodes level by level, and link them."""
    all_counts = np.concatenate(counts, axis=1).T
    node = np.arange(len(all_counts))
    children, parent = node[:, None].repeat(2, axis=1), node.copy()
    rules = no_rules((len(node), 1 + MOST_SURROGATES * surrogates), most_levels)
    larger_side = np.zeros(len(node), dtype=np.int8)
    start, end = 0, counts[0].shape[1]
    for level in levels:
        split = start + level.parents
        start, end = end, end + 2 * len(split)
        children[split] = node[start:end].reshape(2, -1).T
        parent[start:end].reshape(2, -1)[:] = split
        for field, values in zip(
            (*rules, larger_side), (*level.rules, level.larger_side), strict=True
        ):
            field[split] = values
    trees = Trees(children, parent, all_counts, all_counts, rules, larger_side, loss, len(levels))
    if for_priors is not None:
        trees.masses = all_counts * for_priors[trees.root_of]
    return trees


def together(batches: Sequence[Trees]) -> Trees:
    """Several sets of trees as one."""
    sizes = [len(batch.parent) for batch in batches]
    offsets = np.repeat(np.cumsum(sizes) - sizes, sizes)

    def joined(name: str) -> Array:
        return np.concatenate([getattr(batch, name) for batch in batches])

    counts = joined("counts")
    return Trees(
        joined("children") + offsets[:, None],
        joined("parent") + offsets,
        counts,
        counts if batches[0].masses is batches[0].counts else joined("masses"),
        join([batch.rules for batch in batches]),
        joined("larger_side"),
        batches[0].loss,
        max(batch.depth for batch in batches),
    )


class Grown:
    """Trees whose surrogates are found only when they are first needed.

    Finding them doubles the work, and complete data never consult them. `regrow` grows the
    same trees again, this time with surrogates.
    """

    def __init__(self, trees: Trees, regrow: Callable[[], Trees]) -> None:
        self.trees, self._regrow = trees, regrow

    def get(self, surrogates: bool) -> Trees:
        """The trees, with surrogates if they are asked for. The nodes keep their numbers."""
        if surrogates and self.trees.rules.feature.shape[1] == 1:
            self.trees = self._regrow()
        return self.trees
