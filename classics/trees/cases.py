"""What trees grow from: the learning set, each tree's sample of it, and the cases in each node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.keyed_random import random_subsets, random_true, subkeys
from classics.numerics.ranks import RankedColumns
from classics.numerics.segments import Segments, as_integers_if_whole
from classics.trees.coding import Coding
from classics.trees.response import Response

MOST_CASES = 2_000_000
BATCH = 2**18  # numbers in an array, for all the trees that grow together
FOR_CHILDREN, FOR_FEATURES, FOR_TIES = np.array([[0], [1]]), 2, 3  # the uses of a node's key


@dataclass(frozen=True)
class Settings:
    """The checked arguments of a tree."""

    response: Response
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
    weight: Array  # of all its copies
    weight_under_priors: Array


class Nodes(Segments):
    """The nodes of one depth, in one tree or several. Their cases lie end to end.

    So `sums(values)` takes a value for each case and gives one for each node, and `spread` goes
    the other way. A node's `key` is the seed of its random choices. It comes from its parent's,
    so a tree is the same whatever others grow beside it.
    """

    def __init__(self, draws: Draws, lines: Array, sizes: Array, tree: Array, key: Array) -> None:
        super().__init__(sizes)
        self._draws, self._lines, self.tree, self.key = draws, lines, tree, key

    @classmethod
    def roots(cls, y: Array, samples: Sequence[Sample], response: Response) -> Nodes:
        """A node for each sample, with all its cases that have any weight."""
        all_copies, all_weights, seeds = map(np.array, zip(*samples, strict=True))
        weights = all_copies * all_weights.astype(float)  # (trees, n)
        under_priors = response.under_priors(y, weights)
        under_priors = np.where(under_priors.any(axis=1, keepdims=True), under_priors, weights)
        is_drawn = under_priors > 0
        cell, sizes, tree = np.flatnonzero(is_drawn), is_drawn.sum(axis=1), np.arange(len(seeds))
        row = cell - (tree * len(y)).repeat(sizes)
        draws = Draws(
            row,
            all_copies.take(cell).astype(np.int32),
            weights.take(cell),
            as_integers_if_whole(under_priors.take(cell)),
        )
        return cls(draws, np.arange(len(row)), sizes, tree, subkeys(seeds, 0))

    @cached_property
    def rows(self) -> Array:
        """Where each case is in the learning set."""
        return self._draws.row.take(self._lines)

    @property
    def copies(self) -> Array:
        """How often each case is in its tree's sample."""
        return self._draws.copies.take(self._lines)

    @property
    def weights(self) -> Array:
        """The weight of each case, with its copies and under any priors."""
        return self._draws.weight_under_priors.take(self._lines)

    @property
    def weights_without_priors(self) -> Array:
        """The weight of each case, with its copies."""
        return self._draws.weight.take(self._lines)

    def __getitem__(self, mask: Array) -> Nodes:
        if mask.all():
            return self
        lines = self._lines.compress(self.spread(mask))
        return Nodes(self._draws, lines, self.sizes[mask], self.tree[mask], self.key[mask])

    def children(self, goes_right: Array) -> Nodes:
        """One level down: all the left children, then all the right ones."""
        lines = np.concatenate(
            [self._lines.compress(~goes_right), self._lines.compress(goes_right)]
        )
        right_sizes = self.sums(goes_right)
        sizes = np.concatenate([self.sizes - right_sizes, right_sizes])
        keys = subkeys(self.key, FOR_CHILDREN).ravel()
        return Nodes(self._draws, lines, sizes, np.concatenate([self.tree, self.tree]), keys)

    def draw_features(self, features: Array, wanted: int | None) -> Array:
        """(wanted, nodes): features drawn without replacement for each node; or (p, 1), all."""
        if wanted is None or wanted >= len(features):
            return features[:, None]
        return features[random_subsets(len(features), wanted, subkeys(self.key, FOR_FEATURES))]

    def draw_among(self, tied: Array) -> Array:
        """For each node, a random one of the rows that are true in its column of `tied`."""
        return random_true(tied, subkeys(self.key, FOR_TIES))
