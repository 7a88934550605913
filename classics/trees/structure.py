"""A fitted tree, as arrays with a row for each node. nodes.py shows it as linked nodes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.records import join, put, take
from classics.numerics.segments import Segments
from classics.trees.cases import LearningSet
from classics.trees.response import Response
from classics.trees.splits import NO_FEATURE, Reader, Splits, Surrogates, goes_right, reader

ROOT = 0
DESCENDING = 2**15  # cases sent down at a time


class Tree(NamedTuple):
    """A parent comes before its children, and a leaf is its own child."""

    children: Array  # (nodes, 2)
    depth: Array
    sums: Array  # (nodes, s): the statistics of the node's cases, such as its class counts
    prediction: Array
    splits: Splits
    surrogates: Surrogates | None  # None until they are needed

    @property
    def is_split(self) -> Array:
        """Whether each node has children."""
        return self.splits.feature != NO_FEATURE

    def leaves(self, X: Array) -> Array:
        """The leaf that each case reaches."""
        return self.descend(np.full(len(X), ROOT), np.arange(len(X)), reader(X))

    def descend(self, start: Array, cases: Array, read: Reader) -> Array:
        """The leaf that each case reaches from its own starting node."""
        leaf, deepest = start.copy(), int(self.depth.max())
        for some in blocks(len(cases), 1, DESCENDING):
            node, case, moving = start[some], cases[some], np.arange(some.start, some.stop)
            for depth in range(1, deepest + 1):
                is_right = goes_right(self.splits, self.surrogates, node, case, read)
                node = self.children.take(2 * node + is_right)
                if depth % 4 == 0 or depth == deepest:  # set aside those that have arrived
                    leaf[moving] = node
                    still = (self.splits.feature.take(node) != NO_FEATURE).nonzero()[0]
                    node, case, moving = node.take(still), case.take(still), moving.take(still)
                    if len(still) == 0:
                        break
        return leaf

    def paths(self, leaf: Array) -> Iterator[tuple[Array, Array]]:
        """From each leaf up to its root, a step at a time: (positions in `leaf`, their nodes)."""
        parent, splits = np.full(len(self.depth), -1), np.flatnonzero(self.is_split)
        parent[self.children[splits]] = splits[:, None]
        which, node = np.arange(len(leaf)), leaf
        while len(node):
            yield which, node
            has_parent = parent[node] >= 0
            which, node = which[has_parent], parent[node[has_parent]]

    def cut_back(self, splits: Array, leaves: Array) -> Tree:
        """The subtree that consists of these nodes."""
        kept = np.sort(np.concatenate([splits, leaves]))
        tree, ends = take(self, kept), kept.searchsorted(leaves)
        tree.children[:] = kept.searchsorted(tree.children)
        tree.children[ends], tree.splits.feature[ends] = ends[:, None], NO_FEATURE
        if tree.surrogates:
            tree.surrogates.splits.feature[ends] = NO_FEATURE
        return tree


def stacked(trees: Sequence[Tree]) -> tuple[Tree, Segments]:
    """Several trees as one with several roots, so that one call serves all; and where each lies."""
    nodes, tree = Segments(np.array([len(tree.depth) for tree in trees])), join(trees)
    return tree._replace(children=tree.children + nodes.spread(nodes.starts)[:, None]), nodes


class Level(NamedTuple):
    """The nodes of one depth. The next has the left children of its parents, then the right."""

    tree: Array  # which tree each node is in
    sums: Array  # (s, nodes)
    parents: Array | None = None  # which of the nodes were split; None at the last depth
    splits: Splits | None = None
    surrogates: Surrogates | None = None


def assemble(levels: list[Level], cases: LearningSet, response: Response) -> list[Tree]:
    """Link the levels, and sort their nodes into trees."""
    tree_of = np.concatenate([level.tree for level in levels])
    order, trees = tree_of.argsort(kind="stable"), Segments(np.bincount(tree_of))
    place = np.empty_like(order)  # of each node, once they are in that order
    place[order] = np.arange(len(order))
    depths = Segments(np.array([len(level.tree) for level in levels]))

    children = np.arange(len(order))[:, None].repeat(2, axis=1)
    splits = Splits.blank(order.shape, cases.coding.most_levels)
    surrogates = None if cases.is_plain else Surrogates.blank(len(order), cases.coding.most_levels)
    for level, start, end in zip(levels[:-1], depths.starts, depths.ends, strict=False):
        parents = place[start + level.parents]
        children[parents] = place[end : end + 2 * len(parents)].reshape(2, -1).T
        put(splits, parents, level.splits)
        if surrogates:
            put(surrogates, parents, level.surrogates)
    children -= trees.spread(trees.starts)[:, None]

    sums = np.concatenate([level.sums for level in levels], axis=1, dtype=float).take(order, axis=1)
    depth, prediction = depths.labels()[order], response.prediction(sums)
    whole = Tree(children, depth, sums.T, prediction, splits, surrogates)
    return [take(whole, part) for part in trees.slices()]
