"""Weakest-link pruning.

The cost of a subtree is its risk R, the mean loss on the learning set, plus α for each leaf.
As α rises from 0, the smallest subtree of least cost shrinks through a nested sequence to
the root. The next to go is always the branch of least

    g(t) = (R of t as a leaf − R of its branch) / (leaves of its branch − 1).

Definition: tests/definitions/trees.py. Properties: tests/spec/test_pruning.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classics.core.text import text_table
from classics.numerics.arrays import TIE, Array
from classics.numerics.subtrees import Subtree
from classics.trees.cases import LearningSet, Sample, Settings, batches
from classics.trees.growing import grow
from classics.trees.response import Response
from classics.trees.splits import reader
from classics.trees.structure import ROOT, Tree, stacked


def weakest_links(tree: Tree, response: Response) -> Iterator[tuple[float, Subtree]]:
    """The full tree, then each smaller subtree, with the α from which it is the best."""
    risk = node_risks(tree, response)
    rounding = 1e-14 * risk[ROOT]
    subtree = Subtree.whole(tree.children)
    yield 0.0, subtree
    while len(t := subtree.splits):
        g = (risk[t] - subtree.sum_over_leaves_below(risk)) / (subtree.count_leaves_below() - 1)
        alpha = g.min() if g.min() > rounding else 0.0
        subtree = subtree.collapsed(g <= alpha * (1 + TIE) + rounding)
        yield alpha, subtree


def node_risks(tree: Tree, response: Response) -> Array:
    """R(t): what each node would add to the mean loss, as a leaf."""
    return response.risk(tree.sums.T) / response.size(tree.sums[ROOT])


def pruned(tree: Tree, response: Response, alpha: float) -> Tree:
    """The smallest subtree of least cost at α."""
    for best_from, subtree in weakest_links(tree, response):
        if best_from > alpha * (1 + TIE):
            break
        best = subtree
    return tree.cut_back(best.splits, best.leaves)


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


def pruning_path(
    tree: Tree, sample: Sample, fold: Array, cases: LearningSet, settings: Settings
) -> PruningPath:
    """The best subtrees of a full tree, each with its risk by cross-validation."""
    response, risk = settings.response, node_risks(tree, settings.response)
    # Of two subtrees at α = 0, the smaller replaces the larger.
    steps = {a: (len(s.leaves), risk[s.leaves].sum()) for a, s in weakest_links(tree, response)}
    alpha = np.array(list(steps))[::-1]
    n_leaves, risks = np.array(list(steps.values()))[::-1].T

    # Each fold's tree is pruned at an α typical of each subtree: the geometric mean of its range.
    typical_alpha = np.append(np.inf, np.sqrt(alpha[1:] * alpha[:-1]))
    totals = np.zeros((len(alpha), 2))  # of the held-out loss and of its square
    for fold_tree, losses in _held_out_losses(sample, fold, cases, settings):
        links = weakest_links(fold_tree, response)
        fold_alpha, sums = zip(*((a, losses[s.leaves].sum(axis=0)) for a, s in links), strict=True)
        totals += np.array(sums)[
            np.searchsorted(fold_alpha, typical_alpha * (1 + TIE), "right") - 1
        ]

    cv_risk, mean_square = totals.T / sample.weights.sum()
    variance = np.maximum(mean_square - cv_risk**2, 0)
    cv_se = np.sqrt(variance / _number_of_cases(sample.weights))
    return PruningPath(alpha, n_leaves.astype(int), risks, cv_risk, cv_se)


def _held_out_losses(
    sample: Sample, fold: Array, cases: LearningSet, settings: Settings
) -> Iterator[tuple[Tree, Array]]:
    """For each fold, the tree grown without it, and (nodes, 2): the summed loss and squared loss
    of the fold's cases that pass through each node, if that node were a leaf."""
    folds = np.flatnonzero(np.bincount(fold, sample.weights))
    if len(folds) < 2:
        raise ValueError("Cross-validation needs cases of positive weight in two folds.")
    for batch in batches(len(folds), cases, settings):
        is_held_out = fold == folds[batch, None]  # (folds, n)
        trees = grow([sample._replace(copies=1 - out) for out in is_held_out], cases, settings)
        together, parts = stacked(trees)
        which_tree, row = is_held_out.nonzero()
        leaf = together.descend(parts.starts[which_tree], row, reader(cases.X))
        y, weights, sums = cases.y[row], sample.weights[row], np.zeros((2, len(together.depth)))
        for i, node in together.paths(leaf):
            loss = settings.response.loss(y[i], together.prediction[node])
            np.add.at(sums[0], node, weights[i] * loss)
            np.add.at(sums[1], node, weights[i] * loss**2)
        yield from zip(trees, np.split(sums.T, parts.starts[1:]), strict=True)


def _number_of_cases(weights: Array) -> float:
    """A weight of 1 is one case, unless the weights are plainly on another scale: then one case
    is the smallest weight if that is above 1, or the mean weight if that is below 1."""
    weights = weights[weights > 0]
    return float(weights.sum() / np.clip(1, weights.min(), weights.mean()))
