"""Sums over the branches of a binary tree that is cut back step by step. They equal the recursion

    below(t) = values[t] if t is a leaf else below(left[t]) + below(right[t]).

The rest is speed: listed depth first, a branch is a run of nodes, and its sum a step of a cumsum.
"""

import numpy as np

from classics.numerics.arrays import Array


class Subtree:
    """What is left of a tree whose root is node 0, and whose parents come before their children.

    >>> tree = Subtree.whole(np.array([[1, 2], [3, 4], [2, 2], [3, 3], [4, 4]]))
    >>> tree.splits, tree.sum_over_leaves_below(np.array([9, 9, 1, 2, 4]))
    (array([0, 1]), array([7, 6]))
    >>> tree.collapsed(tree.splits == 1).leaves
    array([1, 2])
    """

    def __init__(self, walk: Array, is_leaf: Array, ends: Array, order: Array) -> None:
        """`walk` lists the nodes depth first, and `ends` says where in it each branch ends.
        `order` is each node's place in the walk of the whole tree."""
        self._walk, self._is_leaf, self._ends, self._order = walk, is_leaf, ends, order
        self._starts = (~is_leaf).nonzero()[0]
        self.splits, self.leaves = walk[self._starts], walk[is_leaf]

    @classmethod
    def whole(cls, children: Array) -> Subtree:
        """The tree with these (nodes, 2) children, in which a leaf is its own child."""
        is_leaf = children[:, 0] == np.arange(len(children))
        links = np.column_stack([np.arange(len(children)), children])[~is_leaf].tolist()
        size, start = [1] * len(children), [0] * len(children)
        for node, left, right in reversed(links):
            size[node] += size[left] + size[right]
        for node, left, right in links:
            start[left], start[right] = start[node] + 1, start[node] + 1 + size[left]
        walk = np.argsort(start)
        return cls(walk, is_leaf[walk], np.add(start, size)[walk], np.array(start))

    def sum_over_leaves_below(self, values: Array) -> Array:
        """For each of `splits`, the sum of the nodes' values over the leaves of its branch."""
        running = (values[self._walk] * self._is_leaf).cumsum()
        return running[self._ends[self._starts] - 1] - running[self._starts]

    def count_leaves_below(self) -> Array:
        """For each of `splits`, the number of leaves in its branch."""
        return (self._ends[self._starts] - self._starts + 1) // 2

    def leaf_above(self, nodes: Array) -> Array:
        """For leaves of the whole tree, the one of `leaves` that is on the path to each."""
        return self.leaves[self._order[self.leaves].searchsorted(self._order[nodes], "right") - 1]

    def collapsed(self, which: Array) -> Subtree:
        """The subtree in which the `splits` in this mask have become leaves."""
        starts, is_leaf = self._starts[which], self._is_leaf.copy()
        is_leaf[starts], kept = True, np.ones(len(is_leaf), dtype=bool)
        for start, end in zip(starts.tolist(), self._ends[starts].tolist(), strict=True):
            kept[start + 1 : end] = False
        ends = kept.cumsum()[self._ends[kept] - 1]
        return Subtree(self._walk[kept], is_leaf[kept], ends, self._order)
