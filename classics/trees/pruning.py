"""Weakest-link pruning.

The cost of a subtree is its risk, the mean loss on the learning set, plus α for each leaf.
As α rises from 0, the smallest subtree of least cost shrinks through a nested sequence to
the root. The next to go is always the branch of least

    g(t) = (risk of t as a leaf − risk of its branch) / (leaves of its branch − 1).

So each split has one α at which it goes, and pruning is a comparison with that.

Definition: tests/definitions/trees.py. Properties: tests/spec/test_pruning.py.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from classics.core.decision import loss_matrix
from classics.core.text import text_table
from classics.numerics.arrays import TIE, Array, ratio
from classics.trees.structure import Trees


@dataclass(frozen=True, repr=False)
class PruningPath:
    """The best subtrees, from the root up. Each is best from its `alpha` to the one before."""

    alpha: Array
    n_leaves: Array
    risk: Array
    cv_risk: Array
    cv_se: Array

    def __repr__(self) -> str:
        columns = (self.n_leaves, self.alpha, self.risk, self.cv_risk, self.cv_se)
        rows = [[n, *(f"{x:.5f}" for x in rest)] for n, *rest in zip(*columns, strict=True)]
        return text_table(["leaves", "alpha", "risk", "cv risk", "cv se"], rows)


def collapse_points(trees: Trees) -> Array:
    """The α at which each node stops being split; 0 for a leaf.

    A group of splits pays its way until α = (risk that it saves) / (leaves that it adds).
    A group further down that would pay for longer cannot outlive the split above it, so
    they go together. Working upwards, each split absorbs such groups, the strongest first.
    """
    risks = trees.risks / trees.masses.sum(axis=1)[trees.root_of]
    saves = risks - risks[trees.children].sum(axis=1)
    saves[saves <= TIE * risks] = 0.0
    splits = np.flatnonzero(trees.is_split)[::-1]
    alpha = np.zeros(len(risks))
    below: dict[int, list[tuple[float, float, int]]] = {}  # heaps of (−α, saved, leaves)
    for node, (left, right), saved in zip(
        splits.tolist(), trees.children[splits].tolist(), saves[splits].tolist(), strict=True
    ):
        smaller, groups = sorted((below.pop(left, []), below.pop(right, [])), key=len)
        for group in smaller:
            heapq.heappush(groups, group)
        leaves = 1
        while groups and -groups[0][0] >= saved / leaves:
            _, more_saved, more_leaves = heapq.heappop(groups)
            saved, leaves = saved + more_saved, leaves + more_leaves
        alpha[node] = saved / leaves
        heapq.heappush(groups, (-saved / leaves, saved, leaves))
        below[node] = groups

    return trees.least_on_path(alpha)  # no split outlives an ancestor


def pruned(trees: Trees, alpha: float) -> Trees:
    """The smallest subtrees of least cost at α."""
    return trees.part(trees.roots, collapse_points(trees) > alpha * (1 + TIE))


def sequence(tree: Trees) -> tuple[Array, Array, Array]:
    """The α, the leaves and the risk of each best subtree of one tree, from the root up."""
    points = collapse_points(tree)
    alpha = np.unique(points)[::-1]
    alpha = alpha[np.append(True, alpha[1:] * (1 + TIE) < alpha[:-1])]
    amounts = np.array([np.ones(len(points)), tree.risks / tree.masses[0].sum()])
    leaves, risk = _summed_over_leaves(amounts, tree, points, alpha)
    return alpha, leaves.round().astype(int), risk


def typical_alphas(alpha: Array) -> Array:
    """An α to stand for each subtree: the geometric mean of the ends of its range."""
    return np.append(np.inf, np.sqrt(alpha[1:] * alpha[:-1]))


def held_out_losses(
    trees: Trees, leaf: Array, y: Array, weight: Array, factor: Array, alphas: Array
) -> Array:
    """(2, alphas): the summed loss and squared loss of cases that the trees never saw.

    Each case is given by its leaf. Pruning only stops it earlier on its path, so it is
    counted at every node of the path, and each node counts for the α at which it is a leaf.
    """
    nodes, K = trees.counts.shape
    passing = np.bincount(leaf * K + y, weight, nodes * K).reshape(nodes, K)
    for level in reversed(trees.levels(trees.roots, trees.is_split)):
        splits = level[trees.is_split[level]]
        passing[splits] = passing[trees.children[splits]].sum(axis=1)
    losses = loss_matrix(trees.loss, K).T[trees.decisions] * factor  # (nodes, K)
    amounts = np.array([(passing * losses).sum(axis=1), (passing * losses**2).sum(axis=1)])
    return _summed_over_leaves(amounts, trees, collapse_points(trees), alphas)


def risk_and_se(sums: Array, total_weight: float) -> tuple[Array, Array]:
    """The mean loss of the held-out cases, and its standard error as if they were independent."""
    mean, mean_square = sums / total_weight
    return mean, np.sqrt(ratio(np.maximum(mean_square - mean**2, 0), total_weight))


def _summed_over_leaves(amounts: Array, trees: Trees, points: Array, alphas: Array) -> Array:
    """Each row of amounts, summed over the nodes that are leaves at each of the falling alphas.

    A node is a leaf for one run of them. Add its amount where that starts, take it away where
    that ends, and a running sum gives all the totals.
    """
    ends = np.searchsorted(-alphas * (1 + TIE), -points, side="right")
    starts = ends[trees.parent]
    starts[trees.roots] = 0
    size = len(alphas) + 1
    changes = [np.bincount(starts, row, size) - np.bincount(ends, row, size) for row in amounts]
    sums = np.cumsum(changes, axis=1)[:, :-1]
    return np.where(sums > 1e-13 * sums.max(axis=1, keepdims=True), sums, 0.0)
