"""All that ensembles know of the inside of a tree. A reader can skip this file.

Many trees grow and predict several times as fast together as in a loop, with the same answers.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from classics.core.parallel import Executor
from classics.core.table import Table
from classics.ensembles.resamples import Resample
from classics.numerics.arrays import Array
from classics.trees import together
from classics.trees.cases import Sample
from classics.trees.classifier import ClassificationTree, add_surrogates
from classics.trees.nodes import class_counts, summed_gains
from classics.trees.together import TreeFitter
from classics.trees.together import were_fitted_together as were_fitted_together


def is_tree(member: Any) -> bool:
    return isinstance(member, ClassificationTree)


def fitter(member: Any, X: Table, y: Array, classes: Array) -> TreeFitter | None:
    return TreeFitter(member, X, y, classes) if together.is_unpruned_tree(member) else None


def fit_to_each(
    trees: TreeFitter, tasks: list[tuple[Resample, int]], n: int, executor: Executor
) -> list[Any]:
    ones = np.ones(n)
    samples = [Sample(s.copies(n), ones if s.weights is None else s.weights, k) for s, k in tasks]
    return trees.fit(samples, executor)


def each_leaf(trees: list[Any], X: Table, rows: list[Array]) -> Iterator[Array]:
    """For each tree b, `tree.apply(X[rows[b]])`."""
    if were_fitted_together(trees):
        return together.leaves_together(trees, np.asarray(X), rows)
    return (tree.apply(X[some]) for tree, some in zip(trees, rows, strict=True))


def each_decision(trees: list[Any], X: Table, rows: list[Array]) -> Iterator[Array]:
    for tree, leaves in zip(trees, each_leaf(trees, X, rows), strict=True):
        yield tree._tree.prediction.take(leaves)


def each_leaf_shares(
    trees: list[Any], X: Table, classes: Array, rows: list[Array]
) -> Iterator[Array]:
    for tree, leaves in zip(trees, each_leaf(trees, X, rows), strict=True):
        counts = class_counts(tree, leaves) @ (tree.classes_[:, None] == classes)
        yield counts / (counts @ np.ones(len(classes)))[:, None]


def each_swapped(
    trees: list[Any], X: Table, rows: list[Array], donors: list[Array]
) -> Iterator[tuple[Array, Array, Array]]:
    """As `swapped_decisions` in importance.py, but only for the features on each case's path."""
    return together.decisions_with_one_feature_swapped(trees, np.asarray(X), rows, donors)


def gains_by_feature(tree: Any) -> Array:
    return summed_gains(tree._tree.splits, tree.n_features_in_)


def before_pickling(members: list[Any]) -> None:
    """Each tree finds its surrogates when it is pickled. That is quicker done together."""
    if were_fitted_together(members):
        add_surrogates(members)
