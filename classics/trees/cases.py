"""What trees grow from: the learning set, each tree's sample of it, and the cases in each node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.keyed_random import random_subsets, random_true, subkeys
from classics.numerics.ranks import RankedColumns
from classics.numerics.segments import Segments, as_integers_if_whole
from classics.trees.categories import Coding
from classics.trees.response import Classes

MOST_CASES = 2_000_000
NEGLIGIBLE = 1e-12  # of a node's weight: a gain this small is rounding
BATCH = 2**18  # numbers in an array, for all the trees that grow together
FOR_CHILDREN, FOR_FEATURES, FOR_TIES = np.array([[0], [1]]), 2, 3  # the uses of a node's key


@dataclass(frozen=True)
class Settings:
    """The checked arguments of a tree."""

    response: Classes
    max_depth: int | None = None
    min_split: int = 2
    min_leaf: int = 1
    max_features: int | None = None
    random_ties: bool = False


class LearningSet:
    """The cases, ranked once for all the trees that grow from them."""

    def __init__(self, X: Array, y: Array, coding: Coding) -> None:
        if len(X) > MOST_CASES:
            raise ValueError(f"X has {len(X):,} cases, but trees take {MOST_CASES:,} at most.")
        self.X, self.y, self.coding = coding.coded(X).copy(), y, coding
        self.ranked = RankedColumns(self.X)
        self.is_plain = not (coding.levels or self.ranked.has_missing)  # complete numbers
        varies = self.ranked.sorted_ranks[:, 0] < self.ranked.sorted_ranks[:, -1]
        self.features = np.flatnonzero(varies) if varies.any() else np.arange(1)


class Sample(NamedTuple):
    """One tree's part of the learning set."""

    copies: Array  # (n,): how often the tree gets each case
    weights: Array  # (n,): the weight of one copy
    seed: int


def batches(count: int, cases: LearningSet, settings: Settings) -> Iterator[slice]:
    """So many trees, in batches that are small enough to grow together."""
    statistics = len(settings.response.statistics(cases.y[:1], np.ones(1)))
    features = min(settings.max_features or np.inf, len(cases.features))
    return blocks(count, int(len(cases.y) * statistics * max(1, features / 32)), BATCH)


class Draws(NamedTuple):
    """A line for each case in each sample."""

    row: Array
    copies: Array
    weight: Array  # of all its copies, under any priors
    weight_without_priors: Array


class Nodes(Segments):
    """The nodes of one depth, in one tree or several, with their cases end to end.

    A node's `key` seeds its random choices. It comes from its parent's, so a tree is the same
    whatever others grow beside it.
    """

    def __init__(self, draws: Draws, lines: Array, sizes: Array, tree: Array, key: Array) -> None:
        super().__init__(sizes)
        self.tree, self.key = tree, key  # (nodes,)
        self.draws, self.case_lines, self.case_rows = draws, lines, draws.row.take(lines)

    @classmethod
    def roots(cls, y: Array, samples: Sequence[Sample], response: Classes) -> Nodes:
        """A node for each sample, with all its cases that have any weight."""
        copies, weights, seeds = map(np.array, zip(*samples, strict=True))
        plain = copies * weights.astype(float)  # (trees, n)
        weights = response.under_priors(y, plain)
        weights = np.where(weights.any(axis=1, keepdims=True), weights, plain)
        cell, sizes = np.flatnonzero(weights > 0), (weights > 0).sum(axis=1)
        tree, copies = np.arange(len(seeds)), copies.take(cell).astype(np.int32)
        row = cell - (tree * len(y)).repeat(sizes)
        draws = Draws(row, copies, as_integers_if_whole(weights.take(cell)), plain.take(cell))
        return cls(draws, np.arange(len(row)), sizes, tree, subkeys(seeds, 0))

    @property
    def case_copies(self) -> Array:
        """How often each case is in its tree's sample."""
        return self.draws.copies.take(self.case_lines)

    @property
    def case_weights(self) -> Array:
        """The weight of each case, with its copies and under any priors."""
        return self.draws.weight.take(self.case_lines)

    def only(self, is_kept: Array) -> Nodes:
        """Some of the nodes, by a mask with an entry for each."""
        if is_kept.all():
            return self
        lines = self.case_lines.compress(self.spread(is_kept))
        return Nodes(self.draws, lines, self.sizes[is_kept], self.tree[is_kept], self.key[is_kept])

    def children(self, is_right: Array) -> Nodes:
        """One level down, by a mask with an entry for each case: left children, then right ones."""
        left, right = self.case_lines.compress(~is_right), self.case_lines.compress(is_right)
        n_right, tree = self.sums(is_right), np.concatenate([self.tree, self.tree])
        sizes = np.concatenate([self.sizes - n_right, n_right])
        keys = subkeys(self.key, FOR_CHILDREN).ravel()
        return Nodes(self.draws, np.concatenate([left, right]), sizes, tree, keys)

    def draw_features(self, features: Array, wanted: int | None) -> Array:
        """(wanted, nodes): features drawn without replacement for each node; or (p, 1), all."""
        if wanted is None or wanted >= len(features):
            return features[:, None]
        return features[random_subsets(len(features), wanted, subkeys(self.key, FOR_FEATURES))]

    def draw_among(self, tied: Array) -> Array:
        """For each node, a random one of the rows that are true in its column of `tied`."""
        return random_true(tied, subkeys(self.key, FOR_TIES))
