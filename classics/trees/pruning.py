"""Cost-complexity pruning, by cutting the weakest link.

The cost of a subtree is its risk R, the mean loss on the learning set, plus α for each leaf.
(The textbook's R is a sum, so its α is n times ours.) As α rises from 0, the smallest subtree of
least cost shrinks through a nested sequence to the root. The next branch to go is that of least

    g(t) = (R of t as a leaf − R of its branch) / (leaves of its branch − 1).

Definition: tests/definitions/trees.py. Properties: tests/spec/test_pruning.py.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from classics.core.text import text_table
from classics.numerics.arrays import TIE, Array
from classics.numerics.subtrees import Subtree
from classics.trees.cases import LearningSet, Sample, Settings
from classics.trees.growing import grow
from classics.trees.response import Classes
from classics.trees.structure import ROOT, Tree


def node_risks(tree: Tree, response: Classes) -> Array:
    """R(t): what each node would add to the mean loss, as a leaf."""
    return response.risk(tree.sums.T) / response.size(tree.sums[ROOT])


def weakest_links(tree: Tree, response: Classes) -> Iterator[tuple[float, Subtree]]:
    """The full tree, then each smaller subtree, with the α from which it is the best.
    A subtree lists the numbers of the nodes that are its `splits` and its `leaves`."""
    R = node_risks(tree, response)
    rounding = 1e-14 * R[ROOT]
    subtree = Subtree.whole(tree.children)
    yield 0.0, subtree
    while len(t := subtree.splits):
        g = (R[t] - subtree.sum_over_leaves_below(R)) / (subtree.count_leaves_below() - 1)
        alpha = g.min() if g.min() > rounding else 0.0
        is_weakest = g <= alpha * (1 + TIE) + rounding
        subtree = subtree.collapsed(is_weakest)
        yield alpha, subtree


def pruned_at(alphas: Iterable[float], tree: Tree, response: Classes) -> Iterator[Subtree]:
    """For each of these rising α, the smallest subtree of least cost."""
    links = weakest_links(tree, response)
    next_alpha, next_subtree = next(links)
    for alpha in alphas:
        while next_alpha <= alpha * (1 + TIE):
            subtree = next_subtree
            next_alpha, next_subtree = next(links, (np.nan, subtree))  # the root is the last
        yield subtree


def cross_validate(
    alphas: Array, sample: Sample, fold: Array, cases: LearningSet, settings: Settings
) -> tuple[Array, Array]:
    """For each of these rising α, the mean loss on held-out cases and its standard error."""
    response = settings.response
    held_out = [fold == v for v in np.unique(fold[sample.weights > 0])]
    if len(held_out) < 2:
        raise ValueError("Cross-validation needs cases of positive weight in two folds.")
    trees = grow([sample._replace(copies=~test) for test in held_out], cases, settings)

    mean, mean_square = np.zeros((2, len(alphas)))
    for test, tree in zip(held_out, trees, strict=True):
        y, share = cases.y[test], sample.weights[test] / sample.weights.sum()
        full_leaf = tree.leaves(cases.X[test])  # pruning only stops a case sooner on this path
        for k, subtree in enumerate(pruned_at(alphas, tree, response)):
            predicted = tree.prediction[subtree.leaf_above(full_leaf)]
            loss = response.loss(y, predicted)  # 1 for a mistake
            mean[k] += share @ loss
            mean_square[k] += share @ loss**2
    variance = np.maximum(mean_square - mean**2, 0)
    return mean, np.sqrt(variance / number_of_cases(sample.weights))


def pruning_path(
    tree: Tree, sample: Sample, fold: Array, cases: LearningSet, settings: Settings
) -> PruningPath:
    """The best subtrees of a full tree, each with its risk by cross-validation."""
    R, links = node_risks(tree, settings.response), weakest_links(tree, settings.response)
    rows = {a: (len(s.leaves), R[s.leaves].sum()) for a, s in links}  # at α = 0, the smaller wins
    alpha, (n_leaves, risk) = np.array(list(rows)), np.transpose(list(rows.values()))

    # Each subtree is best over a range of α. The folds are pruned at its geometric mean.
    typical_alpha = np.append(np.sqrt(alpha[:-1] * alpha[1:]), np.inf)
    cv_risk, cv_se = cross_validate(typical_alpha, sample, fold, cases, settings)
    columns = (alpha, n_leaves.astype(int), risk, cv_risk, cv_se)
    return PruningPath(*(column[::-1] for column in columns))


def number_of_cases(weights: Array) -> float:
    """The n of a standard error: the total weight over that of one case. That is 1, as in rpart,
    if 1 lies from the mean weight down to two SDs below it, and otherwise the nearer end.
    So no weights, or equal weights of any size, give the number of rows."""
    w = weights[weights > 0]
    return float(w.sum() / np.clip(1, w.mean() - 2 * w.std(), w.mean()))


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
