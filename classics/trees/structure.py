"""A fitted tree, as arrays with a row for each node, and the walk of a case down to its leaf."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.records import entries, join, put, take
from classics.numerics.segments import Segments
from classics.trees.response import Classes

ROOT, NO_FEATURE = 0, -1
LEFT, RIGHT, UNKNOWN = 0, 1, 2
MOST_SURROGATES = 5
DESCENDING = 2**15  # cases sent down at a time


class Tree(NamedTuple):
    """The root is node 0, a parent comes before its children, and a leaf is its own child."""

    children: Array  # (nodes, 2): left and right
    depth: Array
    sums: Array  # (nodes, K): the class counts
    prediction: Array
    splits: Splits
    surrogates: Surrogates | None  # None until a missing value or a category needs them

    @property
    def is_split(self) -> Array:
        """Whether each node has children."""
        return self.splits.feature != NO_FEATURE

    def descend(self, node: Array, X: Any, rows: Array) -> Array:
        """The leaf that each of the cases X[rows] reaches from its `node`."""
        is_split = self.is_split
        while np.count_nonzero(is_moving := is_split.take(node)) > len(node) / 2:
            is_right = goes_right(self.splits, self.surrogates, node, X, rows)
            node = entries(self.children, node, is_right)  # children[node, 0 or 1]
        if len(rest := is_moving.nonzero()[0]):  # half are in their leaves: the rest go on alone
            node = node.copy()
            node[rest] = self.descend(node[rest], X, rows[rest])
        return node

    def leaves(self, X: Array) -> Array:
        """The leaf that each case reaches from the root."""
        parts = [np.arange(some.start, some.stop) for some in blocks(len(X), 1, DESCENDING)]
        return np.concatenate([self.descend(np.full(len(rows), ROOT), X, rows) for rows in parts])

    def cut_back(self, splits: Array, leaves: Array) -> Tree:
        """The subtree that consists of these nodes, numbered afresh."""
        kept = np.sort(np.concatenate([splits, leaves]))
        tree, ends = take(self, kept), kept.searchsorted(leaves)
        tree.children[:] = kept.searchsorted(tree.children)
        tree.children[ends], tree.splits.feature[ends] = ends[:, None], NO_FEATURE
        if tree.surrogates:
            tree.surrogates.splits.feature[ends] = NO_FEATURE
        return tree


def goes_right(
    splits: Splits, surrogates: Surrogates | None, node: Array, X: Any, rows: Array
) -> Array:
    """Whether each of the cases X[rows] goes right at its `node`."""
    if surrogates is None:  # complete numbers: X[row, feature] >= threshold
        return entries(X, rows, splits.feature.take(node)) >= splits.bound.take(node)

    # A case that the split cannot place follows the first surrogate that can.
    side = splits.side(node, X, rows)
    lost = (side == UNKNOWN).nonzero()[0]
    lost = lost[splits.feature[node[lost]] != NO_FEATURE]
    for s in range(MOST_SURROGATES):
        if len(lost):
            side[lost] = take(surrogates.splits, np.s_[:, s]).side(node[lost], X, rows[lost])
            lost = lost[side[lost] == UNKNOWN]
    side[lost] = surrogates.larger_side[node[lost]]
    return side == RIGHT


class Splits(NamedTuple):
    """Many questions "is x_feature < threshold?", as arrays of one shape. Yes goes left."""

    feature: Array  # NO_FEATURE where there is no split
    threshold: Array
    gain: Array  # of a surrogate: its adjusted agreement
    bound: Array  # the threshold less its rounding error; NaN for a category
    gap: Array  # between the values on either side of the threshold
    sides: Array  # (..., levels): where each level of a category goes; UNKNOWN if never seen
    flipped: Array  # a surrogate may send yes to the right

    @classmethod
    def blank(cls, shape: tuple[int, ...], levels: int) -> Splits:
        """No splits."""
        numbers, sides = np.zeros((4, *shape)), np.zeros((*shape, levels), dtype=np.int8)
        return cls._make([np.full(shape, NO_FEATURE), *numbers, sides, np.zeros(shape, dtype=bool)])

    def side(self, node: Array, X: Any, rows: Array) -> Array:
        """LEFT, RIGHT or UNKNOWN for each of the cases X[rows], by the split of its `node`."""
        feature, bound = self.feature[node], self.bound[node]
        x = entries(X, rows, feature)
        side = (x >= bound).astype(np.int8)
        is_known = (feature != NO_FEATURE) & ~np.isnan(x)
        if self.sides.size:
            by_level = is_known & np.isnan(bound)
            side[by_level] = self.sides[node[by_level], x[by_level].astype(int)]
        side ^= self.flipped[node] & (side != UNKNOWN)
        side[~is_known] = UNKNOWN
        return side


class Surrogates(NamedTuple):
    """What each node does with a case that its own split cannot place."""

    splits: Splits  # (nodes, MOST_SURROGATES), the best first
    larger_side: Array  # the last resort

    @classmethod
    def blank(cls, nodes: int, levels: int) -> Surrogates:
        """No surrogates."""
        return cls(Splits.blank((nodes, MOST_SURROGATES), levels), np.zeros(nodes, dtype=np.int8))


class Level(NamedTuple):
    """The nodes of one depth. The next has the left children of its parents, then the right."""

    tree: Array  # which tree each node is in
    sums: Array  # (K, nodes)
    parents: Any = None  # which of the nodes were split; None at the last depth
    splits: Splits | None = None
    surrogates: Surrogates | None = None


def linked(levels: list[Level], response: Classes, width: int, has_surrogates: bool) -> list[Tree]:
    """Link each level to the next, and sort the nodes into their trees. `width` is of `sides`."""
    tree_of = np.concatenate([level.tree for level in levels])
    order, trees = tree_of.argsort(kind="stable"), Segments(np.bincount(tree_of))
    depths, n = Segments(np.array([len(level.tree) for level in levels])), len(order)
    place = np.empty_like(order)  # of each node, once they are in that order
    place[order] = np.arange(n)
    places = [place[part] for part in depths.slices()]

    children, splits = np.arange(n)[:, None].repeat(2, axis=1), Splits.blank((n,), width)
    surrogates = Surrogates.blank(n, width) if has_surrogates else None
    for level, here, below in zip(levels, places, places[1:], strict=False):
        parents = here[level.parents]
        children[parents] = below.reshape(2, -1).T
        put((splits, surrogates), parents, (level.splits, level.surrogates))
    children -= trees.spread(trees.starts)[:, None]

    sums = np.concatenate([level.sums for level in levels], axis=1, dtype=float).take(order, axis=1)
    depth = depths.owners()[order]
    whole = Tree(children, depth, sums.T, response.prediction(sums), splits, surrogates)
    return [take(whole, part) for part in trees.slices()]


def stacked(trees: Sequence[Tree]) -> tuple[Tree, Segments]:
    """Several trees as one with several roots, so that one call serves all; and where each lies."""
    nodes, tree = Segments(np.array([len(tree.depth) for tree in trees])), join(trees)
    return tree._replace(children=tree.children + nodes.spread(nodes.starts)[:, None]), nodes
